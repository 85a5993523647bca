// The period that --compare sets beside the one asked for.
import { timesOf } from '../tally/input.js';
import type { Period, Tally } from '../tally/tally.js';

export interface CompareOptions {
  /** Gives each row a `previous`: its counts in the period of the same length before `since`. */
  compare?: boolean;
}

/** The time of the first request that a scan met, in its period or before it. */
export function firstRequestOf({ files }: Pick<Tally, 'files'>): number {
  return files.reduce((first, { earliest, from }) => Math.min(first, earliest ?? from), Infinity);
}

/** A period without an end lasts up to the tally's last request. */
export function previousPeriod({ since, until }: Period, { files }: Pick<Tally, 'files'>): Period {
  const end = until < Infinity ? until : Math.max(since, timesOf(files).until + 1);
  return { since: Math.max(0, since - (end - since)), until: since };
}
