// Correct parsers disagree about some files. A crawler is not accused of what any of them would allow.
import { decodeUtf8, encodeUtf8 } from '../../base/utf8.js';
import { collectGroups } from './parse.js';
import type { Line, RobotsFile } from './types.js';

export type Doubt = 'leniency' | 'runOnGroup' | 'size' | 'decoding';

/** The file as a parser reads it that differs from ours in one way. */
export interface AlternativeParse {
  doubt: Doubt;
  robots: RobotsFile;
}

/** What RFC 9309 requires a parser to read, and where Google's stops. */
export const PARSED_AT_LEAST = 500 * 1024;

export function findAlternativeParses(robots: RobotsFile, text: string): AlternativeParse[] {
  const { lines } = robots;
  const parses: AlternativeParse[] = [];
  const add = (doubt: Doubt, groups: RobotsFile['groups']): void =>
    void parses.push({ doubt, robots: { ...robots, groups } });

  const strict = lines.filter(({ leniencies }) => leniencies.length === 0);
  if (strict.length < lines.length) add('leniency', collectGroups(strict));

  const split = collectGroups(lines, { endsAgentRun: isDirectiveLike });
  if (split.length > robots.groups.length) add('runOnGroup', split);

  const lastLine = lastLineWithin(text, PARSED_AT_LEAST);
  if (lastLine !== null) add('size', collectGroups(lines.filter(({ line }) => line <= lastLine)));

  // Even with the same patterns, this parse differs in how it takes a path.
  const hasEscapes = text.includes('%');
  add('decoding', hasEscapes ? collectGroups(lines, { decode: false }) : robots.groups);
  return parses;
}

/** Protego and robots-parser end a run of agents at any other `key: value` line, not only at Allow and Disallow. */
function isDirectiveLike({ key, text }: Line): boolean {
  return key !== text;
}

/** The number of the last line that lies whole inside the first `limit` bytes; null if all do. */
export function lastLineWithin(text: string, limit: number): number | null {
  const bytes = encodeUtf8(text);
  if (bytes.length <= limit) return null;
  return decodeUtf8(bytes, 0, limit + 1).match(/\r\n|\r|\n/g)?.length ?? 0;
}
