/** Splits a user-agent into the words that may be its sender's name. */
import { Char } from '../../base/ascii.js';
import { append } from '../../base/collections.js';

export interface Word {
  start: number;
  /** Where it ends, less any version that is glued on (`Nutch-1.9`). */
  end: number;
  /** In lower case. */
  key: string;
}

export interface Agent {
  text: string;
  /** `text` in lower case, at the same offsets. */
  lower: string;
  /** Without versions, contact addresses and names that follow "like". */
  words: Word[];
  /** The first URL or e-mail address. */
  contact: string | null;
}

/**
 * The inside of a character class for the letters and digits of every script. It takes in the joiners of Persian and Indic
 * words, the mark for a byte that is no UTF-8, and all past U+FFFF (rare Han characters, emoji), whole or by halves.
 */
export const LETTERS = String.raw`\p{L}\p{M}\p{N}\p{Join_Control}\ufffd\p{Cs}\u{10000}-\u{10ffff}`;

const IN_ASCII_WORD = Uint8Array.from({ length: 0x80 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));
const GLUED_VERSION = /(?:[-_.]v?|v)?(?<!\d)\d+\.(?:\d|x\b)/;
const VERSION = /^v?[\d._-]*$/;
const ADDRESS = /[^\s;(),]*/y;
const LETTER = /[a-z]/;
const ANY_LETTER = new RegExp(`[${LETTERS}]`, 'u');
const MAY_HOLD_ESCAPES = /[%\\\x80-\uffff]/;
const ESCAPED_LETTER = /(?:%|\\x)([89a-f][\da-f])|\\u(?!00[0-7])([\da-f]{4})/gi;
const UTF8_AS_LATIN1 = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const utf8 = new TextDecoder();

const isDigit = (text: string, index: number): boolean =>
  text.charCodeAt(index) >= 0x30 && text.charCodeAt(index) <= 0x39;
const introducesBorrowedName = (word: string): boolean => word === 'like' || word === 'following';

function isWordCharacter(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (code < IN_ASCII_WORD.length) return IN_ASCII_WORD[code] === 1 || isMarkInName(text, index);
  return index < text.length && ANY_LETTER.test(text[index]);
}

/** As in Yahoo Japan's Y!J-WSC. */
function isMarkInName(text: string, index: number): boolean {
  return text[index] === '!' && /\b[a-z]![a-z]$/i.test(text.substring(index - 2, index + 2));
}

/** Lower case at the same offsets. The Turkish İ is the one letter that would grow. */
const foldCase = (text: string): string => (text.includes('İ') ? text.replaceAll('İ', 'i') : text).toLowerCase();

/** Restores spaces, and letters beyond ASCII, that a client or a second logger left as `%D0%9F`, `\xD0\x9F` or `\u041f`. */
export function withoutEscapes(text: string): string {
  if (!MAY_HOLD_ESCAPES.test(text)) return text;
  return text
    .replaceAll('%20', ' ')
    .replace(ESCAPED_LETTER, (_, byte?: string, unit?: string) => String.fromCharCode(parseInt(byte ?? unit!, 16)))
    .replace(UTF8_AS_LATIN1, (bytes) => utf8.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))))
    .replace(/[\ud800-\udfff]/gu, '\ufffd');
}

export function splitAgent(text: string): Agent {
  const lower = foldCase(text);
  const agent: Agent = { text, lower, words: [], contact: null };
  let borrowed = false;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    const first: Char = text.charCodeAt((end = start));
    if (first === Char.Dot || first === Char.Minus) continue;
    while (end < text.length && isWordCharacter(text, end)) end++;
    if (end === start) continue;
    const followsSlash = start > 0 && lower[start - 1] === '/';
    if (followsSlash && isDigit(lower, start)) continue;

    let key = lower.slice(start, end);
    if (startsAddress(key, lower, end)) {
      ADDRESS.lastIndex = end;
      ADDRESS.test(lower);
      end = ADDRESS.lastIndex;
      agent.contact ??= lower.slice(start, end);
    } else if (borrowed || introducesBorrowedName(key)) {
      borrowed = introducesBorrowedName(key);
    } else {
      if (key.includes('.')) key = withoutVersion(key);
      const isVersion = VERSION.test(key) || (followsSlash && key[0] === 'v' && isDigit(key, 1));
      if (!isVersion) agent.words.push({ start, end: start + key.length, key });
    }
  }
  return agent;
}

function startsAddress(word: string, lower: string, end: number): boolean {
  if (lower.charAt(end) === '@') return LETTER.test(lower.charAt(end + 1));
  if (word.startsWith('www.')) return true;
  if (lower.charAt(end) === ':') return lower.charAt(end + 1) === '/';
  return (
    lower.charAt(end) === '/' &&
    /\.[a-z]{2,4}$/.test(word) &&
    LETTER.test(lower.charAt(end + 1)) &&
    lower.charAt(end + 1) !== 'v'
  );
}

function withoutVersion(word: string): string {
  const version = word.search(GLUED_VERSION);
  let end = version < 0 ? word.length : version;
  while (word[end - 1] === '.') end--;
  return word.slice(0, end);
}

export interface Match<T> {
  start: number;
  end: number;
  value: T;
}

/** Finds names of one or more whole words, without regard to case. */
export class PhraseIndex<T> {
  private readonly byFirstWord = new Map<string, { phrase: string; value: T }[]>();

  /** Of two equal phrases, the one added later wins. */
  add(text: string, value: T): void {
    const phrase = foldCase(text);
    let end = 0;
    while (end < phrase.length && isWordCharacter(phrase, end)) end++;
    const word = phrase.slice(0, end);
    const key = word.includes('.') ? withoutVersion(word) : word;
    append(this.byFirstWord, key, { phrase, value });
  }

  /** The longest phrase that starts at `word`. */
  at({ lower }: Agent, word: Word): Match<T> | null {
    const phrases = this.byFirstWord.get(word.key);
    if (!phrases) return null;
    let longest: Match<T> | null = null;
    for (const { phrase, value } of phrases) {
      const end = word.start + phrase.length;
      const isWhole = end === word.end || !isWordCharacter(lower, end);
      if (isWhole && end >= (longest?.end ?? 0) && lower.startsWith(phrase, word.start)) {
        longest = { start: word.start, end, value };
      }
    }
    return longest;
  }
}
