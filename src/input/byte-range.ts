// Reads a part of a plain file as chunks, for text that must be rewritten or searched before the matcher gets it.
import { readSync } from 'node:fs';
import { Char } from '../base/ascii.js';
import { CHUNK_SIZE, type Chunks } from './chunks.js';
import { asChunk, takeRoom } from './reuse.js';

export interface ByteRange {
  start: number;
  end: number;
}

const PEEK = 16 << 10;

/** The bytes of the lines that begin inside the range. */
export function wholeLines(descriptor: number, size: number, { start, end }: ByteRange): ByteRange {
  const first = start === 0 ? 0 : nextLine(descriptor, start, end);
  return { start: first, end: first < end ? nextLine(descriptor, end, size) : first };
}

/** Chunks end with a line where they can, which saves their readers a copy. */
// eslint-disable-next-line @typescript-eslint/require-await -- its callers also take real streams
export async function* chunksOf(descriptor: number, { start, end }: ByteRange): Chunks {
  for (let at = start; at < end;) {
    const room = takeRoom();
    const bytes = room.subarray(0, readSync(descriptor, room, 0, Math.min(CHUNK_SIZE, end - at), at));
    const length = bytes.lastIndexOf(Char.LineFeed) + 1 || bytes.length;
    if (length === 0) return;
    yield asChunk(room, length);
    at += length;
  }
}

export function readAt(descriptor: number, offset: number, length: number): Buffer {
  const room = Buffer.allocUnsafe(length);
  return room.subarray(0, readSync(descriptor, room, 0, length, offset));
}

/** The first start of a line from `offset` on, or `limit`. */
function nextLine(descriptor: number, offset: number, limit: number): number {
  for (let at = offset - 1; at < limit; at += PEEK) {
    const feed = readAt(descriptor, at, Math.min(PEEK, limit - at)).indexOf(Char.LineFeed);
    if (feed >= 0) return at + feed + 1;
  }
  return limit;
}
