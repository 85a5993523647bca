// The days for which the logs hold a request. Of any other day nothing is known, not even that it was quiet.
import { ascending, groupBy, sumBy } from '../base/collections.js';
import { DAY, isoDate, secondsOf, startOfDay } from '../base/time.js';
import type { BrowserTraffic } from '../tally/browser-traffic.js';
import type { AuditResult, CrawlerRow, LogGap } from './result.js';

/** By site, in order. Browsers' requests are not counted by site, so they help only where there is one site. */
export function loggedDays(rows: readonly CrawlerRow[], { hours }: BrowserTraffic): LoggedDays {
  const ofBrowsers = [hours.browsers, ...hours.findings].flat().map(([time]) => startOfDay(time));
  const all = ascending([...daysOf(rows), ...ofBrowsers]);
  const sites = groupBy(rows, ({ site }) => site);
  return { all, bySite: new Map([...sites].map(([site, own]) => [site, sites.size > 1 ? daysOf(own) : all])) };
}

interface LoggedDays {
  all: number[];
  bySite: Map<string | null, number[]>;
}

/** The stretches of the period that lie outside `days`, which are in order. */
export function gapsIn(period: AuditResult['period'], days: readonly number[]): LogGap[] {
  if (!period) return [];
  const [first, last] = [period.from, period.until].map((time) => startOfDay(secondsOf(time)));
  const bounds = [first - DAY, ...days.filter((day) => day >= first && day <= last), last + DAY];
  return bounds
    .slice(1)
    .flatMap((day, at) =>
      day - bounds[at] > DAY ? { first: isoDate(bounds[at] + DAY), last: isoDate(day - DAY) } : [],
    );
}

/** As the result's `logGaps`, and also the days on which only other sites have requests. */
export function gapsOfSite({ crawlers, period, logGaps }: AuditResult, site: string | null): LogGap[] {
  const own = crawlers.filter((row) => row.site === site);
  return own.length === crawlers.length ? logGaps : gapsIn(period, daysOf(own));
}

/** How many of the days in `from <= time < until` lie in a gap. */
export function daysMissing(gaps: readonly LogGap[], from: number, until: number): number {
  const overlap = ({ first, last }: LogGap) =>
    Math.min(until, secondsOf(last) + DAY) - Math.max(from, secondsOf(first));
  return sumBy(gaps, (gap) => Math.max(0, overlap(gap))) / DAY;
}

function daysOf(rows: readonly CrawlerRow[]): number[] {
  return ascending([...new Set(rows.flatMap(({ days }) => days.map(({ day }) => day)))].map(secondsOf));
}
