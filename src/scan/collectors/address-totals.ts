// Counts by address and day the requests that claim no name that can be checked: those of browsers, tools and most bots.
// Before an impostor's address is blocked, this shows who else uses it.
import { addressWords, type AddressSet } from '../../base/addresses.js';
import { DAY } from '../../base/time.js';
import { ClientAddress, LineKind, Slot } from '../../matcher/protocol.js';
import { NEVER_REFUSED, type AddressDay, type AddressTotals } from '../../tally/address-totals.js';
import { withRoom } from '../../tally/columns.js';
import { KEY_WORDS, KeyTable } from '../../tally/key-table.js';
import { ScanResolver } from '../resolver.js';
import type { Batch, Collector, CollectorType } from './collector.js';

/** A key is the client's words, and then the days since 1970. */
const DAY_WORD: number = ClientAddress.Words;

/** The counts for a key. */
const enum Count {
  Requests,
  Refusable,
  Size,
}

/** So many requests get a key of their own before equal keys are looked for, which takes far longer. */
const MOST_UNCOUNTED = 1 << 20;

/** A key may come several times. */
export interface AddressCounts {
  keys: Int32Array;
  counts: Uint32Array;
}

export const addressTotals: CollectorType<true, AddressCounts[], AddressTotals> = {
  readsBrowsers: true,
  create: (_, resolver) => new AddressCounter(resolver),
  merge: (parts) => ({
    of: (addresses) => findTotals(parts.flat(), addresses),
    within: (set) => parts.flat().flatMap((part) => findWithin(part, set)),
    covers: () => true,
  }),
};

class AddressCounter implements Collector<AddressCounts[]> {
  private first = { keys: new Int32Array(0), counts: new Uint32Array(0), length: 0 };
  private table = new KeyTable();
  private counts = new Uint32Array(0);
  /** By crawler. */
  private readonly isCheckable: (boolean | undefined)[] = [];

  constructor(private readonly resolver: ScanResolver) {}

  add({ matcher: { records }, requests }: Batch): void {
    const { table, first } = this;
    const isEarly = first.length + requests.length <= MOST_UNCOUNTED && table.count === 0;
    const keys = (first.keys = withRoom(first.keys, MOST_UNCOUNTED * KEY_WORDS));
    const counts = isEarly
      ? (first.counts = withRoom(first.counts, MOST_UNCOUNTED * Count.Size))
      : (this.counts = withRoom(this.counts, (table.count + requests.length) * Count.Size));
    for (let i = 0; i < requests.length; i++) {
      const record = requests[i] * Slot.Count;
      if (records[record + Slot.Kind] === LineKind.Crawler && this.canCheck(records[record + Slot.Crawler])) continue;
      const client = record + Slot.Client;
      const day = Math.floor((records[record + Slot.Time] >>> 0) / DAY);
      const key = isEarly
        ? first.length++
        : table.numberOf(records[client], records[client + 1], records[client + 2], records[client + 3], day);
      if (isEarly) {
        for (let word = 0; word < ClientAddress.Words; word++) keys[key * KEY_WORDS + word] = records[client + word];
        keys[key * KEY_WORDS + DAY_WORD] = day;
      }
      counts[key * Count.Size + Count.Requests]++;
      if (!(records[record + Slot.Flags] & NEVER_REFUSED)) counts[key * Count.Size + Count.Refusable]++;
    }
  }

  drain(): AddressCounts[] {
    const { keys, counts, length } = this.first;
    const parts = [
      { keys: keys.subarray(0, length * KEY_WORDS), counts },
      { keys: this.table.toArray(), counts: this.counts },
    ];
    this.first = { keys: new Int32Array(0), counts: new Uint32Array(0), length: 0 };
    this.table = new KeyTable();
    this.counts = new Uint32Array(0);
    return parts;
  }

  private canCheck(crawler: number): boolean {
    return (this.isCheckable[crawler] ??= Boolean(this.resolver.describe(crawler).verification));
  }
}

function findWithin({ keys, counts }: AddressCounts, set: AddressSet): AddressDay[] {
  const found: AddressDay[] = [];
  for (let key = 0, at = 0; key < keys.length; key += KEY_WORDS, at += Count.Size) {
    let address = 0n;
    for (let word = 0; word < DAY_WORD; word++) address = (address << 32n) | BigInt(keys[key + word] >>> 0);
    if (!set.has(address)) continue;
    const [requests, refusable] = [counts[at + Count.Requests], counts[at + Count.Refusable]];
    found.push({ address, day: keys[key + DAY_WORD] * DAY, requests, refusable });
  }
  return found;
}

function findTotals(parts: readonly AddressCounts[], addresses: readonly bigint[]): AddressDay[] {
  const wanted = new KeyTable();
  const byNumber: bigint[] = [];
  for (const address of addresses) {
    const [a, b, c, d] = addressWords(address);
    byNumber[wanted.numberOf(a, b, c, d)] = address;
  }
  const days = new KeyTable();
  const found: AddressDay[] = [];
  for (const { keys, counts } of parts) {
    for (let key = 0, at = 0; key < keys.length; key += KEY_WORDS, at += Count.Size) {
      const number = wanted.find(keys[key], keys[key + 1], keys[key + 2], keys[key + 3]);
      if (number < 0) continue;
      const day = keys[key + DAY_WORD];
      const total = (found[days.numberOf(number, day)] ??= {
        address: byNumber[number],
        day: day * DAY,
        requests: 0,
        refusable: 0,
      });
      total.requests += counts[at + Count.Requests];
      total.refusable += counts[at + Count.Refusable];
    }
  }
  return found;
}
