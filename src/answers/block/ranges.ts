// Checks and counts the addresses and ranges that were added by hand, or from which a disguised crawler came.
import { AddressSet, parseRange } from '../../base/addresses.js';
import { maxOf, sumBy } from '../../base/collections.js';
import { isoDate } from '../../base/time.js';
import type { DisguisedFinding } from '../../tally/browser-traffic.js';
import type { AuditedTally } from '../../audit/audited.js';
import { usesOf, type Use } from './count.js';
import { MOST_OTHER_SHARE, type AddressCandidate } from './impostors.js';
import type { AddressRule } from './result.js';

export interface RangeCandidate extends Omit<AddressRule, 'requests'> {
  isAdded: boolean;
}

export function checkRanges(candidates: readonly RangeCandidate[], audited: AuditedTally): AddressCandidate[] {
  if (candidates.length === 0) return [];
  const { tally, result } = audited;
  const set = new AddressSet(candidates.map(({ address }) => address));
  // The address totals count every request but those under a name that can be checked.
  const totals = tally.addressTotals?.within?.(set).map((each) => ({ ...each, last: each.day }));
  const uses: Use[] = [];
  for (const use of usesOf(audited, { checkable: totals !== undefined })) if (set.has(use.address)) uses.push(use);
  const verified = new Set(result.crawlers.flatMap(({ name, identity }) => (identity === 'verified' ? name : [])));
  return candidates.map(({ isAdded, ...rule }) => {
    const { first, last } = parseRange(rule.address)!;
    const isInside = ({ address }: { address: bigint }): boolean => address >= first && address <= last;
    const named = uses.filter(isInside);
    const own = [...named, ...(totals ?? []).filter(isInside)];
    const disguised = disguisedWithin(rule.address, result.disguised);
    // Stored history has no browser's address but the findings'.
    const requests = sumBy(own, ({ refusable }) => refusable) + (totals ? 0 : disguised);
    const isShared = !isAdded && requests - disguised > requests * MOST_OTHER_SHARE;
    const lastSeen = maxOf(own, (use) => use.last);
    return {
      ...rule,
      date: rule.date ?? (lastSeen > 0 ? isoDate(lastSeen) : null),
      requests,
      protection:
        protectionOfCrawlers(named, isAdded, verified) ??
        (isShared ? "Others use it too: over a tenth of its requests are not the disguised crawler's." : null),
    };
  });
}

/** The requests of the heavy clients and networks that lie wholly in a range. */
export function disguisedWithin(prefix: string, findings: readonly DisguisedFinding[]): number {
  const { first, last } = parseRange(prefix)!;
  return sumBy(findings, ({ from, requests }) => {
    const range = parseRange(from ?? '');
    return range && range.first >= first && range.last <= last ? requests : 0;
  });
}

/** Whoever adds a range may well mean a verified crawler, but hardly a search engine. */
function protectionOfCrawlers(uses: readonly Use[], isAdded: boolean, verified: ReadonlySet<string>): string | null {
  for (const { crawler, identity } of uses) {
    const isSearch = crawler.kind === 'search';
    if (identity === 'verified' && (isSearch || !isAdded)) return `A verified ${crawler.name} came from there too.`;
    // If it verified nowhere, its list may be missing or too old.
    if (isSearch && crawler.verification && identity === 'unchecked' && !verified.has(crawler.name))
      return `${crawler.name} may have come from there too. Check its name with --ip-ranges DIR or --verify-dns.`;
  }
  return null;
}
