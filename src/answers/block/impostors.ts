// Decides which of the addresses that forged a crawler's name are to be refused, and says why or why not.
import { formatAddress } from '../../base/addresses.js';
import { groupBy, maxOf, sumBy } from '../../base/collections.js';
import { isoDate } from '../../base/time.js';
import { allOf, counted } from '../../base/words.js';
import type { AuditedTally } from '../../audit/audited.js';
import { usesOf, type Use } from './count.js';
import type { AddressRule } from './result.js';

const LEAST_FORGED = 10;
/** Where a greater share of an address's requests is anything else, others use it too. */
export const MOST_OTHER_SHARE = 0.1;

export interface AddressCandidate extends AddressRule {
  /** Why it must not be refused, or null. */
  protection: string | null;
}

export function findImpostors(audited: AuditedTally): AddressCandidate[] {
  const { addressTotals } = audited.tally;
  const byAddress = groupBy(usesOf(audited, { checkable: true }), ({ address }) => address);
  const forgers = [...byAddress].filter(([, uses]) => uses.some(isForged));
  if (forgers.length === 0) return [];
  const days = groupBy(addressTotals?.of(forgers.map(([address]) => address)) ?? [], ({ address }) => address);
  return forgers.map(([address, uses]) => {
    const forged = uses.filter(isForged);
    const names = [...new Set(forged.map(({ crawler }) => crawler.name))].sort();
    const unnamed = days.get(address) ?? [];
    const others = requestsOf([...uses.filter((use) => !isForged(use)), ...unnamed]);
    return {
      address: formatAddress(address),
      reason: `Posed as ${allOf(names)} in ${counted(requestsOf(forged), 'request')}.`,
      date: isoDate(maxOf(forged, ({ last }) => last)),
      requests: sumBy([...uses, ...unnamed], ({ refusable }) => refusable),
      protection: protectionOfAddress(uses, addressTotals?.covers(address) ? others : null),
    };
  });
}

/** `others` is the number of its requests that were not forged, or null if that is not known. */
function protectionOfAddress(uses: readonly Use[], others: number | null): string | null {
  const forged = uses.filter(isForged);
  const known = requestsOf(forged.filter(({ isAccompanied }) => isAccompanied));
  if (uses.some(({ identity }) => identity === 'verified')) return 'A verified crawler came from this address too.';
  if (requestsOf(forged) < LEAST_FORGED) return `Fewer than ${LEAST_FORGED} forged requests.`;
  if (others === null || known < LEAST_FORGED)
    return 'The stored history does not say who else uses this address. Give the logs, or a later --since.';
  return others > (known + others) * MOST_OTHER_SHARE
    ? 'Others use this address too: over a tenth of its requests were not forged.'
    : null;
}

const isForged = ({ identity }: Use): boolean => identity === 'impostor';

const requestsOf = (counts: readonly { requests: number }[]): number => sumBy(counts, ({ requests }) => requests);
