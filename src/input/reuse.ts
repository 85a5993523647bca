// Lets the last reader of a chunk hand its memory back. New memory for every chunk misses the processor's cache, and
// sets off a full garbage collection every few dozen megabytes.
import { CHUNK_SIZE } from './chunks.js';

/** A shorter chunk is copied, so that a reader that keeps many of them keeps little memory. */
const SHORT = CHUNK_SIZE / 8;

const spare: Buffer[] = [];
/** By the very object that was handed on, so that a part of a chunk frees nothing. */
const rooms = new WeakMap<Buffer, Buffer>();

/** CHUNK_SIZE bytes for one chunk. */
export function takeRoom(): Buffer {
  return spare.pop() ?? Buffer.allocUnsafe(CHUNK_SIZE);
}

/** The first `length` bytes of the room, which the caller gives up. */
export function asChunk(room: Buffer, length: number): Buffer {
  const chunk = room.subarray(0, length);
  if (length >= SHORT) {
    rooms.set(chunk, room);
    return chunk;
  }
  spare.push(room);
  return Buffer.from(chunk);
}

/** The caller must keep no view of the chunk. One that `asChunk` did not make is left alone. */
export function release(chunk: Buffer): void {
  const room = rooms.get(chunk);
  if (room) spare.push(room);
  rooms.delete(chunk);
}
