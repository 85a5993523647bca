// Trends over several days: a series of bars for each of the first few crawlers, and totals by day or by week.
import { daysMissing, gapsOfSite } from '../audit/coverage.js';
import { countOffences, isViolator, OFFENCES } from '../audit/offences.js';
import type { AuditResult, CrawlerRow, DayCounts } from '../audit/result.js';
import { DAY, isoDate, secondsOf } from '../base/time.js';
import { allOfFirst } from '../base/words.js';

/** One night's log touches two days, and shows no trend. */
const LEAST_DAYS = 3;
const MOST = { crawlers: 10, bars: 31, days: 14, gaps: 3 };
const WEEK = 7 * DAY;
const A_MONDAY = 4 * DAY;

export interface Trends {
  /** Dates. */
  first: string;
  last: string;
  /** If so, `crawlerTrends` are the offences of the worst violators. If not, the requests of the busiest crawlers. */
  ofViolators: boolean;
  daysPerBar: number;
  /** The date on which the first bar begins. Bars are counted from the end, so that no short last bar looks like a fall. */
  start: string;
  crawlerTrends: CrawlerTrend[];
  byWeek: boolean;
  /** Oldest first. A week has the date of its Monday. */
  totals: Total[];
}

export interface CrawlerTrend {
  row: CrawlerRow;
  /** Null for a bar without logs. */
  values: (number | null)[];
  /** The highest bar, and the date on which it begins. */
  peak: { value: number; day: string };
}

export interface Total extends DayCounts {
  /** Whether all of its days in the period have logs, and whether any has. */
  isWhole: boolean;
  hasLogs: boolean;
}

export function trendsOf(result: AuditResult): Trends | null {
  const { crawlers, period } = result;
  const dates = new Set(crawlers.flatMap(({ days }) => days.map(({ day }) => day)));
  if (!period || dates.size < LEAST_DAYS) return null;
  const known = [...dates, ...[period.from, period.until].map((time) => isoDate(secondsOf(time)))].sort();
  const [first, last] = [known[0], known[known.length - 1]];
  const [from, until] = [secondsOf(first), secondsOf(last) + DAY];
  const days = (until - from) / DAY;
  const daysPerBar = Math.ceil(days / MOST.bars);
  const bar = daysPerBar * DAY;
  const start = until - Math.ceil(days / daysPerBar) * bar;

  const violators = crawlers.filter(isViolator);
  const ofViolators = violators.length > 0;
  const rows = ofViolators ? violators : crawlers.toSorted((a, b) => b.requests - a.requests);
  const measure = ofViolators ? countOffences : ({ requests }: DayCounts) => requests;
  const crawlerTrends = rows.slice(0, MOST.crawlers).map((row) => {
    const sums = new Array<number>((until - start) / bar).fill(0);
    for (const counts of row.days) sums[Math.floor((secondsOf(counts.day) - start) / bar)] += measure(counts);
    const gaps = gapsOfSite(result, row.site);
    const isLogged = (time: number) => daysMissing(gaps, time, time + bar) * DAY < time + bar - Math.max(from, time);
    const value = Math.max(...sums);
    return {
      row,
      values: sums.map((sum, at) => (isLogged(start + at * bar) ? sum : null)),
      peak: { value, day: isoDate(Math.max(from, start + sums.indexOf(value) * bar)) },
    };
  });
  const byWeek = days > MOST.days;
  const totals = addUp(result, from, until, byWeek ? WEEK : DAY);
  return { first, last, ofViolators, daysPerBar, start: isoDate(start), crawlerTrends, byWeek, totals };
}

function addUp({ crawlers, logGaps }: AuditResult, from: number, until: number, step: number): Total[] {
  const start = Math.floor((from - A_MONDAY) / step) * step + A_MONDAY;
  const totals = Array.from({ length: Math.ceil((until - start) / step) }, (_, at): Total => {
    const time = start + at * step;
    const missing = daysMissing(logGaps, time, time + step);
    const hasLogs = missing * DAY < Math.min(until, time + step) - Math.max(from, time);
    const nothing = { requests: 0, disallowed: 0, tooFast: 0, offHours: 0, bytes: 0 };
    return { day: isoDate(time), ...nothing, isWhole: missing === 0, hasLogs };
  });
  for (const counts of crawlers.flatMap(({ days }) => days)) {
    const sums = totals[Math.floor((secondsOf(counts.day) - start) / step)];
    for (const key of ['requests', ...OFFENCES, 'bytes'] as const) sums[key] += counts[key];
  }
  // A stretch without logs takes one line, however long it is.
  return totals.filter(({ hasLogs }, at) => hasLogs || at === 0 || totals[at - 1].hasLogs);
}

/** Its date, with a star if some of its days have no logs. */
export function nameOfTotal({ day, isWhole }: Total): string {
  return isWhole ? day : `${day}*`;
}

/** A sentence, or '' if every day has logs. */
export function describeGaps({ logGaps }: AuditResult): string {
  const stretches = logGaps.map(({ first, last }) => (first === last ? first : `${first} to ${last}`));
  return stretches.length > 0 ? `The logs hold no request for ${allOfFirst(stretches, MOST.gaps)}.` : '';
}

/** "stopped: no offence after 2026-05-18", or undefined if it has not. */
export function describeStop({ stoppedAfter, lastSeen }: CrawlerRow): string | undefined {
  if (stoppedAfter === null) return undefined;
  return `stopped: ${lastSeen.startsWith(stoppedAfter) ? 'not seen' : 'no offence'} after ${stoppedAfter}`;
}
