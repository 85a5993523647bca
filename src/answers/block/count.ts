// Counts what came from each address, and what the rules would have refused.
import { IdentitySorter } from '../../audit/claims.js';
import { parseAddress, type AddressSet } from '../../base/addresses.js';
import { getOrAdd, groupBy } from '../../base/collections.js';
import type { Identity } from '../../identity/types.js';
import type { Crawler } from '../../rules/crawlers/types.js';
import { NEVER_REFUSED } from '../../tally/address-totals.js';
import { GroupBy } from '../../tally/group-by.js';
import { RulingFlag } from '../../tally/ruling.js';
import type { Run } from '../../tally/runs.js';
import type { Series } from '../../tally/tally.js';
import type { AuditedTally } from '../../audit/audited.js';

/** Some of what came from one address under a crawler's name. */
export interface Use {
  /** A log may write one address in several ways, so they are compared as numbers. */
  address: bigint;
  crawler: Crawler;
  identity: Identity;
  requests: number;
  refusable: number;
  last: number;
  /** False if it was stored without a count of who else used the address. */
  isAccompanied: boolean;
}

/** Every rule lets /robots.txt and /.well-known/ through. */
export function isRefusable({ ruling, traits }: Run): boolean {
  return !(ruling.flags & RulingFlag.Robots) && !((traits ?? 0) & NEVER_REFUSED);
}

/** The requests that a rule against this name would have refused, and the part of them that came from these addresses. */
export function countRefused(
  series: readonly Series[],
  addresses: AddressSet | null,
): { requests: number; alsoByAddress: number } {
  const senders = new GroupBy('address', true);
  for (const each of series) for (const batch of each.batches()) senders.add(batch.filter(isRefusable));
  const count = { requests: 0, alsoByAddress: 0 };
  for (const { key, requests } of senders) {
    const address = addresses && parseAddress(key);
    count.requests += requests;
    if (address !== null && addresses?.has(address)) count.alsoByAddress += requests;
  }
  return count;
}

/** With `checkable`, only under the names that can be checked. */
export function* usesOf(
  { tally, catalog, identities }: AuditedTally,
  { checkable }: { checkable: boolean },
): Generator<Use> {
  for (const series of tally.series) {
    const crawler = catalog.describe(series.crawler);
    if (checkable && !crawler.verification) continue;
    const sorter = new IdentitySorter(series.crawler, identities);
    const kinds = new Map<string, { identity: Identity; run: Run; senders: GroupBy }>();
    for (const batch of series.batches()) {
      for (const [identity, runs] of sorter.sort(batch)) {
        for (const [kind, alike] of groupBy(runs, (run) => `${identity} ${run.traits === null} ${isRefusable(run)}`)) {
          const make = () => ({ identity, run: alike[0], senders: new GroupBy('address', true) });
          getOrAdd(kinds, kind, make).senders.add(alike);
        }
      }
    }
    for (const { identity, run, senders } of kinds.values()) {
      for (const { key, requests, last } of senders) {
        const [address, refusable] = [parseAddress(key), isRefusable(run) ? requests : 0];
        if (address === null) continue;
        yield { address, crawler, identity, requests, refusable, last, isAccompanied: run.traits !== null };
      }
    }
  }
}
