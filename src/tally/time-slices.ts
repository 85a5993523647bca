// The audit sorts a batch at a time, which takes about 25 bytes a request. So a very large batch is cut into slices.
import { HOUR } from '../base/time.js';
import { timesOf } from './input.js';
import { countRequests, splitByTime, type Run } from './runs.js';

const SLICE_REQUESTS = 500_000;
/** A run that lies in two slices is copied. In a log that is in no order, that would take more memory than it saves. */
const MOST_COPIED_SHARE = 0.25;

/** Each slice is of whole hours, and later than the one before. */
export function* inTimeSlices(batches: Iterable<readonly Run[]>, size = SLICE_REQUESTS): Generator<readonly Run[]> {
  for (const batch of batches) {
    const requests = countRequests(batch);
    yield* requests > size ? cut(batch, requests, Math.ceil(requests / size)) : [batch];
  }
}

function cut(batch: readonly Run[], requests: number, count: number): (readonly Run[])[] {
  const { from, until } = timesOf(batch);
  const seconds = Math.ceil((until + 1 - from) / count / HOUR) * HOUR;
  const sliceOf = (time: number): number => Math.floor(time / seconds);
  const isInTwo = (run: Run): boolean => sliceOf(run.from) !== sliceOf(run.until);
  if (countRequests(batch.filter(isInTwo)) > requests * MOST_COPIED_SHARE) return [batch];
  return [...splitByTime(batch, seconds)].sort(([a], [b]) => a - b).map(([, runs]) => runs);
}
