// Notices a new name that comes from the addresses of a crawler that has stopped, as one does to get round a block.
import { parseAddress } from '../../base/addresses.js';
import { ascending, getOrAdd, maxOf, sumBy } from '../../base/collections.js';
import { HOUR, isoTime } from '../../base/time.js';
import { GroupBy } from '../../tally/group-by.js';
import { seriesKey, type Series } from '../../tally/tally.js';
import type { Rename } from './changes.js';

/** Each name must have made this many requests, and this share of them from the addresses that both used. */
export const FEWEST_REQUESTS = 20;
const LEAST_SHARE = 0.5;
/** A crawler has stopped when it has been away this long, and for longer than in any pause before. */
export const SHORTEST_ABSENCE = 6 * HOUR;

export interface RenameCandidates {
  /** The recent requests of the names that are new, and of the others that may have stopped. */
  newcomers: readonly Series[];
  absent: readonly Series[];
  /** Those of the remaining crawlers. An address that one of them still uses is a shared one, and shows nothing. */
  present: readonly Series[];
  isProxy: (address: string) => boolean;
  /** The time of the newest request in the logs. */
  latest: number;
}

interface Activity {
  /** The requests from each address. */
  addresses: Map<string, number>;
  requests: number;
  first: number;
  last: number;
  /** In whole hours of the clock. */
  longestPause: number;
}

export function findRenames({ newcomers, absent, present, isProxy, latest }: RenameCandidates): Rename[] {
  const activities = new Map<Series, Activity>();
  const activity = (series: Series): Activity => getOrAdd(activities, series, () => activityOf(series));
  return newcomers.flatMap((newcomer) => {
    const renames = absent.flatMap((former): Rename[] => {
      if (former.site !== newcomer.site || seriesKey(former) === seriesKey(newcomer)) return [];
      const [before, after] = [activity(former), activity(newcomer)];
      const hasStopped = latest - before.last > Math.max(SHORTEST_ABSENCE, before.longestPause);
      if (!hasStopped || before.first >= after.first || after.last < before.last + HOUR) return [];
      const covers = (addresses: readonly string[]): boolean =>
        [before, after].every((own) => {
          const requests = sumBy(addresses, (address) => own.addresses.get(address) ?? 0);
          return requests >= Math.max(FEWEST_REQUESTS, own.requests * LEAST_SHARE);
        });
      // A client that may be a person is stored by its network, which is no address.
      const common = [...after.addresses.keys()].filter(
        (address) => before.addresses.has(address) && parseAddress(address) !== null && !isProxy(address),
      );
      if (!covers(common)) return [];
      const others = present.filter(({ crawler }) => crawler.toLowerCase() !== newcomer.crawler.toLowerCase());
      const own = common.filter((address) => !others.some((other) => activity(other).addresses.has(address)));
      if (!covers(own)) return [];
      const { crawler: name, site } = newcomer;
      return [{ name, site, formerly: former.crawler, lastSeen: isoTime(before.last), addresses: own.length }];
    });
    return renames.sort((a, b) => Date.parse(b.lastSeen) - Date.parse(a.lastSeen)).slice(0, 1);
  });
}

function activityOf(series: Series): Activity {
  const groups = new GroupBy('address');
  const hours = new Set<number>();
  for (const batch of series.batches()) {
    groups.add(batch);
    for (const { requests, start, end } of batch)
      for (let i = start; i < end; i++) hours.add(Math.floor(requests.time[i] / HOUR));
  }
  const all = [...groups];
  const ordered = ascending(hours);
  return {
    addresses: new Map(all.map(({ key, requests }) => [key, requests])),
    requests: sumBy(all, ({ requests }) => requests),
    first: all.reduce((earliest, { first }) => Math.min(earliest, first), Infinity),
    last: maxOf(all, ({ last }) => last),
    longestPause: ordered.slice(1).reduce((longest, hour, at) => Math.max(longest, hour - ordered[at]), 0) * HOUR,
  };
}
