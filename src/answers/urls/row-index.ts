// Sorts requests into rows without copying them. A row is a chain of entries, and an entry points to one request, so
// millions of rows take a few words each. Their figures are added up only when they are written out.
import { withRoom } from '../../tally/columns.js';

/** The 32-bit words of a row. */
const enum Row {
  Owner,
  Key,
  /** Its latest entry plus one. */
  Chain,
  Requests,
  FirstTime,
  Size,
}

const enum Entry {
  Source,
  Index,
  /** The entry before it in the row, plus one. */
  Next,
  Size,
}

const NO_TIME = 2 ** 32 - 1;

export class RowIndex {
  length = 0;
  private rows = new Uint32Array(0);
  private entries = new Uint32Array(0);
  private entryCount = 0;
  /** By key: the last row that was made for it, plus one. */
  private rowOfKey = new Uint32Array(0);

  /** All of an owner's entries must come together. Only an entry with a `time` counts as one of the row's requests. */
  add(owner: number, key: number, source: number, index: number, time?: number): void {
    const row = this.rowOf(owner, key) * Row.Size;
    const entry = this.entryCount++ * Entry.Size;
    if (entry + Entry.Size > this.entries.length) this.entries = withRoom(this.entries, entry + Entry.Size);
    const { rows, entries } = this;
    entries[entry + Entry.Source] = source;
    entries[entry + Entry.Index] = index;
    entries[entry + Entry.Next] = rows[row + Row.Chain];
    rows[row + Row.Chain] = this.entryCount;
    if (time === undefined) return;
    rows[row + Row.Requests]++;
    if (time < rows[row + Row.FirstTime]) rows[row + Row.FirstTime] = time;
  }

  ownerOf(row: number): number {
    return this.rows[row * Row.Size + Row.Owner];
  }

  keyOf(row: number): number {
    return this.rows[row * Row.Size + Row.Key];
  }

  forEachEntry(row: number, visit: (source: number, index: number) => void): void {
    const { entries } = this;
    for (let next = this.rows[row * Row.Size + Row.Chain]; next !== 0;) {
      const entry = (next - 1) * Entry.Size;
      visit(entries[entry + Entry.Source], entries[entry + Entry.Index]);
      next = entries[entry + Entry.Next];
    }
  }

  /** Most requests first, and among equals the earliest. Logs are nearly in that order, which makes the sort cheap. */
  order(compareKeys: (a: number, b: number) => number, { byKeyFirst }: { byKeyFirst: boolean }): number[] {
    const { rows } = this;
    const difference = (a: number, b: number, word: Row): number =>
      rows[a * Row.Size + word] - rows[b * Row.Size + word];
    return Array.from({ length: this.length }, (_, row) => row).sort(
      (a, b) =>
        (byKeyFirst ? difference(a, b, Row.Key) : 0) ||
        difference(b, a, Row.Requests) ||
        difference(a, b, Row.FirstTime) ||
        difference(a, b, Row.Owner) ||
        compareKeys(this.keyOf(a), this.keyOf(b)),
    );
  }

  private rowOf(owner: number, key: number): number {
    if (key >= this.rowOfKey.length) this.rowOfKey = withRoom(this.rowOfKey, key + 1);
    const last = this.rowOfKey[key] - 1;
    if (last >= 0 && this.ownerOf(last) === owner) return last;
    const at = this.length * Row.Size;
    if (at + Row.Size > this.rows.length) this.rows = withRoom(this.rows, at + Row.Size);
    this.rows[at + Row.Owner] = owner;
    this.rows[at + Row.Key] = key;
    this.rows[at + Row.FirstTime] = NO_TIME;
    return (this.rowOfKey[key] = ++this.length) - 1;
  }
}
