// Errors, redirects and slow answers to search engines, which then crawl less and drop pages from their index.
import { addTo, compareText, getOrAdd, groupBy, maxOf, sumBy } from '../../base/collections.js';
import { isTroubled, SLOW_MILLIS } from '../../base/statuses.js';
import { DAY, HOUR, isoDate, isoTime, secondsOf, startOfDay } from '../../base/time.js';
import type { Run } from '../../tally/runs.js';
import { wasteOf } from '../cost.js';
import type { CrawlerRow } from '../result.js';
import { findEpisodes, totalOf, type DayShare } from './episodes.js';
import { findPlaces } from './places.js';
import type { CrawlHealth, HealthProblem, Trouble } from './result.js';
import { TroubledRequests } from './troubled-requests.js';

/**
 * Worst first, with the share of search engines' requests that makes a problem: on all days alike, and in an episode.
 * Every site has some dead links and moved pages.
 */
const SHARES: Record<Trouble, { steady: number; episode: number }> = {
  serverErrors: { steady: 0.01, episode: 0.001 },
  clientErrors: { steady: 0.1, episode: 0.05 },
  slow: { steady: 0.05, episode: 0.02 },
  redirects: { steady: 0.2, episode: 0.15 },
};
export const TROUBLES = Object.keys(SHARES) as Trouble[];
const LEAST_REQUESTS = 10;
/** A problem has ended after twice its longest pause, within these bounds. */
const QUIET = { least: HOUR, most: 7 * DAY };

export function isSearchEngine({ kind, identity }: Pick<CrawlerRow, 'kind' | 'identity'>): boolean {
  return kind === 'search' && identity !== 'impostor';
}

export function troubleOf(status: number, millis: number): Trouble | undefined {
  if (!isTroubled(status, millis)) return undefined;
  return wasteOf(status) ?? (millis >= SLOW_MILLIS ? 'slow' : undefined);
}

export class HealthAudit {
  private readonly sites = new Map<string | null, Record<Trouble, TroubledRequests>>();

  /** The runs are a search engine's. */
  add(site: string | null, crawler: string, runs: readonly Run[]): void {
    const troubled = getOrAdd(this.sites, site, () => byTrouble(() => new TroubledRequests()));
    for (const run of runs) {
      const { status, duration } = run.requests;
      for (let i = run.start; i < run.end; i++) {
        const trouble = troubleOf(status[i], duration[i]);
        if (trouble) troubled[trouble].add(crawler, run, i);
      }
    }
  }

  finish(rows: readonly CrawlerRow[]): CrawlHealth {
    const engines = rows.filter(isSearchEngine);
    const problems = [...groupBy(engines, ({ site }) => site)].flatMap(([site, own]) =>
      TROUBLES.flatMap((trouble) => findProblems(trouble, this.sites.get(site)![trouble], own)),
    );
    return {
      requests: sumBy(engines, ({ requests }) => requests),
      ...byTrouble((trouble) => sumBy([...this.sites.values()], (troubled) => troubled[trouble].length)),
      problems: problems.sort(compareProblems),
    };
  }
}

function byTrouble<Value>(valueOf: (trouble: Trouble) => Value): Record<Trouble, Value> {
  return Object.fromEntries(TROUBLES.map((trouble) => [trouble, valueOf(trouble)])) as Record<Trouble, Value>;
}

/** `rows` are the search engines of one site. */
function findProblems(trouble: Trouble, troubled: TroubledRequests, rows: readonly CrawlerRow[]): HealthProblem[] {
  if (troubled.length < LEAST_REQUESTS) return [];
  const days = sharesByDay(troubled, rows);
  const end = maxOf(rows, ({ lastSeen }) => secondsOf(lastSeen));
  const describe = (own: typeof days): HealthProblem => {
    const [since, until] = [own[0].day, own[own.length - 1].day + DAY];
    const { times, statuses, crawlers, urls, withoutUrl } = troubled.during({ since, until });
    return {
      trouble,
      site: rows[0].site,
      requests: times.length,
      outOf: totalOf(own).requests,
      began: since > days[0].day ? isoDate(since) : null,
      firstSeen: isoTime(times[0]),
      lastSeen: isoTime(times[times.length - 1]),
      ongoing: lastsUntil(end, times),
      statuses: Object.fromEntries([...statuses].filter(([status]) => status !== 0)),
      crawlers: crawlers.top(),
      ...findPlaces(urls, times.length, withoutUrl),
      withoutUrl,
    };
  };
  const { episodes, usual } = findEpisodes(days);
  const problems = episodes
    .map(({ first, last }) => days.slice(first, last + 1))
    .filter((own) => reaches(totalOf(own), SHARES[trouble].episode))
    .map(describe);
  const isSteady = reaches(usual, SHARES[trouble].steady) && !problems.some(({ ongoing }) => ongoing);
  return isSteady ? [describe(days), ...problems] : problems;
}

function reaches({ requests, troubled }: DayShare, share: number): boolean {
  return troubled >= Math.max(LEAST_REQUESTS, requests * share);
}

/** The days on which search engines came, in order. */
function sharesByDay(troubled: TroubledRequests, rows: readonly CrawlerRow[]): (DayShare & { day: number })[] {
  const [all, own] = [new Map<number, number>(), new Map<number, number>()];
  for (const { day, requests } of rows.flatMap(({ days }) => days)) addTo(all, secondsOf(day), requests);
  for (let i = 0; i < troubled.length; i++) addTo(own, startOfDay(troubled.timeAt(i)));
  return [...all].sort(([a], [b]) => a - b).map(([day, requests]) => ({ day, requests, troubled: own.get(day) ?? 0 }));
}

/** Crawlers come in bursts, so a silence means nothing unless it is longer than those between the troubled requests. */
function lastsUntil(end: number, times: Uint32Array): boolean {
  let pause = 0;
  for (let i = 1; i < times.length; i++) pause = Math.max(pause, times[i] - times[i - 1]);
  return end - times[times.length - 1] <= Math.min(Math.max(2 * pause, QUIET.least), QUIET.most);
}

function compareProblems(a: HealthProblem, b: HealthProblem): number {
  return (
    Number(b.ongoing) - Number(a.ongoing) ||
    TROUBLES.indexOf(a.trouble) - TROUBLES.indexOf(b.trouble) ||
    b.requests - a.requests ||
    compareText(a.site ?? '', b.site ?? '')
  );
}
