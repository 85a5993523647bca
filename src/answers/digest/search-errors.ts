// Notices when a search engine begins to get server errors, since it then crawls less and drops pages from its index.
import { JUMP_FACTOR } from '../../audit/health/episodes.js';
import { isSearchEngine } from '../../audit/health/health.js';
import type { CrawlerRow } from '../../audit/result.js';
import { groupBy, sumBy } from '../../base/collections.js';
import { DAY, startOfDay } from '../../base/time.js';
import { keyOf, whoIs, type SearchErrors } from './changes.js';

/** Errors are news if they are this many and this share, and JUMP_FACTOR times the recent share. */
const JUMP = { least: 20, share: 0.05 };
/** The recent share shrinks to this part with each day, so that one outage does not hide the next for long. */
const FADING = 0.7;
const KEPT_FOR = 30 * DAY;

export interface ErrorRecord {
  key: string;
  /** The latest day on which a run saw it, and what that day's runs read. */
  day: number;
  requests: number;
  errors: number;
  /** The highest recent share of errors before that day, or the share that was reported on it. */
  share: number;
}

/** `latest` is the time of the run's newest request. */
export function checkSearchErrors(
  known: readonly ErrorRecord[],
  crawlers: readonly CrawlerRow[],
  latest: number,
): { errorRecords: ErrorRecord[]; searchErrors: SearchErrors[] } {
  const day = startOfDay(latest);
  const records = new Map(known.filter((each) => each.day > day - KEPT_FOR).map((each) => [each.key, each]));
  const engines = crawlers.filter(isSearchEngine);
  const searchErrors: SearchErrors[] = [];
  for (const [key, rows] of groupBy(engines, (row) => keyOf(whoIs(row)))) {
    const before = records.get(key);
    // Frequent runs each see too few errors to judge by.
    const today = before?.day === day ? before : { requests: 0, errors: 0 };
    const requests = today.requests + sumBy(rows, (row) => row.requests);
    const errors = today.errors + sumBy(rows, ({ cost }) => cost.waste.serverErrors.requests);
    const share = errors / requests;
    const recent = !before ? 0 : before.day === day ? before.share : shareAfter(before);
    const isJump = errors >= JUMP.least && share >= Math.max(JUMP.share, recent * JUMP_FACTOR);
    if (isJump) searchErrors.push({ name: rows[0].name, site: rows[0].site, requests, errors });
    records.set(key, { key, day, requests, errors, share: isJump ? share : recent });
  }
  return { errorRecords: [...records.values()], searchErrors: searchErrors.sort((a, b) => b.errors - a.errors) };
}

/** A handful of requests that all failed is no level to compare with. */
function shareAfter({ requests, errors, share }: ErrorRecord): number {
  return Math.max(share * FADING, errors / Math.max(requests, 2 * JUMP.least));
}
