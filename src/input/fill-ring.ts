// What the thread that reads standard input does: see standard-input.ts.
import { Socket, type SocketConstructorOpts } from 'node:net';
import { parentPort } from 'node:worker_threads';

export interface Ring {
  bytes: Uint8Array;
  /** One number: how many of the bytes have been written, and not yet taken. */
  unread: Int32Array;
}

const MOST_AT_ONCE = 64 << 10;

export function fillRing({ bytes, unread }: Ring): void {
  let at = 0;
  function waitForRoom(): Uint8Array {
    for (let held; (held = Atomics.load(unread, 0)) + MOST_AT_ONCE > bytes.length;) Atomics.wait(unread, 0, held);
    return bytes.subarray(at, at + MOST_AT_ONCE);
  }
  function announce(length: number): void {
    at = (at + length) % bytes.length;
    if (Atomics.add(unread, 0, length) === 0) parentPort?.postMessage(null);
  }
  const onread = { buffer: waitForRoom, callback: announce };
  new Socket({ fd: 0, readable: true, writable: false, onread } as SocketConstructorOpts).resume();
}
