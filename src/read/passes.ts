// The first pass assumes that no request was logged twice. If any was, the files are read again without the repeats.
import { HOUR } from '../base/time.js';
import { timesOf } from '../tally/input.js';
import { Counter, type Job, type TaskResult, type ThreadResult } from './job.js';
import { runThreads } from './pool.js';
import { looksDoubled } from './repeats/doubled.js';
import type { KnownRepeats } from './repeats/filter.js';
import { findOverlaps, type EarlierRuns, type Overlaps } from './repeats/plan.js';
import { findContested } from './repeats/request-ids.js';
import { closeSpills, readable } from './repeats/spill.js';

export interface Passes {
  results: ThreadResult[];
  overlaps: Overlaps;
  /** By file: why the first pass could not read all of it. */
  faults: Map<number, string>;
}

/** A platform may deliver a request again with a time that differs this much. */
const ID_SLACK_SECONDS = HOUR;
/** A sample of a file up to this size could be too small to show that its lines are doubled. */
const SMALL_FILE = 4 << 20;
/** A sample takes about so many bytes of a file, or this share of it if that is less. */
const SAMPLED = { bytes: 2 << 20, share: 1 / 32 };

export async function readWithoutRepeats(
  job: Job,
  threadsFor: (pass: Job) => number,
  earlier?: EarlierRuns,
): Promise<Passes> {
  const { files, tasks } = job;
  const only = (pass: Job, keep: (file: number) => boolean): Job => {
    return { ...pass, queue: pass.queue.filter((task) => keep(tasks[task].file)) };
  };
  const read = async (pass: Job, threads = threadsFor(pass)): Promise<ThreadResult[]> => {
    Atomics.store(job.counters, Counter.BytesRead, 0n);
    return pass.queue.length > 0 ? runThreads(pass, threads) : [];
  };

  const size = tasks.length > 0 ? (files[tasks[0].file].size ?? 0) : 0;
  const sampledShare = Math.min(SAMPLED.share, SAMPLED.bytes / size);
  const collecting = (collects: KnownRepeats['collects']): Job => ({
    ...job,
    repeats: { ...job.repeats, collects, sampledShare, keepsKeys: earlier !== undefined },
  });
  const isPipe = (file: number): boolean => files[file].size === null;
  const isStored = (file: number): boolean => !isPipe(file);

  // Pipes cannot be read again, so they are read apart, and by this thread, which has standard input.
  const piped = await read(only(collecting('keys'), isPipe), 1);
  const isOneLargeFile = !earlier && size > SMALL_FILE && tasks.every(({ file }) => file === tasks[0].file);
  let pass = only(collecting(isOneLargeFile ? 'sample' : 'keys'), isStored);
  let stored = await read(pass);
  if (looksDoubled(tasksOf(stored).flatMap(({ sample }) => sample))) {
    // Lets go of one pass's requests before the next collects its own.
    stored.length = 0;
    stored = await read(only(collecting('keys'), isStored));
  }

  const first = tasksOf([...piped, ...stored]);
  const faults = new Map(
    first.toReversed().flatMap(({ task, problem }) => (problem ? [[tasks[task].file, problem]] : [])),
  );
  const withKeys = first.map((result) => ({ ...result, keys: result.keys.map(readable) }));
  const overlaps = findOverlaps(files, tasks, withKeys, earlier);
  closeSpills(first.flatMap(({ keys }) => keys));
  pass = { ...pass, repeats: { ...job.repeats, marks: overlaps.marks } };
  if (overlaps.marks.size + overlaps.copies.size > 0) {
    pass = only(pass, (file) => !overlaps.copies.has(file));
    stored.length = 0;
    stored = await read(pass);
  }

  const results = [...piped, ...stored];
  const { from, until } = timesOf(tasksOf(results).map(({ counts }) => counts));
  const counted = from <= until ? earlier?.idsDuring(from - ID_SLACK_SECONDS, until + ID_SLACK_SECONDS) : undefined;
  const ids = findContested(
    results.map((result) => result.ids),
    counted ?? [],
  );
  if (!ids) return { results, overlaps, faults };
  stored.length = results.length = 0;
  return { results: [...piped, ...(await read({ ...pass, repeats: { ...pass.repeats, ids } }))], overlaps, faults };
}

function tasksOf(results: readonly ThreadResult[]): TaskResult[] {
  return results.flatMap(({ tasks }) => tasks).sort((a, b) => a.task - b.task);
}
