// The columns of a crawler's request. Packing, splitting, folding and storing all follow from the lists here.
import { sumBy } from '../base/collections.js';

/** Each holds a number into the list of the same name in `Origin.texts`. Number 0 is the empty text. */
export const TEXT_COLUMNS = [
  'address',
  /** The normalised path and query. A scan fills it only for the requests whose URL some result needs. */
  'url',
  /** The URL's folders and parameters' names, for the crawl budget: see outlines.ts. */
  'outline',
  /** These three are as the log has them, and filled only when whole requests are to be listed. */
  'method',
  'target',
  'userAgent',
] as const;

export const COLUMNS = [
  /** The start, in seconds since 1970. */
  'time',
  /** `firstLine + line[i]` is what `Origin.locate` takes. */
  'line',
  'status',
  'bytes',
  /** Milliseconds. */
  'duration',
  /** 16 bits of a hash of the URL: enough to tell it from its neighbours without keeping its text. */
  'urlHash',
  ...TEXT_COLUMNS,
] as const;

export type TextColumn = (typeof TEXT_COLUMNS)[number];
export type ColumnName = (typeof COLUMNS)[number];
export type Column = Uint16Array | Uint32Array | Float64Array;

/** Requests as columns, each no wider than its values need. A column may be longer than the number of requests. */
export type Requests = Record<ColumnName, Column> & {
  time: Uint32Array;
  firstLine: number;
  /** The other columns hold only zeros. They share one array, which must not be written to. */
  filled: readonly ColumnName[];
};

/** An object with a value for each of these columns. */
export function byColumn<Name extends ColumnName, Value>(
  names: readonly Name[],
  valueOf: (name: Name) => Value,
): Record<Name, Value> {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, Value>;
}

let zeros = new Uint16Array(0);

/** `columnOf` makes each column of `count` requests, or gives null for one that holds only zeros. */
export function requestsOf(count: number, firstLine: number, columnOf: (name: ColumnName) => Column | null): Requests {
  const filled: ColumnName[] = [];
  const requests: Partial<Record<ColumnName, Column>> & Pick<Requests, 'firstLine' | 'filled'> = { firstLine, filled };
  for (const name of COLUMNS) {
    const column = columnOf(name);
    if (column) filled.push(name);
    requests[name] = column ?? (zeros = withRoom(zeros, count));
  }
  return requests as Requests;
}

/** The column itself if it has `length` places, or else a longer copy, with zeros at its end. */
export function withRoom<Some extends Column | Uint8Array | Int32Array>(column: Some, length: number): Some {
  if (length <= column.length) return column;
  const longer = new (column.constructor as new (length: number) => Some)(Math.max(length, column.length * 2));
  longer.set(column);
  return longer;
}

/** One column that holds these, end to end. */
export function joinColumns<Some extends Column>(Type: new (length: number) => Some, parts: readonly Some[]): Some {
  const joined = new Type(sumBy(parts, ({ length }) => length));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

export function least(column: Uint32Array, start: number, end: number): number {
  let found = column[start];
  for (let i = start + 1; i < end; i++) if (column[i] < found) found = column[i];
  return found;
}

/** It looks from the end, where the last time or line nearly always is. */
export function largest(column: Uint32Array, start: number, end: number): number {
  let found = column[end - 1];
  for (let i = end - 2; i >= start; i--) if (column[i] > found) found = column[i];
  return found;
}

export function sumOf(column: Column, start: number, end: number): number {
  let sum = 0;
  for (let i = start; i < end; i++) sum += column[i];
  return sum;
}
