// A server that is told twice to write one log writes each line twice: at once, or a buffer later. The mistake begins and
// ends with a reload, so it may cover a whole log or only a stretch of it.
import { addTo } from '../../base/collections.js';
import { largest, least } from '../../tally/columns.js';
import type { Times } from '../../tally/input.js';
import { Key, sampleKeys } from './keys.js';
import { commonTo, Mark, slicesOf, widened, type LogKeys } from './log-keys.js';

const FEWEST_DIFFERENT = 20;
const NEARLY_ALL = 0.9;
/** Different requests. One client may ask for everything twice, so a stretch must hold both crawlers' and browsers'. */
const STRETCH = { requests: 100, crawlers: 5, browsers: 20 };
const SAMPLED_STRETCH = { requests: 6, crawlers: 0, browsers: 0 };
/** A line that is not doubled costs as much as nine others of its kind earn, and a few in a row end a stretch. */
const CREDIT = { single: -9, most: 50 };
/** Around a reload, the old and the new workers both write. */
const RELOAD_SECONDS = 60;
/** A stretch may have begun among the lines that earlier runs read. */
const EARLIER_LINES = 1000;
/** Two lines that are further apart in time than this may be taken for equal. Doubles are exact up to 2 ** 53. */
const TIME_RANGE = 2 ** 25;

/** Whether a sample of keys, in the order of their lines, gives reason to look at all lines. */
export function looksDoubled(sample: readonly number[]): boolean {
  return new Set(sample).size < sample.length * 0.6 || findStretches(sample, SAMPLED_STRETCH).length > 0;
}

/** Marks every second one of equal lines, wherever the log is doubled during a period. */
export function markDoubles(log: LogKeys, period: Times): void {
  const slices = slicesOf({ ...period, from: log.timeBefore(period, EARLIER_LINES) }, log);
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
    const own = Uint32Array.from(stretch, (identity) => times.get(identity)!);
    return widened({ from: least(own, 0, own.length), until: largest(own, 0, own.length) }, RELOAD_SECONDS);
  });
}

/** The doubled lines of each stretch in which nearly all of both kinds are. A key serves as an identity without a time. */
function findStretches(identities: readonly number[], fewest: typeof STRETCH): number[][] {
  const isEven = new Map<number, boolean>();
  for (const identity of identities) isEven.set(identity, isEven.get(identity) === false);
  const stretches: number[][] = [];
  let stretch: number[] = [];
  /** The browsers' and the crawlers'. */
  const credits = [0, 0];
  const endStretch = (): void => {
    if (stretch.length >= fewest.requests && holdsEnough(stretch, fewest)) stretches.push(stretch);
    if (stretch.length > 0) stretch = [];
    credits.fill(0);
  };
  isEven.forEach((even, identity) => {
    const kind = Number(isCrawlers(identity));
    credits[kind] = Math.min(credits[kind] + (even ? 1 : CREDIT.single), CREDIT.most);
    if (even) stretch.push(identity);
    else if (credits[kind] < 0) endStretch();
  });
  endStretch();
  return stretches;
}

function holdsEnough(stretch: readonly number[], fewest: typeof STRETCH): boolean {
  const requests = [...new Set(stretch.map((identity) => keyIn(identity) & ~Key.Text))];
  const crawlers = requests.filter(isCrawlers).length;
  return (
    requests.length >= fewest.requests && crawlers >= fewest.crawlers && requests.length - crawlers >= fewest.browsers
  );
}

const keyIn = (identity: number): number => identity % Key.NoRequest;
const isCrawlers = (identity: number): boolean => (keyIn(identity) & Key.Crawler) !== 0;

function identityOf(key: number, time: number): number {
  return (time % TIME_RANGE) * Key.NoRequest + key;
}
