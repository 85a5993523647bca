// Lists of hosts, names, addresses and URLs. There may be millions, and as strings in a Map they would take several times
// the memory, keep the garbage collector busy, and be copied one by one between threads.
import { decodeUtf8, encodeUtf8 } from '../base/utf8.js';
import { withRoom } from './columns.js';

/** Plain data. Text `n` is the UTF-8 in `bytes` from `starts[n]` up to `starts[n + 1]`. */
export interface PackedTexts {
  length: number;
  starts: Uint32Array;
  bytes: Uint8Array;
}

/** Texts by number, as they may be shown. */
export interface TextList {
  at(number: number): string;
  /** The same texts as they are kept. These are for comparing and matching, and must not be shown. */
  readonly unmasked: Texts;
}

const REMEMBERED = 1 << 14;
export const NOT_HELD = -1;
const FIRST_SLOTS = 16;
const FIRST_NON_ASCII = 0x80;
const NON_ASCII = /[^\0-\x7f]/;
/** The hash has a random seed, so that a client cannot send texts that all collide. No result depends on the seed. */
const SEED = (Math.random() * 2 ** 32) | 0;
const MIXER = 0x9e3779b1;
const WORD = 4;
const UPPER_CASE = { first: 0x41, last: 0x5a, toLower: 0x20 };

/** A slot of the hash table, in 32-bit words. */
const enum Slot {
  /** A text's number plus one, or 0 in a free slot. */
  Text,
  Hash,
  Size,
}

export class Texts implements PackedTexts, TextList {
  readonly unmasked: Texts = this;
  length: number;
  starts: Uint32Array;
  bytes: Uint8Array;
  /** The strings last made, by the low bits of their numbers: most callers ask for the same few again and again. */
  private readonly recent: string[] = [];
  private readonly recentNumbers: number[] = [];

  constructor({ length, starts, bytes }: PackedTexts) {
    this.length = length;
    this.starts = starts;
    this.bytes = bytes;
  }

  /** A text may come many times. */
  static of(texts: readonly string[]): Texts {
    const starts = new Uint32Array(texts.length + 1);
    texts.forEach(
      (text, number) => (starts[number + 1] = starts[number] + (NON_ASCII.test(text) ? encodeUtf8(text) : text).length),
    );
    return new Texts({ length: texts.length, starts, bytes: encodeUtf8(texts.join('')) });
  }

  at(number: number): string {
    const { recent, recentNumbers } = this;
    const place = number % REMEMBERED;
    if (recentNumbers[place] === number) return recent[place];
    while (recent.length <= place) recentNumbers[recent.push('') - 1] = -1;
    recentNumbers[place] = number;
    return (recent[place] = decodeUtf8(this.bytes, this.starts[number], this.starts[number + 1]));
  }

  pack(): PackedTexts {
    return { length: this.length, starts: this.starts, bytes: this.bytes };
  }
}

/** Numbers texts from 0, in the order in which they come. */
export class TextTable extends Texts {
  /** Open addressing, at most half full. */
  private slots = new Int32Array(FIRST_SLOTS * Slot.Size);
  /** Views for reading a word at a time: of its own bytes, and of the bytes that it was last given. */
  private words = viewOf(this.bytes);
  private source = { bytes: this.bytes, words: this.words };
  private readonly ignoresCase: boolean;

  /** With `ignoresCase`, it keeps ASCII letters in lower case. */
  constructor({ ignoresCase = false } = {}) {
    super({ length: 0, starts: new Uint32Array(FIRST_SLOTS), bytes: new Uint8Array(0) });
    this.ignoresCase = ignoresCase;
  }

