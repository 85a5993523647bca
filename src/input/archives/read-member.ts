// Streams one member of an archive. Nothing is written to disk.
import { createReadStream } from 'node:fs';
import { crc32, createInflateRaw } from 'node:zlib';
import { CHUNK_SIZE, type Chunks } from '../chunks.js';
import { findCompression } from '../compression/decompress.js';
import { inflate } from '../compression/gzip.js';
import { readStart, unpack } from '../stored.js';
import { ARCHIVE_SIGNATURE_SIZE, archiveFault, type Member } from './member.js';

/** An archive that can only be read forwards. `held` are its next bytes, which begin at `offset`. */
interface OpenArchive {
  key: string;
  chunks: AsyncIterator<Buffer>;
  held: Buffer;
  offset: number;
}

/** Keeps its place in a compressed or nested archive, so that reading the members in order decompresses it once. */
export class MemberReader {
  /** By depth of nesting. */
  private readonly open: (OpenArchive | undefined)[] = [];

  async *read(path: string, member: Member): Chunks {
    const stored = this.storedBytes(path, member);
    let checksum = 0;
    try {
      for await (const chunk of member.isDeflated ? inflate(stored, createInflateRaw) : stored) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      throw archiveFault(member.kind, error);
    }
    if (checksum !== member.checksum) throw archiveFault(member.kind);
  }

  /** Closes the archives from this depth on, the innermost first. */
  async close(depth = 0): Promise<void> {
    for (const archive of this.open.splice(depth).reverse()) await archive?.chunks.return?.();
  }

  private async *storedBytes(path: string, { parent, start, length }: Member): Chunks {
    const end = start + length;
    if (length === 0) return;
    if (!parent && !findCompression(readStart(path, ARCHIVE_SIGNATURE_SIZE))) {
      yield* createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_SIZE }) as Chunks;
      return;
    }

    const archive = await this.archiveBefore(start, path, parent);
    while (archive.offset < end) {
      if (archive.held.length === 0) {
        const next = await archive.chunks.next();
        if (next.done) return;
        archive.held = next.value;
      }
      const { held, offset } = archive;
      const taken = held.subarray(0, end - offset);
      archive.held = held.subarray(taken.length);
      archive.offset += taken.length;
      if (archive.offset > start) yield taken.subarray(Math.max(0, start - offset));
    }
  }

  private async archiveBefore(start: number, path: string, parent: Member | undefined): Promise<OpenArchive> {
    const key = JSON.stringify([path, parent]);
    const depth = depthOf(parent);
    const current = this.open.at(depth);
    if (current?.key === key && current.offset <= start) return current;
    await this.close(depth);
    const { all } = await unpack(
      parent ? this.read(path, parent) : createReadStream(path, { highWaterMark: CHUNK_SIZE }),
    );
    return (this.open[depth] = { key, chunks: all[Symbol.asyncIterator](), held: Buffer.alloc(0), offset: 0 });
  }
}

export function depthOf(member: Member | undefined): number {
  return member ? 1 + depthOf(member.parent) : 0;
}
