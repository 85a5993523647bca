// The ranked tables of violators and of the excused.
import { brokenLinesOf, type Offence } from '../../audit/offences.js';
import type { BrokenLine, CrawlerRow } from '../../audit/result.js';
import { groupBy } from '../../base/collections.js';
import { number } from '../../base/words.js';
import type { Citation } from '../../rules/robots/types.js';
import { describeStop } from '../trends.js';
import { offencesIn, TITLES } from '../words.js';
import type { Labels } from './labels.js';
import type { Span, TextColumn, TextPage } from './page.js';

export function addViolators(page: TextPage, title: string, rows: readonly CrawlerRow[], labels: Labels): void {
  if (rows.length === 0) return;
  const { columns, cells } = countsTable(title, rows, labels);
  page.gap();
  page.table(
    [...columns, { title: 'Main rule' }],
    rows.map((row) => [...cells(row), mainRule(row)?.text ?? '']),
    (index) => {
      const text = describeStop(rows[index]);
      if (text) page.paragraph({ text, tone: 'good' }, 2);
    },
  );
  if (rows.some(({ excuses }) => excuses.length > 0))
    page.paragraph({ text: 'Counts in brackets are excused.', tone: 'faint' });
}

/** Crawlers with the same excuse stand together, above its one explanation. */
export function addExcused(page: TextPage, excused: readonly CrawlerRow[], labels: Labels): void {
  if (excused.length === 0) return;
  const reasonOf = (row: CrawlerRow) => row.explanations.join(' ');
  const groups = [...groupBy(excused, reasonOf).values()];
  const rows = groups.flat();
  const { columns, cells } = countsTable('Excused', rows, labels);
  page.gap();
  page.table(
    [...columns, { title: 'Main rule' }, { title: 'Line', numeric: true }],
    rows.map((row) => [...cells(row), mainRule(row)?.text ?? '', String(mainRule(row)?.line ?? '')]),
    (index) => {
      const group = groups.find((members) => members.at(-1) === rows[index]);
      if (!group) return;
      const text = (group.length > 1 ? `For each of these ${group.length}: ` : '') + reasonOf(group[0]);
      page.paragraph({ text, tone: 'faint' }, 2);
    },
  );
}

/** The columns that both tables begin with, and a row's cells in them. */
function countsTable(title: string, rows: readonly CrawlerRow[], labels: Labels) {
  const offences = offencesIn(rows);
  const columns: TextColumn[] = [
    { title },
    { title: 'Requests', numeric: true },
    ...offences.map((offence) => ({ title: TITLES[offence], numeric: true })),
  ];
  const cells = (row: CrawlerRow): Span[] => [
    labels.crawler(row),
    number(row.requests),
    ...offences.map((offence) => countCell(row, offence)),
  ];
  return { columns, cells };
}

function countCell(row: CrawlerRow, offence: Offence): Span {
  const charged = row.unexcused[offence];
  const excused = row[offence] - charged;
  if (row[offence] === 0) return { text: '-', tone: 'faint' };
  if (row.verdict === 'excused') return { text: number(excused), tone: 'caution' };
  if (charged === 0) return { text: `(${number(excused)})`, tone: 'caution' };
  return { text: number(charged) + (excused ? ` (+${number(excused)})` : ''), tone: 'bad' };
}

/** The line of robots.txt that most of its requests broke. For a violator, only those without an excuse count. */
export function mainRule(row: CrawlerRow): Citation | null {
  const isViolator = row.verdict === 'violator';
  const countOf = (rule: BrokenLine): number => (isViolator ? rule.unexcused : rule.requests);
  return (
    brokenLinesOf(row)
      .sort((a, b) => countOf(b) - countOf(a))
      .at(0) ?? null
  );
}
