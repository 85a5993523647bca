// A URL's outline is its folders and the names of its parameters: `/blog/?page&sort` for `/blog/post?page=2&sort=new`.
// Millions of URLs have few outlines, so the scanning threads find them, and the audit adds requests up by them.
import { Char } from '../base/ascii.js';
import { withRoom } from './columns.js';
import { needsMasking } from './mask-test.js';
import type { TextTable } from './texts.js';

/** The URL may need a mask, which can change its folders, or its outline was not kept. */
export const NO_OUTLINE = 0;

let outline = new Uint8Array(0);

/** The number in `outlines` for the URL that these bytes hold. */
export function outlineOf(bytes: Uint8Array, start: number, end: number, outlines: TextTable): number {
  if (needsMasking(bytes, start, end, false)) return NO_OUTLINE;
  let at = start;
  let folderEnd = start;
  for (; at < end && bytes[at] !== Char.Question; at++) if (bytes[at] === Char.Slash) folderEnd = at + 1;
  if (at === end) return Math.max(NO_OUTLINE, outlines.numberOfBytes(bytes, start, folderEnd));

  const out = (outline = withRoom(outline, end - start));
  let length = 0;
  while (start < folderEnd) out[length++] = bytes[start++];
  while (at < end) {
    do out[length++] = bytes[at++];
    while (at < end && bytes[at] !== Char.Equals && bytes[at] !== Char.Ampersand);
    while (at < end && bytes[at] !== Char.Ampersand) at++;
  }
  return Math.max(NO_OUTLINE, outlines.numberOfBytes(out, 0, length));
}
