// Some logs hold their records in a way that the matcher cannot follow. These are rewritten into lines that it can.
// A rewriter pads its output with blank lines, which are not counted, so that each record keeps its line number.
import type { LoadedEngine } from '../../matcher/create.js';
import type { Chunks } from '../../input/chunks.js';
import { Limit } from '../../matcher/protocol.js';
import type { Detection } from '../../formats/detect.js';

export type Rewrite = (text: Chunks, context?: RewriteContext) => Chunks;

export interface RewriteContext {
  /** With an engine, each chunk of the output is valid only until the next is asked for. */
  engine?: LoadedEngine;
  /** Given if the text is some of a file's lines. `linesBefore` gives those that begin in the `length` bytes before. */
  part?: { linesBefore(length: number): Buffer; isLast: boolean };
}

/** How one log file is to be read: its format, and any rewriting that it needs first. */
export interface FilePlan extends Detection {
  /** Null if the matcher takes the text as it is. */
  rewrite: Rewrite | null;
  /** Whether reading may begin at any line. */
  isSplittable: boolean;
  /** A request may be spread over several lines, so the file may end in half of one even after a line feed. */
  hasPieces?: boolean;
}

/** A longer record is skipped by the matcher, so it need not be kept whole. */
export const LONGEST_LINE: number = Limit.Line;
/** The most that a rewriter holds of one line or value. Past it, the rest of the file is given up. */
export const MOST_HELD = 16 << 20;

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
