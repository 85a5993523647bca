// One log's keys, by line and by time, and the marks on the lines that do not count.
import { countWhile, sumBy } from '../../base/collections.js';
import { timesOf, type Times } from '../../tally/input.js';
import { Key, unpackKeys, type KeyBlock, type Keys } from './keys.js';

export const enum Mark {
  None,
  /** Another line counts for its request. */
  Repeated,
  /** An earlier run read this very line, so it counts nowhere now. */
  AlreadyRead,
}

export interface LogSource {
  name: string;
  /** What earlier runs read. */
  settled: readonly KeyBlock[];
  fresh: readonly KeyBlock[];
  /** Its last line has no line feed, so it may be the start of a longer one. */
  unfinished?: boolean;
  /** Of two logs with the same request, the one that is greater in the first of these numbers keeps it. */
  precedence?: number[];
}

export type RequestVisitor = (line: number, key: number, time: number, site: number) => void;

/** A decision about a log is made from this many of its blocks, spread evenly. */
const SAMPLED_BLOCKS = 4;
/** About how many lines are compared at once. */
const SLICE_LINES = 1 << 18;
const MOST_UNPACKED = 64;
const unpacked = new Map<KeyBlock, Keys>();

export class LogKeys implements Times {
  readonly blocks: readonly KeyBlock[];
  readonly from: number;
  readonly until: number;
  /** Lines are numbered from 0, and the settled ones come first. */
  readonly lines: number;
  readonly settledLines: number;
  /** A Mark for each line. Null while none is marked. */
  marks: Uint8Array | null = null;
  private readonly starts: number[] = [];
  private current: { start: number; end: number; columns?: Keys } = { start: 0, end: 0 };

  constructor(readonly source: LogSource) {
    this.blocks = [...source.settled, ...source.fresh];
    ({ from: this.from, until: this.until } = timesOf(this.blocks));
    this.lines = this.blocks.reduce((start, { lines }) => (this.starts.push(start), start + lines), 0);
    this.settledLines = sumBy(source.settled, ({ lines }) => lines);
  }

  keyAt(line: number): number {
    return this.seek(line).keys[line - this.current.start];
  }

  timeAt(line: number): number {
    return this.seek(line).times[line - this.current.start];
  }

  siteAt(line: number): number {
    return this.seek(line).sites[line - this.current.start];
  }

  isUnfinished(line: number): boolean {
    return this.source.unfinished === true && line === this.lines - 1;
  }

  isMarked(line: number): boolean {
    return Boolean(this.marks?.[line]);
  }

  mark(line: number, mark: Mark): void {
    this.marks ??= new Uint8Array(this.lines);
    this.marks[line] = Math.max(this.marks[line], mark);
  }

  /** The numbers of the blocks that hold any of a period. */
  blocksDuring(period: Times): number[] {
    return [...this.blocks.keys()].filter((block) => overlap(this.blocks[block], period));
  }

  /** A time from which on there are about so many lines before a period, or all that there are. */
  timeBefore(period: Times, lines: number): number {
    let { from } = period;
    for (let block = (this.blocksDuring(period).at(0) ?? 0) - 1; block >= 0 && lines > 0; block--) {
      from = Math.min(from, this.blocks[block].from);
      lines -= this.blocks[block].lines;
    }
    return from;
  }

  sampleDuring(period: Times): number[] {
    const blocks = this.blocksDuring(period);
    const count = Math.min(SAMPLED_BLOCKS, blocks.length);
    return Array.from({ length: count }, (_, index) => blocks[Math.floor(((index + 0.5) * blocks.length) / count)]);
  }

  linesOf(block: number): [start: number, end: number] {
    return [this.starts[block], this.starts[block] + this.blocks[block].lines];
  }

  /** Visits the requests of a period, in the order of their lines. */
  eachRequest(period: Times, visit: RequestVisitor, blocks = this.blocksDuring(period)): void {
    const { from, until } = period;
    for (const block of blocks) {
      const { keys, times, sites } = unpack(this.blocks[block]);
      const start = this.starts[block];
      for (let at = 0; at < keys.length; at++) {
        if (keys[at] < Key.NoRequest && times[at] >= from && times[at] <= until)
          visit(start + at, keys[at], times[at], sites[at]);
      }
    }
  }

  /** Lets go of the unpacked block that was last read by line. */
  rest(): void {
    this.current = { start: 0, end: 0 };
  }

  private seek(line: number): Keys {
    const { start, end, columns } = this.current;
    if (columns && line >= start && line < end) return columns;
    const block = countWhile(this.starts.length, (index) => this.starts[index] <= line) - 1;
    const found = unpack(this.blocks[block]);
    this.current = { start: this.starts[block], end: this.starts[block] + found.keys.length, columns: found };
    return found;
  }
}

function unpack(block: KeyBlock): Keys {
  const keys = unpacked.get(block) ?? unpackKeys(block);
  if (unpacked.size === MOST_UNPACKED && !unpacked.has(block)) unpacked.clear();
  unpacked.set(block, keys);
  return keys;
}

export function forgetUnpacked(): void {
  unpacked.clear();
}

/** Cuts a period into slices, in order, so that the requests of one slice are few enough to be indexed. */
export function slicesOf(period: Times, ...logs: LogKeys[]): Times[] {
  const blocks = logs.flatMap((log) => log.blocksDuring(period).map((block) => log.blocks[block]));
  const slices: Times[] = [];
  let { from } = period;
  let lines = 0;
  for (const block of blocks.sort((a, b) => a.until - b.until)) {
    lines += block.lines;
    if (lines < SLICE_LINES || block.until < from || block.until >= period.until) continue;
    slices.push({ from, until: block.until });
    [from, lines] = [block.until + 1, 0];
  }
  return [...slices, { from, until: period.until }];
}

export function overlap(a: Times, b: Times, slack = 0): boolean {
  return a.from <= b.until + slack && b.from <= a.until + slack;
}

export function commonTo(a: Times, b: Times): Times {
  return { from: Math.max(a.from, b.from), until: Math.min(a.until, b.until) };
}

export function widened({ from, until }: Times, seconds: number): Times {
  return { from: from - seconds, until: until + seconds };
}

/** A line without a host may be of any site. */
export function maySitesAgree(a: number, b: number): boolean {
  return a === b || a === 0 || b === 0;
}
