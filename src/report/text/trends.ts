// The trends as text: a sparkline for each crawler, and a table of totals.
import type { AuditResult } from '../../audit/result.js';
import { counted, number } from '../../base/words.js';
import { describeGaps, nameOfTotal, trendsOf } from '../trends.js';
import { offencesIn, TITLES } from '../words.js';
import type { Labels } from './labels.js';
import type { TextCell, TextPage } from './page.js';

const MOST_WEEKS = 14;
const BARS = '▁▂▃▄▅▆▇█';
const NONE = '·';
const NO_LOGS = '?';

export function addTrends(page: TextPage, result: AuditResult, labels: Labels): void {
  const trends = trendsOf(result);
  if (!trends) return;
  const { ofViolators, crawlerTrends, daysPerBar, first, last, totals, byWeek } = trends;
  page.heading('Trends');
  page.table(crawlerTrends, ({ row, values, peak }) => [
    [ofViolators ? 'Violator' : 'Crawler', labels.name(row)],
    ['Peak', number(peak.value)],
    [daysPerBar === 1 ? 'On' : 'From', peak.day],
    // Figures are never cut, so a long name gives way to the bars.
    [ofViolators ? 'Offences' : 'Requests', values.map((value) => barOf(value, peak.value)).join('')],
  ]);
  const gaps = crawlerTrends.some(({ values }) => values.includes(null)) ? `, and ${NO_LOGS} stands for no logs` : '';
  page.aside(
    `A bar is ${counted(daysPerBar, 'day')}, from ${first} to ${last}${gaps}. Counts include what is excused.`,
  );

  const keys = ['requests', ...offencesIn(totals), 'bytes'] as const;
  const titles = { ...TITLES, requests: 'Crawler requests', bytes: 'Bytes' };
  page.gap();
  page.table(totals.slice(-MOST_WEEKS), (sums) => [
    [byWeek ? 'Week of' : 'Day', nameOfTotal(sums)],
    ...keys.map((key): TextCell => [titles[key], sums.hasLogs ? number(sums[key]) : NO_LOGS]),
  ]);
  if (totals.length > MOST_WEEKS)
    page.aside(`and ${counted(totals.length - MOST_WEEKS, 'earlier week')} in --format json`);
  if (result.logGaps.length > 0) page.paragraph({ text: `* ${describeGaps(result)}`, tone: 'caution' });
}

function barOf(value: number | null, peak: number): string {
  if (value === null) return NO_LOGS;
  return value === 0 ? NONE : BARS[Math.ceil((value / peak) * BARS.length) - 1];
}
