// Reads a pipe into memory that is used again, which `process.stdin` cannot do.
import { fstatSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import type { Chunks } from './chunks.js';
import { asChunk, takeRoom } from './reuse.js';

const STANDARD_INPUT = 0;
const MOST_WAITING = 4;

export function readStandardInput(): Chunks {
  return fstatSync(STANDARD_INPUT).isFIFO() ? readPipe() : process.stdin;
}

async function* readPipe(): Chunks {
  const waiting: Buffer[] = [];
  let wake = (): void => {};
  function callback(length: number, room: Buffer): boolean {
    wake();
    return waiting.push(asChunk(room, length)) < MOST_WAITING;
  }
  const options = { fd: STANDARD_INPUT, readable: true, writable: false, onread: { buffer: takeRoom, callback } };
  const pipe = new Socket(options as SocketConstructorOpts);
  pipe.on('error', () => undefined).on('close', () => wake());
  try {
    for (;;) {
      for (let chunk; (chunk = waiting.shift());) yield chunk;
      if (pipe.errored) throw pipe.errored;
      if (pipe.destroyed) return;
      pipe.resume();
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    pipe.destroy();
  }
}
