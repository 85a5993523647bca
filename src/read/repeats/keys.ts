// What is kept of each line, so that it is known again in another file, on another night or in another part.
// A line takes one word, which begins with 4 bits of Code:
//
//   [ seconds since the last request ][ hash of user-agent and URL: 19 ][ is a crawler's: 1 ][ hash of the line: 8 ]
//   [ NoRequest                      ][ hash of the line: 28                                                       ]
//
// A greater step in time and a change of site take more words. States and parts store these words as they are.
import { sumBy } from '../../base/collections.js';
import { joinColumns, withRoom } from '../../tally/columns.js';
import type { Times } from '../../tally/input.js';

/** Lines that follow one another, without the blank ones and headers. */
export interface KeyBlock extends Times {
  lines: number;
  /** A stored block may load them only when asked. */
  readonly words: Uint32Array;
}

/** A block's words as columns. */
export interface Keys {
  /** Below Key.NoRequest, `key >>> Key.RequestShift` is the same for one request in any log format. */
  keys: Int32Array;
  times: Uint32Array;
  /** A hash of the host, or 0 if the line has none. */
  sites: Int32Array;
}

const enum Code {
  /** The codes below NoRequest are steps in time, and this one is a step of 0. */
  SameSecond = 4,
  NoRequest = 11,
  /** Only the 8 bits of the line's hash are known: format 1 stored no time and no request. */
  TextOnly,
  /** A line that was counted before it had an end. */
  Unknown,
  /** The next word is the time. */
  Time,
  /** The rest of the word is the site of the requests that follow. */
  Site,
  Shift = 28,
  Rest = (1 << Shift) - 1,
}

export const Key = {
  Text: 0xff,
  Crawler: 0x100,
  RequestShift: 8,
  /** The number of different values of `key >>> RequestShift`. */
  Requests: 1 << 20,
  NoRequest: 1 << 28,
  TextOnly: 2 << 28,
  Unknown: 3 << 28,
} as const;

const STEPS: number = Code.NoRequest;
const BLOCK_LINES = 4096;
const MOST_WORDS_A_LINE = 4;
/** A sample takes more than one line in `every` only to reach about so many lines. */
const SAMPLE = { every: 32, lines: 256 };

export function keyOf(lineHash: number, requestHash: number, isCrawler: number): number {
  return ((requestHash >>> 13) << 9) | (isCrawler * Key.Crawler) | (lineHash >>> 24);
}

export class KeyWriter {
  private words = new Uint32Array(BLOCK_LINES * MOST_WORDS_A_LINE);
  private length = 0;
  private blocks: (Times & { lines: number; start: number; end: number })[] = [];
  private start = 0;
  private lines = 0;
  private from = Infinity;
  private until = -Infinity;
  private time = 0;
  private site = 0;

  addRequest(lineHash: number, requestHash: number, isCrawler: number, time: number, site: number): void {
    const { words } = this;
    if (site !== this.site) words[this.length++] = (Code.Site << Code.Shift) | (site & Code.Rest);
    let step = time - this.time + Code.SameSecond;
    if (step < 0 || step >= STEPS) {
      words[this.length++] = Code.Time << Code.Shift;
      words[this.length++] = time;
      step = Code.SameSecond;
    }
    this.time = time;
    this.site = site;
    if (time < this.from) this.from = time;
    if (time > this.until) this.until = time;
    this.addLine((step << Code.Shift) | keyOf(lineHash, requestHash, isCrawler));
  }

  addOther(lineHash: number): void {
    this.addLine((Code.NoRequest << Code.Shift) | ((lineHash << 8) & Code.Rest) | (lineHash >>> 24));
  }

  /** The blocks since the last call. */
  take(): KeyBlock[] {
    if (this.lines > 0) this.endBlock();
    const all = this.words.slice(0, this.length);
    this.length = this.start = 0;
    return this.blocks.splice(0).map(({ start, end, ...block }) => ({ ...block, words: all.subarray(start, end) }));
  }

  private addLine(word: number): void {
    this.words[this.length++] = word;
    if (++this.lines === BLOCK_LINES) this.endBlock();
  }

  private endBlock(): void {
    const { from, until, lines, start, length } = this;
    this.blocks.push({ from, until, lines, start, end: length });
    this.words = withRoom(this.words, length + BLOCK_LINES * MOST_WORDS_A_LINE);
    this.start = length;
    this.lines = this.time = this.site = 0;
    this.from = Infinity;
    this.until = -Infinity;
  }
}

export function unpackKeys({ lines, words }: KeyBlock): Keys {
  const [keys, times, sites] = [new Int32Array(lines), new Uint32Array(lines), new Int32Array(lines)];
  for (let at = 0, line = 0, time = 0, site = 0; at < words.length && line < lines; at++) {
    const code: Code = words[at] >>> Code.Shift;
    const rest = words[at] & Code.Rest;
    if (code < Code.NoRequest) {
      times[line] = time += code - Code.SameSecond;
      sites[line] = site;
      keys[line++] = rest;
    } else if (code === Code.Time) time = words[++at];
    else if (code === Code.Site) site = rest;
    else keys[line++] = ((code - Code.NoRequest + 1) << Code.Shift) | rest;
  }
  return { keys, times, sites };
}

/** The keys of some requests, in order. They are chosen by the line's hash, so equal lines are sampled together. */
export function sampleKeys(blocks: readonly KeyBlock[]): number[] {
  const every = Math.min(SAMPLE.every, sumBy(blocks, ({ lines }) => lines) / SAMPLE.lines);
  const sample: number[] = [];
  for (const { words } of blocks) addToSample(words, (Key.Text + 1) / every, sample);
  return sample;
}

function addToSample(words: Uint32Array, belowHash: number, sample: number[]): void {
  const { Text } = Key;
  for (let at = 0; at < words.length; at++) {
    const code: Code = words[at] >>> Code.Shift;
    if (code === Code.Time) at++;
    else if ((words[at] & Text) < belowHash && code < Code.NoRequest) sample.push(words[at] & Code.Rest);
  }
}

/** Format 1 stored the upper 16 bits of each line's hash, or 0 for a line without an end. */
export function storedWords(buffer: ArrayBufferLike, lines: number): Uint32Array {
  if (buffer.byteLength !== lines * Uint16Array.BYTES_PER_ELEMENT) return new Uint32Array(buffer);
  return Uint32Array.from(new Uint16Array(buffer), (hash) =>
    hash === 0 ? Code.Unknown << Code.Shift : (Code.TextOnly << Code.Shift) | (hash >>> 8),
  );
}

export function withoutLastLine(block: KeyBlock): KeyBlock {
  return { ...block, lines: block.lines - 1, words: block.words.subarray(0, -1) };
}

export function withUnknownLine(block: KeyBlock): KeyBlock {
  const words = joinColumns(Uint32Array, [block.words, Uint32Array.of(Code.Unknown << Code.Shift)]);
  return { ...block, lines: block.lines + 1, words };
}
