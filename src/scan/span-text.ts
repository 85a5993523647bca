import { decodeUtf8 } from '../base/utf8.js';
import type { Matcher } from '../matcher/matcher.js';
import { Escapes } from '../matcher/protocol.js';
import { unescapeAgent } from '../matcher/text/escapes.js';

/** The most bytes kept of an example's path or user-agent, or of a line that failed. */
const LONGEST_TEXT = 2048;
const ESCAPE = /[\\%#]/;

/** The start of the span at this word of the records. Give `escapes` for a span that is as logged. */
export function spanText({ bytes, records }: Matcher, word: number, escapes = Escapes.None): string {
  const end = Math.min(records[word + 1], records[word] + LONGEST_TEXT);
  const logged = decodeUtf8(bytes, records[word], end);
  if (escapes === Escapes.None || !(escapes === Escapes.Plus || ESCAPE.test(logged))) return logged;
  const text = bytes.slice(records[word], end);
  return decodeUtf8(text, 0, unescapeAgent(escapes, text, 0, text.length, 0));
}
