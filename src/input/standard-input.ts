// A pipe holds 64 KiB, so reading one takes a system call and a wait for every few hundred lines. A thread of its own
// does that, and leaves the bytes in a ring of shared memory.
import { fstatSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { WORD } from '../base/constants.js';
import { packageFile } from '../package-files.js';
import { CHUNK_SIZE, type Chunks } from './chunks.js';
import type { Ring } from './fill-ring.js';
import { asChunk, takeRoom } from './reuse.js';

const RING_SIZE = 32 * CHUNK_SIZE;

export function readStandardInput(): Chunks {
  return fstatSync(0).isFIFO() ? readPipe() : process.stdin;
}

async function* readPipe(): Chunks {
  const { Worker } = await import('node:worker_threads');
  const bytes = Buffer.from(new SharedArrayBuffer(RING_SIZE));
  const unread = new Int32Array(new SharedArrayBuffer(WORD));
  // It runs no code but ours, so it needs nothing that NODE_OPTIONS loads.
  const worker = new Worker(packageFile('dist/pipe.cjs'), {
    workerData: { bytes, unread } satisfies Ring,
    execArgv: [],
    env: {},
  });
  let fault = null as Error | null;
  let hasEnded = false as boolean;
  let wake = (): void => {};
  worker.on('message', () => wake());
  worker.on('error', (error) => (fault = error));
  worker.on('exit', () => {
    hasEnded = true;
    wake();
  });
  try {
    for (let at = 0, length; (length = Atomics.load(unread, 0)) > 0 || !hasEnded;) {
      if (length === 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const room = takeRoom();
      length = bytes.copy(room, 0, at, at + length);
      at = (at + length) % RING_SIZE;
      // Waking a thread is slow, so it is left asleep until there is much room.
      if (Atomics.sub(unread, 0, length) - length < RING_SIZE / 2) Atomics.notify(unread, 0);
      yield asChunk(room, length);
      // Lets timers run while the ring is never empty.
      await setImmediate();
    }
  } finally {
    await worker.terminate();
  }
  if (fault) throw fault;
}
