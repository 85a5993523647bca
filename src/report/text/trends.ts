// The trends as text: a sparkline for each crawler, and a table of totals.
import type { AuditResult } from '../../audit/result.js';
import { counted, number } from '../../base/words.js';
import { describeGaps, nameOfTotal, trendsOf, type Trends } from '../trends.js';
import { offencesIn, TITLES } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';

const MOST_WEEKS = 14;
const BARS = '▁▂▃▄▅▆▇█';
const NONE = '·';
const NO_LOGS = '?';

export function addTrends(page: TextPage, result: AuditResult, labels: Labels): void {
  const trends = trendsOf(result);
  if (!trends) return;
  page.heading('Trends');
  addSparklines(page, trends, labels);
  page.gap();
  addTotals(page, trends);
  if (result.logGaps.length > 0) page.paragraph({ text: `* ${describeGaps(result)}`, tone: 'caution' });
}

function addSparklines(
  page: TextPage,
  { ofViolators, crawlerTrends, daysPerBar, first, last }: Trends,
  labels: Labels,
): void {
  page.table(
    [
      { title: ofViolators ? 'Violator' : 'Crawler' },
      { title: 'Peak', numeric: true },
      // Numeric columns are never cut, so a long name gives way to the bars.
      { title: daysPerBar === 1 ? 'On' : 'From', numeric: true },
      { title: ofViolators ? 'Offences' : 'Requests', numeric: true },
    ],
    crawlerTrends.map(({ row, values, peak }) => {
      const barOf = (value: number) => BARS[Math.ceil((value / peak.value) * BARS.length) - 1];
      const line = values.map((value) => (value === null ? NO_LOGS : value === 0 ? NONE : barOf(value)));
      return [labels.crawler(row), number(peak.value), peak.day, line.join('')];
    }),
  );
  const hasGap = crawlerTrends.some(({ values }) => values.includes(null));
  const scale = `A bar is ${counted(daysPerBar, 'day')}, from ${first} to ${last}${hasGap ? `, and ${NO_LOGS} stands for no logs` : ''}.`;
  page.paragraph({ text: `${scale} Counts include what is excused.`, tone: 'faint' });
}

function addTotals(page: TextPage, { totals, byWeek }: Trends): void {
  const keys = ['requests', ...offencesIn(totals), 'bytes'] as const;
  const titles = { ...TITLES, requests: 'Crawler requests', bytes: 'Bytes' };
  page.table(
    [{ title: byWeek ? 'Week of' : 'Day' }, ...keys.map((key) => ({ title: titles[key], numeric: true }))],
    totals
      .slice(-MOST_WEEKS)
      .map((sums) => [nameOfTotal(sums), ...keys.map((key) => (sums.hasLogs ? number(sums[key]) : NO_LOGS))]),
  );
  if (totals.length > MOST_WEEKS)
    page.paragraph(`and ${counted(totals.length - MOST_WEEKS, 'earlier week')} in --format json`);
}
