// What a worker thread does.
import { parentPort, workerData } from 'node:worker_threads';
import type { Job } from './job.js';
import { runThread } from './thread.js';

export async function work(): Promise<void> {
  const { job, thread } = workerData as { job: Job; thread: number };
  const result = await runThread(job, thread);
  parentPort?.postMessage(result, [...buffersIn(result, new Set())]);
}

/** The memory of every typed array in a value, which can move to another thread instead of being copied. */
function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) return value.buffer instanceof ArrayBuffer ? found.add(value.buffer) : found;
  if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}
