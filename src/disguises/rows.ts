// Browsers' requests other than loaded assets, as rows of numbers. They live only until the findings are made.

/** The 32-bit words of a row. */
export const enum Word {
  /** The client: a /64 in both words, or zero and an IPv4 address. */
  ClientHigh,
  ClientLow,
  Time,
  Shape,
  Bytes,
  Duration,
  Size = 9,
}

/** The 16-bit halves of a row's last three words. */
export const enum Half {
  /** A hash of the URL. */
  Url = 12,
  Status,
  Agent,
  Site,
  /** The disallowing rule's number, or 0. */
  Rule,
  Flags,
}

export const enum RowFlag {
  /** A GET or HEAD for something that a browser would show, and so load assets for. */
  Page = 1,
  Referrer = 2,
  /** The referrer has a path. Browsers send the path only to the same site, so this is how people move within one. */
  DeepReferrer = 4,
  /** The URL has a tracking parameter, as a click on an advert or in a newsletter does. */
  Tracked = 8,
  /** A picture that was loaded without a referrer. People who hide their referrers do that, and so do scrapers. */
  BarePicture = 16,
}

/** The flags' bits from here up hold the number of the operator that seems to have sent the visit, or 0. */
export const SENDER_SHIFT = 8;

export const ROWS_PER_BLOCK = 1 << 14;

/** Points at one row after another. */
export class Row {
  words: Uint32Array = new Uint32Array(0);
  private halves: Uint16Array = new Uint16Array(0);
  at = 0;
  /** Counts the rows of all blocks. */
  index = 0;

  pointAt(block: Uint32Array, at: number): void {
    if (block !== this.words) this.halves = new Uint16Array((this.words = block).buffer);
    this.at = at;
  }

  word(word: Word): number {
    return this.words[this.at + word];
  }

  half(half: Half): number {
    return this.halves[this.at * 2 + half];
  }

  setWord(word: Word, value: number): void {
    this.words[this.at + word] = value;
  }

  setHalf(half: Half, value: number): void {
    this.halves[this.at * 2 + half] = value;
  }

  has(flag: RowFlag): boolean {
    return (this.half(Half.Flags) & flag) !== 0;
  }

  /** A page that was asked for with no sign of where the client came from. */
  get isColdPage(): boolean {
    return this.has(RowFlag.Page) && !this.has(RowFlag.Referrer | RowFlag.Tracked);
  }

  get clientHash(): number {
    return hashClient(this.word(Word.ClientHigh), this.word(Word.ClientLow));
  }

  get networkHash(): number {
    return hashNetwork(this.word(Word.ClientHigh), this.word(Word.ClientLow));
  }
}

export function forEachRow(blocks: readonly Uint32Array[], visit: (row: Row) => void): void {
  const row = new Row();
  for (const block of blocks) {
    row.pointAt(block, 0);
    for (; row.at < block.length; row.at += Word.Size, row.index++) visit(row);
  }
}

/** Moves the rows that pass a test to the front, and returns the blocks that they fill. */
export function keepRows(blocks: readonly Uint32Array[], test: (row: Row) => boolean): Uint32Array[] {
  let block = 0;
  let end = 0;
  forEachRow(blocks, (row) => {
    if (!test(row)) return;
    while (end === blocks[block].length) [block, end] = [block + 1, 0];
    for (let word = 0; word < (Word.Size as number); word++) blocks[block][end++] = row.words[row.at + word];
  });
  return blocks.length === 0 ? [] : [...blocks.slice(0, block), blocks[block].subarray(0, end)];
}

/** The low word of a client's /24 or /48. */
export function networkLow(high: number, low: number): number {
  return (high === 0 ? low & ~0xff : low & ~0xffff) >>> 0;
}

export function hashWords(high: number, low: number): number {
  let hash = Math.imul(low ^ (low >>> 16), 0x85ebca6b) ^ Math.imul(high, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

export function hashNetwork(high: number, low: number): number {
  return hashWords(high, (low & (high === 0 ? ~0xff : ~0xffff)) | 1);
}

/** The bits that choose a cache line in the filter of alibis. A client shares them with its network, so one fetch gets both. */
const CACHE_LINE_BITS = 0xffff0;

export function hashClient(high: number, low: number): number {
  return (hashWords(high, low) & ~CACHE_LINE_BITS) | (hashNetwork(high, low) & CACHE_LINE_BITS);
}

/** As `parseAddress` gives it: the client's first address. */
export function addressOfClient(high: number, low: number): bigint {
  return high === 0 ? (0xffffn << 32n) | BigInt(low) : ((BigInt(high) << 32n) | BigInt(low)) << 64n;
}
