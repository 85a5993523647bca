// Makes any text safe in Markdown. Backslashes would not do: GitHub links a URL, a mention or #12 even when escaped.
// Only in a code span does it leave them alone.
import { fitPath, printable } from './text/printable.js';

const CODE_WIDTH = 120;
const PLAIN_WORD = /^["(]?(?:robots\.txt|(?:--)?[a-z\d][a-z\d',-]*|\d[\d.:]*%?)[").,:;]*$/i;
/** GitHub links an issue and a commit by these. */
const REFERENCE = /gh-\d|\b[a-f\d]{7,40}\b/i;

/** A value, such as a path or a name. The two characters that could end the span or its cell are spelled out. */
export function code(text: string): string {
  return text.trim() === '' ? '' : codeSpan(fitPath(text, CODE_WIDTH));
}

/** A sentence that may quote a log: any word that is not plainly a word becomes code. */
export function prose(text: string): string {
  const words = printable(text).split(' ').filter(Boolean);
  return words.map((word) => (PLAIN_WORD.test(word) && !REFERENCE.test(word) ? word : codeSpan(word))).join(' ');
}

/** Words that the user gave, which need only be kept from becoming markup. */
export function typed(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>&#~$]/g, '\\$&');
}

/** Printable text as code, whole however long. */
export function codeSpan(text: string): string {
  return `\`${text.replaceAll('`', '\\x60').replaceAll('|', '\\x7c')}\``;
}
