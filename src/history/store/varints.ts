// Whole numbers up to 2^53 in as few bytes as they need: seven bits in each, lowest first, and a bit for "more".
// A difference d is stored as 2d, or as -2d - 1 if it is negative.
import type { Column } from '../../tally/columns.js';

const enum Varint {
  Bits = 7,
  More = 1 << Bits,
  /** In bytes. */
  Longest = 8,
  MostShifted = 0x7fffffff,
}

export class VarintWriter {
  private buffer = Buffer.allocUnsafe(256);
  private length = 0;
  private previous = 0;

  get bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  add(value: number): void {
    this.makeRoom(1);
    this.length = write(this.buffer, this.length, value);
  }

  addAll(values: Column): void {
    this.makeRoom(values.length);
    const { buffer } = this;
    let at = this.length;
    for (let i = 0; i < values.length; i++) at = write(buffer, at, values[i]);
    this.length = at;
  }

  addDifference(value: number): void {
    const difference = value - this.previous;
    this.previous = value;
    this.add(difference < 0 ? -2 * difference - 1 : 2 * difference);
  }

  private makeRoom(values: number): void {
    const needed = this.length + values * Varint.Longest;
    if (needed <= this.buffer.length) return;
    const { bytes } = this;
    bytes.copy((this.buffer = Buffer.allocUnsafe(2 * needed)));
  }
}

/** Returns where the number ends. */
function write(buffer: Uint8Array, at: number, value: number): number {
  // Shifts would cut a larger number to 32 bits.
  for (; value > Varint.MostShifted; value = Math.floor(value / Varint.More)) buffer[at++] = value | Varint.More;
  for (; value >= Varint.More; value >>= Varint.Bits) buffer[at++] = value | Varint.More;
  buffer[at] = value;
  return at + 1;
}

export class VarintReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  read<Some extends Column>(column: Some): Some {
    for (let i = 0; i < column.length; i++) column[i] = this.next();
    return column;
  }

  readDifferences<Some extends Column>(column: Some): Some {
    for (let i = 0, value = 0; i < column.length; i++) {
      const stored = this.next();
      column[i] = value += stored & 1 ? -(stored + 1) / 2 : stored / 2;
    }
    return column;
  }

  private next(): number {
    for (
      let value = 0, weight = 1;
      this.at < this.bytes.length && weight < Varint.More ** Varint.Longest;
      weight *= Varint.More
    ) {
      const byte = this.bytes[this.at++];
      value += (byte & (Varint.More - 1)) * weight;
      if (byte < Varint.More) return value;
    }
    throw new RangeError('A number is cut off, or too long');
  }
}
