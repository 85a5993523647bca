// The audit as a table for a spreadsheet: one row for each crawler, identity and site.
import { stringify } from 'csv-stringify/sync';
import type { AuditResult, CrawlerRow } from '../audit/result.js';
import { printable } from './text/printable.js';

/** A list shares one cell. */
type Cell = string | number | boolean | null | undefined | readonly (string | number)[];

/** What is not printable ASCII, needs quotes, or could begin a formula. */
const NEEDS_CARE = /[^ !#-+\--~]|(?:^ *|;)[=+@-]/;

const COLUMNS: Record<string, (row: CrawlerRow) => Cell> = {
  name: (row) => row.name,
  site: (row) => row.site,
  identity: (row) => row.identity,
  verdict: (row) => row.verdict,
  requests: (row) => row.requests,
  disallowed: (row) => row.disallowed,
  tooFast: (row) => row.tooFast,
  offHours: (row) => row.offHours,
  unexcusedDisallowed: (row) => row.unexcused.disallowed,
  unexcusedTooFast: (row) => row.unexcused.tooFast,
  unexcusedOffHours: (row) => row.unexcused.offHours,
  excuses: (row) => row.excuses,
  crawlDelay: (row) => row.crawlDelay,
  typicalGap: (row) => row.pace?.typicalGap,
  topRule: (row) => row.rules.at(0)?.text,
  topRuleLine: (row) => row.rules.at(0)?.line,
  operator: (row) => row.operator,
  kind: (row) => row.kind,
  bytes: (row) => row.cost.bytes,
  serverMillis: (row) => row.cost.serverMillis,
  disallowedServed: (row) => row.cost.disallowedServed,
  disallowedRefused: (row) => row.cost.disallowedRefused,
  robotsFetches: (row) => row.robotsTxt.fetches,
  firstSeen: (row) => row.firstSeen,
  lastSeen: (row) => row.lastSeen,
  userAgent: (row) => row.userAgents.at(0),
};

const PREVIOUS_COLUMNS = {
  previousRequests: 'requests',
  previousDisallowed: 'disallowed',
  previousTooFast: 'tooFast',
  previousOffHours: 'offHours',
  previousBytes: 'bytes',
} as const;

export function renderCsv({ crawlers, complete, comparison }: AuditResult): string {
  const titles = Object.keys(COLUMNS);
  const rows = crawlers.map((row) => Object.values(COLUMNS).map((cellOf) => cellOf(row)));
  if (comparison) {
    for (const { name, site, identity } of comparison.absent) {
      const cells: Record<string, Cell> = { name, site, identity };
      for (const count of Object.values(PREVIOUS_COLUMNS)) cells[count] = 0;
      rows.push(titles.map((title) => cells[title]));
    }
    titles.push(...Object.keys(PREVIOUS_COLUMNS), 'comparable');
    for (const [index, { previous }] of [...crawlers, ...comparison.absent].entries())
      rows[index].push(...Object.values(PREVIOUS_COLUMNS).map((count) => previous?.[count]), comparison.gap === null);
  }
  // A header alone would pass for a clean run.
  if (!complete && rows.length === 0) rows.push(titles.map(() => null));
  const lines = [[...titles, 'complete'], ...rows.map((cells) => [...cells, complete])];
  return lines.map((cells) => `${cells.map(csvCell).join(',')}\n`).join('');
}

/** No text can act as a formula or a control character. The library takes microseconds for a call, and few cells have anything for it to do. */
export function csvCell(cell: Cell): string {
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'number' || typeof cell === 'boolean') return `${cell}`;
  const text = typeof cell === 'string' ? cell : cell.join(' | ');
  return NEEDS_CARE.test(text) ? stringify([[harmless(text)]], { escape_formulas: true, eof: false }) : text;
}

/** Many spreadsheets also split at a semicolon or trim spaces, after which a formula could begin. */
function harmless(text: string): string {
  return printable(text).replace(/(^ +|;"*)(?=[=+@-])/g, "$1'");
}
