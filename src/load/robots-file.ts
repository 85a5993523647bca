/** From a file, or its bytes, to the text of a robots.txt. */
import { isUtf8 } from 'node:buffer';
import { createReadStream, fstatSync, readFileSync, statSync } from 'node:fs';
import { describeCause, UserError } from '../base/errors.js';
import type { Chunks } from '../input/chunks.js';
import { describeForeignFile } from '../input/foreign.js';
import { unpack } from '../input/stored.js';
import { findUtf16 } from '../input/text.js';
import { describeExcess } from '../rules/robots/limits.js';
import { describeMistakenFile } from '../rules/robots/mistaken-file.js';
import { ESCAPES } from '../rules/robots/normalise.js';
import { readAtMost } from './download.js';

const MAX_MEBIBYTES = 8;
export const MAX_ROBOTS_BYTES = MAX_MEBIBYTES * 1024 * 1024;

const STANDARD_INPUT = 0;
const UTF8_BOM = [0xef, 0xbb, 0xbf];
/** In bytes read as Latin-1: a lead byte with as many continuation bytes as it announces, or any other high byte. */
const HIGH_SEQUENCE = /[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}|[\x80-\xFF]/g;

export async function readRobotsFile(path: string): Promise<string> {
  return decodeRobots(await readRobotsBytes(path), path);
}

/** Stops one byte past the limit. */
export async function readRobotsBytes(path: string): Promise<Buffer> {
  try {
    return await readAtMost((await unpack(open(path))).all, MAX_ROBOTS_BYTES + 1);
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${describeCause(error)}`, { cause: error });
  }
}

/** Throws a UserError, which names `source`, if the bytes are too many or plainly something else. */
export function decodeRobots(bytes: Uint8Array, source = 'the file'): string {
  const refuse = (reason: string) => new UserError(`Cannot use ${source} as a robots.txt: ${reason}`);
  if (bytes.length > MAX_ROBOTS_BYTES) {
    throw refuse(
      `it is larger than the limit of ${MAX_MEBIBYTES} MiB. Check that it is the robots.txt, and not a log.`,
    );
  }
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = decodeText(buffer);
  const mistake = describeForeignFile(buffer) ?? describeMistakenFile(text) ?? describeExcess(text);
  if (mistake) throw refuse(mistake);
  return text;
}

async function* open(path: string): Chunks {
  // A stream would take longer to set up than a usual file takes to read.
  const stats = statSync(path);
  if (stats.isFile() && stats.size > 0 && stats.size <= MAX_ROBOTS_BYTES) {
    yield readFileSync(path);
    return;
  }
  // Linux cannot reopen a socket, which is what a Node parent gives its child as standard input.
  const isSocketInput = path === '/dev/stdin' && fstatSync(STANDARD_INPUT).isSocket();
  yield* (isSocketInput ? process.stdin : createReadStream(path)) as Chunks;
}

export function decodeText(bytes: Buffer): string {
  const utf16 = findUtf16(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);

  // Google skips even the first byte or two of a byte order mark.
  const bomLength = UTF8_BOM.findIndex((byte, index) => bytes[index] !== byte);
  const body = bytes.subarray(bomLength < 0 ? UTF8_BOM.length : bomLength);
  return isUtf8(body) ? body.toString() : escapeStrayBytes(body);
}

/** Crawlers guess no encoding: to them, Latin-1 `/café` is `/caf%E9`. That is also how we show it. */
function escapeStrayBytes(bytes: Buffer): string {
  const escaped = bytes.toString('latin1').replace(HIGH_SEQUENCE, (found) => {
    if (found.length === 1) return ESCAPES[found.charCodeAt(0)];
    const sequence = Buffer.from(found, 'latin1');
    return isUtf8(sequence) ? found : Array.from(sequence, (byte) => ESCAPES[byte]).join('');
  });
  return Buffer.from(escaped, 'latin1').toString();
}
