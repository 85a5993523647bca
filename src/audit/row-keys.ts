// Tells which rows of different audits are the same crawler's.
import { seriesKey } from '../tally/tally.js';
import type { CrawlerRow } from './result.js';

/** The `seriesKey` of a row's requests, which the rows of one crawler's identities share. */
export const seriesKeyOf = ({ site, name }: CrawlerRow): string => seriesKey({ site, crawler: name });

/** Equal for the rows of one crawler under one identity on one site. */
export const rowKeyOf = (row: CrawlerRow): string => `${row.identity} ${seriesKeyOf(row)}`;

export function byRowKey(rows: readonly CrawlerRow[]): Map<string, CrawlerRow> {
  return new Map(rows.map((row) => [rowKeyOf(row), row]));
}
