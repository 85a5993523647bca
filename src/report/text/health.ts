import type { AuditResult } from '../../audit/result.js';
import { maxOf } from '../../base/collections.js';
import { describeProblems, summariseHealth } from '../health.js';
import { moreInJson } from '../words.js';
import type { TextPage } from './page.js';

export function addHealth(page: TextPage, result: AuditResult): void {
  const summary = summariseHealth(result);
  if (summary === '') return;
  const { problems, more } = describeProblems(result);
  page.gap();
  if (problems.length === 0) return page.paragraph({ text: summary, tone: 'faint' });
  page.line([{ text: 'Crawl health', tone: 'strong' }]);
  page.paragraph(summary);
  for (const { sentences, urls, command } of problems) {
    page.paragraph(sentences, 0, { text: '- ', tone: 'caution' });
    const width = maxOf(urls, ({ count }) => count.length);
    for (const { text, count } of urls) page.line([`${count.padStart(width)}  ${text}`], 4);
    page.verbatim(`  Next: ${command}`);
  }
  if (more > 0) page.paragraph({ text: moreInJson(more), tone: 'faint' });
}
