// Groups requests by one column, and adds them up. Each origin numbers texts in its own way, so the groups have numbers
// of their own, which stay the same from one call to the next.
import { groupBy } from '../base/collections.js';
import { STATUS_COUNT } from '../base/statuses.js';
import { busiest } from './busiest.js';
import { withRoom, type Column, type TextColumn } from './columns.js';
import { countRequests, type Run } from './runs.js';
import { TextTable } from './texts.js';

export interface Group {
  /** The column's text, or its number in digits. */
  key: string;
  requests: number;
  bytes: number;
  millis: number;
  /** For a text column: the time of its first and its last request. */
  first: number;
  last: number;
}

/** The 64-bit floats of a group's totals. */
const enum Total {
  Requests,
  Bytes,
  Millis,
  First,
  Last,
  Size,
}

/** How many values each of these columns can have. */
const NUMERIC_VALUES = { status: STATUS_COUNT, urlHash: 2 ** 16 };
type NumericColumn = keyof typeof NUMERIC_VALUES;

/** By a text's number in its origin: its group plus one. All zero between calls. */
let known = new Uint32Array(0);

export class GroupBy {
  /** For a text column, the groups' keys. Those that are added beforehand get the first numbers. */
  readonly keys = new TextTable();
  private totals = new Float64Array(0);

  /**
   * A status or a hash is its group's number. Texts are grouped as they may be shown; with `unmasked` they are grouped
   * as they are kept, and the keys must then not be shown.
   */
  constructor(
    private readonly column: TextColumn | NumericColumn,
    private readonly unmasked = false,
  ) {}

  /** For a text column: the group of each request, run after run. It adds nothing up. */
  numbersOf(runs: readonly Run[]): Uint32Array {
    const column = this.column as TextColumn;
    const numbers = new Uint32Array(countRequests(runs));
    let count = 0;
    const placed = runs.map((run) => ({ run, at: (count += run.end - run.start) - (run.end - run.start) }));
    for (const [texts, own] of groupBy(placed, ({ run }) => run.origin.texts[column])) {
      const list = this.unmasked ? texts.unmasked : texts;
      const groups = (known = withRoom(known, list.unmasked.length));
      const met: number[] = [];
      const meet = (text: number): number => {
        met.push(text);
        // A list that masks nothing is copied as bytes, which saves a string for each of what may be millions.
        const isPlain = list === list.unmasked;
        return (groups[text] =
          1 + (isPlain ? this.keys.adopt(list.unmasked, text) : this.keys.numberOf(list.at(text))));
      };
      for (const { run, at } of own) translate(run, run.requests[column], groups, meet, numbers, at);
      for (const text of met) groups[text] = 0;
    }
    return numbers;
  }

  add(runs: readonly Run[]): this {
    const { column } = this;
    if (column === 'status' || column === 'urlHash') {
      const totals = (this.totals = withRoom(this.totals, NUMERIC_VALUES[column] * Total.Size));
      for (const run of runs) addUp(run, run.requests[column], run.start, totals);
    } else {
      const numbers = this.numbersOf(runs);
      const totals = (this.totals = withRoom(this.totals, this.keys.length * Total.Size));
      let at = 0;
      for (const run of runs) {
        addUp(run, numbers, at, totals);
        addTimes(run, numbers, at, totals);
        at += run.end - run.start;
      }
    }
    return this;
  }

  /** The groups that have a request. */
  *[Symbol.iterator](): Iterator<Group> {
    for (let number = 0; number * Total.Size < this.totals.length; number++)
      if (this.requestsOf(number) > 0) yield this.at(number);
  }

  requestsOf(number: number): number {
    return number * Total.Size < this.totals.length ? this.totals[number * Total.Size + Total.Requests] : 0;
  }

  /** For a text column: the groups with most requests, and among equals the first by key. `isWanted` is asked about a group's number. */
  busiest(most: number, isWanted: (number: number) => boolean = () => true): Group[] {
    const requestsOf = (number: number): number => (isWanted(number) ? this.requestsOf(number) : 0);
    return busiest(this.keys, requestsOf, most).map((number) => this.at(number));
  }

  private at(number: number): Group {
    const [requests, bytes, millis, first, last] = this.totals.subarray(number * Total.Size, (number + 1) * Total.Size);
    const key = this.column in NUMERIC_VALUES ? String(number) : this.keys.at(number);
    return { key, requests, bytes, millis, first, last };
  }
}

function translate(
  { start, end }: Run,
  texts: Column,
  groups: Uint32Array,
  meet: (text: number) => number,
  numbers: Uint32Array,
  at: number,
): void {
  for (let i = start; i < end; i++) numbers[at++] = (groups[texts[i]] || meet(texts[i])) - 1;
}

/** `groups[at]` is the group of the run's first request. */
function addUp({ requests, start, end }: Run, groups: Column, at: number, totals: Float64Array): void {
  const { bytes, duration, filled } = requests;
  for (let i = start, own = at; i < end; i++, own++) {
    totals[groups[own] * Total.Size + Total.Requests]++;
    totals[groups[own] * Total.Size + Total.Bytes] += bytes[i];
  }
  if (filled.includes('duration'))
    for (let i = start; i < end; i++) totals[groups[at++] * Total.Size + Total.Millis] += duration[i];
}

function addTimes(
  { requests: { time }, start, end }: Run,
  groups: Uint32Array,
  at: number,
  totals: Float64Array,
): void {
  for (let i = start; i < end; i++) {
    const group = groups[at++] * Total.Size;
    if (totals[group + Total.Last] === 0 || time[i] < totals[group + Total.First])
      totals[group + Total.First] = time[i];
    if (time[i] > totals[group + Total.Last]) totals[group + Total.Last] = time[i];
  }
}
