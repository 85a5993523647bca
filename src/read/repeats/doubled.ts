// A server that is told twice to write one log writes each line twice: at once, or a buffer later. The mistake begins and
// ends with a reload, so it may cover a whole log or only a stretch of it.
import { addTo } from '../../base/collections.js';
import type { Times } from '../../tally/input.js';
import { Key, sampleKeys } from './keys.js';
import { commonTo, Mark, slicesOf, widened, type LogKeys } from './log-keys.js';

const FEWEST_DIFFERENT = 20;
const NEARLY_ALL = 0.9;
/** One client may ask for everything twice, so a stretch must hold both crawlers' and browsers' requests. */
const STRETCH = { requests: 100, ofEachKind: 5 };
const SAMPLED_STRETCH = { requests: 6, ofEachKind: 1 };
/** A line that is not doubled costs a stretch as much as nine others earn, and a few in a row end it. */
const CREDIT = { single: -9, most: 50 };
/** Around a reload, the old and the new workers both write. */
const RELOAD_SECONDS = 60;
/** Two lines that are further apart in time than this may be taken for equal. Doubles are exact up to 2 ** 53. */
const TIME_RANGE = 2 ** 25;

/** Whether a sample of keys, in the order of their lines, gives reason to look at all lines. */
export function looksDoubled(sample: readonly number[]): boolean {
  return new Set(sample).size < sample.length * 0.6 || findStretches(sample, SAMPLED_STRETCH).length > 0;
}

/** Marks every second one of equal lines, wherever the log is doubled during a period. */
export function markDoubles(log: LogKeys, period: Times): void {
  const slices = slicesOf(period, log);
  for (const doubled of isDoubled(log) ? slices : slices.flatMap((slice) => doubledTimes(log, slice))) {
    const single = new Set<number>();
    log.eachRequest(commonTo(doubled, period), (line, key, time) => {
      if (single.delete(identityOf(key, time))) log.mark(line, Mark.Repeated);
      else single.add(identityOf(key, time));
    });
  }
}

function isDoubled(log: LogKeys): boolean {
  let different = 0;
  let doubled = 0;
  for (const block of log.sampleDuring(log)) {
    const counts = new Map<number, number>();
    log.eachRequest(log, (_, key, time) => void counts.set(identityOf(key, time), 0), [block]);
    log.eachRequest(log.blocks[block], (_, key, time) => {
      if (counts.has(identityOf(key, time))) addTo(counts, identityOf(key, time));
    });
    const even = [...counts.values()].filter((count) => count % 2 === 0).length;
    // Nearly every log ends here, at its first block.
    if (even * 2 < counts.size) return false;
    different += counts.size;
    doubled += even;
  }
  return different >= FEWEST_DIFFERENT && doubled >= different * NEARLY_ALL;
}

function doubledTimes(log: LogKeys, slice: Times): Times[] {
  const sample = sampleKeys(log.blocksDuring(slice).map((block) => log.blocks[block]));
  if (findStretches(sample, SAMPLED_STRETCH).length === 0) return [];
  const identities: number[] = [];
  const times = new Map<number, number>();
  log.eachRequest(slice, (_, key, time) => {
    identities.push(identityOf(key, time));
    times.set(identityOf(key, time), time);
  });
  return findStretches(identities, STRETCH).map((stretch) => {
    const sorted = Uint32Array.from(stretch, (identity) => times.get(identity)!).sort();
    return widened({ from: sorted[0], until: sorted[sorted.length - 1] }, RELOAD_SECONDS);
  });
}

/** The doubled lines of each stretch in which nearly all are. A line is given as its key or its identity. */
function findStretches(lines: readonly number[], fewest: typeof STRETCH): number[][] {
  const isEven = new Map<number, boolean>();
  for (const line of lines) isEven.set(line, isEven.get(line) === false);
  const stretches: number[][] = [];
  let credit = -1;
  isEven.forEach((even, line) => {
    if (even && credit < 0) stretches.push([]);
    if (even) stretches[stretches.length - 1].push(line);
    credit = Math.min(Math.max(credit, 0) + (even ? 1 : CREDIT.single), CREDIT.most);
  });
  return stretches.filter((stretch) => {
    if (stretch.length < fewest.requests) return false;
    const keys = new Set(stretch.map((line) => line & (Key.NoRequest - 1) & ~Key.Text));
    const crawlers = [...keys].filter((key) => key & Key.Crawler).length;
    return keys.size >= fewest.requests && Math.min(crawlers, keys.size - crawlers) >= fewest.ofEachKind;
  });
}

function identityOf(key: number, time: number): number {
  return (time % TIME_RANGE) * Key.NoRequest + key;
}
