// A URL's outline is its folders and the names of its parameters: `/blog/?page&sort` for `/blog/post?page=2&sort=new`.
// Millions of URLs have few outlines, so the scanning threads find them, and the audit adds requests up by them.
import { Char } from '../base/ascii.js';
import { withRoom } from './columns.js';
import { needsMasking } from './mask-test.js';
import { exceeds, ROOM } from './text-limits.js';
import { NOT_HELD, type TextTable } from './texts.js';

/** For a URL that may need a mask, which can change its folders, or that has a slash in its query, or past the room. */
export const NO_OUTLINE = 0;

export class Outlines {
  /** By a text's number: that number, or NO_OUTLINE if what comes before its last slash rules it out. */
  private readonly checked = [NO_OUTLINE];
  private outline = new Uint8Array(0);

  /** The table holds only the empty text. */
  constructor(private readonly table: TextTable) {}

  /** For the URL that these bytes hold. */
  numberOf(bytes: Uint8Array, start: number, end: number): number {
    let name = end;
    let query = end;
    for (; name > start && bytes[name - 1] !== Char.Slash; name--)
      if (bytes[name - 1] === Char.Question) query = name - 1;
    if (needsMasking(bytes, name, end, false)) return NO_OUTLINE;
    const { table, checked } = this;
    const number =
      query === end ? table.numberOfBytes(bytes, start, name) : this.withQuery(bytes, start, name, query, end);
    if (number === checked.length) {
      const isSound = !bytes.subarray(start, name).includes(Char.Question) && !needsMasking(bytes, start, name, false);
      checked.push(isSound ? number : NO_OUTLINE);
      table.isClosed = exceeds(table, ROOM.troubled);
    }
    return number === NOT_HELD ? NO_OUTLINE : checked[number];
  }

  private withQuery(bytes: Uint8Array, start: number, name: number, at: number, end: number): number {
    const outline = (this.outline = withRoom(this.outline, end - start));
    let length = 0;
    while (start < name) outline[length++] = bytes[start++];
    while (at < end) {
      do outline[length++] = bytes[at++];
      while (at < end && bytes[at] !== Char.Equals && bytes[at] !== Char.Ampersand);
      while (at < end && bytes[at] !== Char.Ampersand) at++;
    }
    return this.table.numberOfBytes(outline, 0, length);
  }
}
