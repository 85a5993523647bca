// Gathers from the state what the digest compares a run's load with. The run has been stored by then.
import type { PastLoad } from '../answers/digest/input.js';
import { FEWEST_REQUESTS, SHORTEST_ABSENCE, type RenameCandidates } from '../answers/digest/renames.js';
import { DAYS_COMPARED, type DailyRequests } from '../answers/digest/surges.js';
import type { AuditResult, CrawlerRow } from '../audit/result.js';
import { seriesKeyOf } from '../audit/row-keys.js';
import { addTo, ascending, groupBy, sumBy } from '../base/collections.js';
import { proxyTest } from '../base/proxies.js';
import { DAY, secondsOf, startOfDay } from '../base/time.js';
import { findingKey } from '../disguises/merge.js';
import type { State } from '../history/state/state.js';
import { unpackDays, type StoredDay } from '../history/store/days.js';
import { unfoldedBy, type ScanRules } from '../scan/rules.js';
import type { BrowserTraffic, DisguisedFinding, HourCount } from '../tally/browser-traffic.js';
import { timesOf } from '../tally/input.js';
import { OTHER_CRAWLERS, seriesKey, type Series, type Tally } from '../tally/tally.js';

/** For this long a name is new, and may turn out to have taken over another's addresses. */
const NEW_FOR = 7 * DAY;
const ADDRESSES_COMPARED_FOR = 14 * DAY;

interface Night {
  run: number;
  rules: ScanRules;
  tally: Tally;
  result: AuditResult;
}

/** Null if the run read no request. */
export function gatherPastLoad(state: State, night: Night): PastLoad | null {
  const { from, until } = timesOf(night.tally.files);
  if (from > until) return null;
  const since = startOfDay(from) - DAYS_COMPARED * DAY;
  const days = state.tallies.during({ since, until: until + 1 });
  const { scans, beginning } = state.traffic.before(night.run, since);
  const { browserRequests } = night.tally;
  const tonight = browserRequests ? [browserRequests] : [];
  const all = [...scans, ...tonight];
  const covered = ascending(byDay(all.flatMap(hoursOf)).keys());

  const counted = { covered, beginning: Math.min(beginning, from) };
  const total = byDay([...all.flatMap(hoursOf), ...days.map(({ day, requests }) => [day, requests] as const)]);
  const withLines = ascending(total.keys());
  const site: DailyRequests = {
    kind: 'site',
    name: 'all requests',
    site: null,
    total,
    added: byDay([...tonight.flatMap(hoursOf), ...countsOf(night.result.crawlers)]),
    // Days that were stored in format 1 have crawlers' requests only, and would make the site's past look quiet.
    covered: withLines.filter((day) => day >= startOfDay(counted.beginning)),
    beginning: counted.beginning,
  };
  // A new finding is news as such.
  const known = byFinding(scans);
  const disguised = [...byFinding(tonight)].flatMap(([key, own]): DailyRequests[] => {
    if (!known.has(key)) return [];
    const [{ name, site }] = own;
    const [before, added] = [known.get(key)!, own].map((each) => each.flatMap(({ hours }) => hours));
    return [{ kind: 'disguised', name, site, total: byDay([...before, ...added]), added: byDay(added), ...counted }];
  });
  const crawlers = ofCrawlers(days, night.result, withLines, state.lineCounts.beginning());
  return {
    daily: [...crawlers, ...disguised, site],
    rows: night.result.crawlers,
    findings: scans.flatMap(({ findings }) => findings),
    covered,
    renames: renameCandidates(state, night, days, until),
  };
}

function ofCrawlers(
  days: readonly StoredDay[],
  { crawlers }: AuditResult,
  covered: readonly number[],
  beginning: number,
): DailyRequests[] {
  const stored = groupBy(days, seriesKey);
  const firstDays = new Map<string | null, number>();
  for (const { site, day } of days) firstDays.set(site, Math.min(day, firstDays.get(site) ?? day));
  return Array.from(groupBy(crawlers, seriesKeyOf), ([key, rows]) => {
    const [{ name, site }] = rows;
    // A site's logs may have been added later than the others.
    const firstDay = site === null ? 0 : (firstDays.get(site) ?? Infinity);
    return {
      kind: 'crawler',
      name,
      site,
      total: byDay((stored.get(key) ?? []).map(({ day, requests }) => [day, requests])),
      added: byDay(countsOf(rows)),
      covered: covered.filter((day) => day >= firstDay),
      beginning,
    };
  });
}

function renameCandidates(state: State, night: Night, days: readonly StoredDay[], latest: number): RenameCandidates {
  const stored = groupBy(days, seriesKey);
  const daysOf = (series: Series): StoredDay[] => stored.get(seriesKey(series)) ?? [];
  const period = { since: startOfDay(latest) - ADDRESSES_COMPARED_FOR, until: Infinity };
  const recent = unpackDays(days, period, state.tallies.hosts(), unfoldedBy(night.rules)).series.filter(
    (series) => series.crawler !== OTHER_CRAWLERS && sumBy(daysOf(series), (day) => day.requests) >= FEWEST_REQUESTS,
  );
  const rows = night.result.crawlers;
  const came = new Set(rows.map(seriesKeyOf));
  const stayed = new Set(rows.filter((row) => secondsOf(row.lastSeen) > latest - SHORTEST_ABSENCE).map(seriesKeyOf));
  const firstDay = startOfDay(state.lineCounts.beginning());
  const isNew = (series: Series): boolean =>
    daysOf(series).every(({ day }) => day > Math.max(firstDay, latest - NEW_FOR));
  return {
    newcomers: recent.filter((series) => came.has(seriesKey(series)) && isNew(series)),
    absent: recent.filter((series) => !stayed.has(seriesKey(series))),
    present: night.tally.series.filter((series) => stayed.has(seriesKey(series))),
    isProxy: proxyTest(state.settings().trustedProxies),
    latest,
  };
}

function byFinding(scans: readonly BrowserTraffic[]): Map<string, (DisguisedFinding & { hours: HourCount[] })[]> {
  const all = scans.flatMap(({ findings, hours }) =>
    findings.map((each, at) => ({ ...each, hours: hours.findings[at] })),
  );
  return groupBy(all, findingKey);
}

function byDay(counts: readonly (readonly [time: number, requests: number, ...unknown[]])[]): Map<number, number> {
  const days = new Map<number, number>();
  for (const [time, requests] of counts) addTo(days, startOfDay(time), requests);
  return days;
}

const hoursOf = ({ hours }: BrowserTraffic): HourCount[] => [hours.browsers, ...hours.findings].flat();

const countsOf = (rows: readonly CrawlerRow[]): [number, number][] =>
  rows.flatMap(({ days }) => days.map(({ day, requests }): [number, number] => [secondsOf(day), requests]));
