// The tables of crawlers: the violators, the excused, and all beside the period before.
import type { Offence } from '../../audit/offences.js';
import type { AuditResult, CrawlerRow } from '../../audit/result.js';
import { groupBy } from '../../base/collections.js';
import { number } from '../../base/words.js';
import { mainRule } from '../broken-rules.js';
import { comparedRows, describeComparison } from '../comparison.js';
import { describeStop } from '../trends.js';
import { offencesIn, TITLES, type Maybe } from '../words.js';
import type { Labels } from './labels.js';
import { TextPage, type Span, type TextCell } from './page.js';

const MOST_COMPARED = 20;

export function addViolators(page: TextPage, title: string, rows: readonly CrawlerRow[], labels: Labels): void {
  if (rows.length > 0) page.gap();
  page.table(rows, countCells(title, rows, labels), (row) => {
    const text = describeStop(row);
    if (text) page.paragraph({ text, tone: 'good' }, 2);
  });
  if (rows.some(({ excuses }) => excuses.length > 0)) page.aside('Counts in brackets are excused.');
}

/** Crawlers with the same excuse stand together, above its one explanation. */
export function addExcused(page: TextPage, excused: readonly CrawlerRow[], labels: Labels): void {
  const reasonOf = (row: CrawlerRow) => row.explanations.join(' ');
  const groups = [...groupBy(excused, reasonOf).values()];
  if (excused.length > 0) page.gap();
  page.table(groups.flat(), countCells('Excused', excused, labels), (row) => {
    const group = groups.find((members) => members.at(-1) === row);
    if (group) page.aside((group.length > 1 ? `For each of these ${group.length}: ` : '') + reasonOf(row), 2);
  });
}

function countCells(title: string, rows: readonly CrawlerRow[], labels: Labels) {
  return (row: CrawlerRow): Maybe<TextCell>[] => [
    [title, labels.name(row)],
    ['Requests', number(row.requests)],
    ...offencesIn(rows).map((offence): TextCell => [TITLES[offence], offenceCount(row, offence)]),
    ['Main rule', mainRule(row)?.text ?? '', 'text'],
    row.verdict === 'excused' && ['Line', String(mainRule(row)?.line ?? '')],
  ];
}

function offenceCount(row: CrawlerRow, offence: Offence): Span {
  const charged = row.unexcused[offence];
  const excused = row[offence] - charged;
  if (row[offence] === 0) return { text: '-', tone: 'faint' };
  if (row.verdict === 'excused') return { text: number(excused), tone: 'caution' };
  if (charged === 0) return { text: `(${number(excused)})`, tone: 'caution' };
  return { text: number(charged) + (excused ? ` (+${number(excused)})` : ''), tone: 'bad' };
}

export function addComparison(page: TextPage, result: AuditResult, labels: Labels): void {
  const { comparison } = result;
  if (!comparison) return;
  const rows = comparedRows(result, comparison, labels);
  page.gap();
  page.paragraph({ text: describeComparison(comparison), tone: comparison.gap === null ? undefined : 'caution' });
  page.table(rows.slice(0, MOST_COMPARED), ({ name, cells }) => [['Crawler', name], ...cells]);
  page.more(rows.length - MOST_COMPARED);
}