  numberOf(text: string): number {
    const start = this.makeRoom(text.length);
    const { bytes } = this;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= FIRST_NON_ASCII) return this.numberOfBytes(encodeUtf8(text));
      bytes[start + i] = code;
    }
    return this.findOrAdd(start + text.length);
  }

  /** Its own number for a text of another list. No string is made. */
  adopt({ starts, bytes }: PackedTexts, number: number): number {
    return this.numberOfBytes(bytes, starts[number], starts[number + 1]);
  }

  numberOfBytes(bytes: Uint8Array, start = 0, end = bytes.length): number {
    let at = this.makeRoom(end - start);
    if (bytes !== this.source.bytes) this.source = { bytes, words: viewOf(bytes) };
    const { words, source } = this;
    for (; start + WORD <= end; start += WORD, at += WORD) words.setInt32(at, source.words.getInt32(start, true), true);
    while (start < end) this.bytes[at++] = bytes[start++];
    return this.findOrAdd(at);
  }

  /** Makes room for the texts of a list in one step. */
  expect({ length, starts }: PackedTexts): void {
    this.makeRoom(starts[length]);
    while ((this.length + length) * 2 * Slot.Size >= this.slots.length) this.grow();
  }

  /** The bytes that all its texts take. */
  get size(): number {
    return this.starts[this.length];
  }

  /** While this is set, a text that the table does not hold is not added, and gets the number NOT_HELD. */
  isClosed = false;

  /** Returns where the next text goes. */
  private makeRoom(length: number): number {
    const start = this.starts[this.length];
    if (start + length > this.bytes.length) this.words = viewOf((this.bytes = withRoom(this.bytes, start + length)));
    return start;
  }

  /** The text lies where the next one goes, up to `end`. It stays there if it is new. */
  private findOrAdd(end: number): number {
    const { starts, slots } = this;
    const start = starts[this.length];
    if (this.ignoresCase) toLowerCase(this.bytes, start, end);
    const hash = this.hashOf(start, end);
    let slot = Math.imul(hash, Slot.Size) & (slots.length - 1);
    for (; slots[slot + Slot.Text] !== 0; slot = (slot + Slot.Size) & (slots.length - 1)) {
      const number = slots[slot + Slot.Text] - 1;
      if (slots[slot + Slot.Hash] === hash && this.holds(number, start, end)) return number;
    }
    if (this.isClosed) return NOT_HELD;
    slots[slot + Slot.Text] = ++this.length;
    slots[slot + Slot.Hash] = hash;
    starts[this.length] = end;
    if (this.length * 2 * Slot.Size === slots.length) this.grow();
    return this.length - 1;
  }

  private hashOf(at: number, end: number): number {
    const { words, bytes } = this;
    let hash = SEED ^ (end - at);
    for (; at + WORD <= end; at += WORD) hash = mix(hash, words.getInt32(at, true));
    let rest = 0;
    while (at < end) rest = (rest << 8) | bytes[at++];
    return mix(mix(hash, rest), SEED);
  }

  private holds(number: number, start: number, end: number): boolean {
    const { words, bytes, starts } = this;
    let at = starts[number];
    if (starts[number + 1] - at !== end - start) return false;
    for (; start + WORD <= end; start += WORD, at += WORD)
      if (words.getInt32(at, true) !== words.getInt32(start, true)) return false;
    while (start < end) if (bytes[at++] !== bytes[start++]) return false;
    return true;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    this.starts = withRoom(this.starts, slots.length / Slot.Size / 2 + 1);
    for (let from = 0; from < old.length; from += Slot.Size) {
      if (old[from + Slot.Text] === 0) continue;
      let slot = Math.imul(old[from + Slot.Hash], Slot.Size) & (slots.length - 1);
      while (slots[slot + Slot.Text] !== 0) slot = (slot + Slot.Size) & (slots.length - 1);
      slots[slot + Slot.Text] = old[from + Slot.Text];
      slots[slot + Slot.Hash] = old[from + Slot.Hash];
    }
  }
}

/** Two rounds: after one, a change in a word's top bit could be undone by the next word, whatever the seed. */
function mix(hash: number, word: number): number {
  hash = Math.imul(hash ^ word, MIXER);
  hash = Math.imul(hash ^ (hash >>> 15), MIXER);
  return hash ^ (hash >>> 13);
}

function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

function toLowerCase(bytes: Uint8Array, at: number, end: number): void {
  for (; at < end; at++)
    if (bytes[at] >= UPPER_CASE.first && bytes[at] <= UPPER_CASE.last) bytes[at] += UPPER_CASE.toLower;
}
