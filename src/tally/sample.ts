// A sample of one crawler's requests, with their paths. A request's rank comes from a hash of its own content, and each
// rank is half as common as the one below. A sample holds every request of at least some rank, so it is the same for
// any order of lines, and samples merge across threads, parts and nights.
import { maxOf } from '../base/collections.js';
import { withRoom } from './columns.js';
import type { Ruling } from './ruling.js';
import { textAt, type Run } from './runs.js';

/** Up to so many requests are all kept. Of more, a sample holds between half as many and as many. */
export const SAMPLE_SIZE = 1500;
export const RANK_COUNT = 33;

export interface Ranked {
  rank: number;
}

export interface SampledRequest extends Ranked {
  /** Normalised, with its query. */
  path: string;
  time: number;
  address: string;
  status: number;
  bytes: number;
  ruling: Ruling;
}

export interface Sample<Request extends Ranked = SampledRequest> {
  leastRank: number;
  requests: Request[];
}

const LONGEST_PATH = 512;

export function rankOf(urlHash: number, time: number, bytes: number): number {
  let hash = Math.imul(time, 0x9e3779b1) ^ urlHash;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) ^ bytes;
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return Math.clz32(Math.imul(hash ^ (hash >>> 16), 0x27d4eb2f));
}

/** The lowest rank that leaves at most `most` requests, given the number of each rank. */
function leastRankFor(counts: Uint32Array, most: number): number {
  let rank = RANK_COUNT;
  for (let kept = 0; rank > 0 && (kept += counts[rank - 1]) <= most;) rank--;
  return rank;
}

/** The sample of at most `most` that one pass over all their requests would have taken. */
export function mergeSamples<Request extends Ranked>(
  samples: readonly Sample<Request>[],
  most = SAMPLE_SIZE,
): Sample<Request> {
  const counts = new Uint32Array(RANK_COUNT);
  for (const { requests } of samples) for (const { rank } of requests) counts[rank]++;
  const leastRank = maxOf(samples, (each) => each.leastRank, leastRankFor(counts, most));
  return { leastRank, requests: samples.flatMap(({ requests }) => requests.filter(({ rank }) => rank >= leastRank)) };
}

/** Samples the requests whose URL was kept. The scan keeps it for all that can be in the sample: see `SampleGate`. */
export function drawSample(runs: readonly Run[]): Sample {
  const counts = new Uint32Array(RANK_COUNT);
  const candidates = runs.map((run) => findCandidates(run, counts));
  const leastRank = leastRankFor(counts, SAMPLE_SIZE);
  const requests = runs.flatMap((run, number) =>
    candidates[number].filter((index) => rankAt(run, index) >= leastRank).map((index) => sampled(run, index)),
  );
  return { leastRank, requests };
}

/** Counts and returns the requests whose rank may still be in the sample, given the counts so far. */
function findCandidates(run: Run, counts: Uint32Array): number[] {
  const { url, urlHash, time, bytes } = run.requests;
  const leastRank = leastRankFor(counts, SAMPLE_SIZE);
  const indexes: number[] = [];
  for (let i = run.start; i < run.end; i++) {
    const rank = url[i] === 0 ? -1 : rankOf(urlHash[i], time[i], bytes[i]);
    if (rank < leastRank) continue;
    counts[rank]++;
    indexes.push(i);
  }
  return indexes;
}

function rankAt({ requests: { urlHash, time, bytes } }: Run, index: number): number {
  return rankOf(urlHash[index], time[index], bytes[index]);
}

function sampled(run: Run, index: number): SampledRequest {
  const { time, status, bytes } = run.requests;
  return {
    rank: rankAt(run, index),
    path: textAt(run, 'url', index).slice(0, LONGEST_PATH),
    time: time[index],
    address: textAt(run, 'address', index),
    status: status[index],
    bytes: bytes[index],
    ruling: run.ruling,
  };
}

/** Series beyond so many come from a flood of made-up names or hosts, and are sampled only once they are BUSY. */
const FIRST_SERIES = 20_000;
const BUSY = 16;

/**
 * Tells during a scan which requests may end up in a sample, so that only their URLs are kept. A sample takes a rank whole
 * or not at all, so once a rank has more requests than a sample holds, no further request of that rank is admitted.
 */
export class SampleGate {
  /** By series: its number of requests until it is sampled, and from then on where its counts begin, which is above BUSY. */
  private places = new Uint32Array(0);
  /** For each series that is sampled, the requests of each rank. */
  private counts = new Uint16Array(0);
  private countsEnd = BUSY + 1;

  /** `series` is any numbering of the scan's series from 0. */
  admits(series: number, rank: number): boolean {
    if (series >= this.places.length) this.places = withRoom(this.places, series + 1);
    if (this.places[series] <= BUSY) {
      if (series >= FIRST_SERIES && ++this.places[series] < BUSY) return false;
      this.places[series] = this.countsEnd;
      this.counts = withRoom(this.counts, (this.countsEnd += RANK_COUNT));
    }
    const at = this.places[series] + rank;
    if (this.counts[at] > SAMPLE_SIZE) return false;
    this.counts[at]++;
    return true;
  }
}
