import type { AuditResult } from '../../audit/result.js';
import { COMPARISON_TITLES, comparisonLines, describeComparison } from '../comparison.js';
import { moreInJson } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';

const MOST_ROWS = 20;

export function addComparison(page: TextPage, result: AuditResult, labels: Labels): void {
  const { comparison } = result;
  if (!comparison) return;
  const lines = comparisonLines(result, comparison, labels);
  page.gap();
  page.paragraph({ text: describeComparison(comparison), tone: comparison.gap === null ? undefined : 'caution' });
  page.table(
    COMPARISON_TITLES.map((title, column) => ({ title, numeric: column > 0 })),
    lines.slice(0, MOST_ROWS),
  );
  if (lines.length > MOST_ROWS) page.paragraph({ text: moreInJson(lines.length - MOST_ROWS), tone: 'faint' });
}
