/** Splits a robots.txt into keys and values, forgiving what Google's parser forgives. */
import { countWhile } from '../../base/collections.js';
import type { Directive, Leniency, Line, RobotsFile } from './types.js';

/** A key means a directive if it starts with one of these spellings, so `Disallowed` counts. */
const SPELLINGS: readonly (readonly [Directive, RegExp])[] = [
  ['disallow', /^(?:disallow|dissallow|dissalow|disalow|diasllow|disallaw)/i],
  ['allow', /^allow/i],
  ['user-agent', /^user[- ]?agent/i],
  ['sitemap', /^site-?map/i],
  // Google reads none of these three, so there is no precedent for forgiving a typo in them.
  ['crawl-delay', /^crawl-delay$/i],
  ['request-rate', /^request-rate$/i],
  ['visit-time', /^visit-time$/i],
];

/** `String.trim` would also drop no-break spaces and stray byte order marks, which crawlers keep. */
const SPACES = ' \t\v\f';
const TWO_WORDS = /^([^ \t]+)[ \t]+([^ \t]+)$/;

/** One at a time, so that a reader can stop early, and blank lines take no memory. */
export function* splitLines(text: string): Generator<Line> {
  const lineEnd = /\r\n?|\n|$/g;
  for (let line = 1, start = text.startsWith('\uFEFF') ? 1 : 0; start < text.length; line++) {
    const row = text.slice(start, lineEnd.exec(text)?.index);
    start = lineEnd.lastIndex;
    const comment = row.indexOf('#');
    const content = trimEnd(comment < 0 ? row : row.slice(0, comment));
    if (content !== '') yield parseLine(content, line);
  }
}

function parseLine(content: string, line: number): Line {
  const text = trimStart(content);
  const pair = splitPair(text);
  const [key, value] = pair ?? [text, ''];
  const directive = (pair && SPELLINGS.find(([, spelling]) => spelling.test(key))?.[0]) ?? null;

  const leniencies: Leniency[] = [];
  if (directive && key.toLowerCase() !== directive) leniencies.push('typo');
  if (directive && !text.includes(':')) leniencies.push('missingColon');

  const keyColumn = content.length - text.length + 1;
  const valueColumn = content.length - value.length + 1;
  return { line, text, directive, key, value, keyColumn, valueColumn, leniencies };
}

function splitPair(text: string): [key: string, value: string] | null {
  const colon = text.indexOf(':');
  if (colon >= 0) return [trimEnd(text.slice(0, colon)), trimStart(text.slice(colon + 1))];
  const words = TWO_WORDS.exec(text);
  return words && [words[1], words[2]];
}

function trimStart(text: string): string {
  let start = 0;
  while (start < text.length && SPACES.includes(text[start])) start++;
  return text.slice(start);
}

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACES.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

/** Undefined for a line that is blank or only a comment. */
export function lineAt({ lines }: RobotsFile, number: number): Line | undefined {
  const found = lines.at(countWhile(lines.length, (index) => lines[index].line < number));
  return found?.line === number ? found : undefined;
}
