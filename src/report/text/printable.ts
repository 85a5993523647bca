// Makes text from a log or a robots.txt safe for a terminal, and measures it in columns.
import { eastAsianWidth } from 'get-east-asian-width';

const PLAIN_ASCII = /^[ -~]*$/;
// Strings, not literals: a Unicode class is then compiled only by a run that meets such text.
const INVISIBLE = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|(?<=\p{M}{4})\p{M}`;
const COMBINING = String.raw`[\p{Mn}\p{Me}]`;
const ELLIPSIS = '…';

/** Spells out what a terminal would act on or hide: escapes, other controls, bidi marks and towers of accents. */
export function printable(text: string): string {
  if (PLAIN_ASCII.test(text)) return text;
  return text.replace(new RegExp(INVISIBLE, 'gu'), (character) => {
    const hex = character.codePointAt(0)!.toString(16);
    return hex.length <= 2 ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`;
  });
}

/** The columns that printable text takes. */
export function widthOf(text: string): number {
  if (PLAIN_ASCII.test(text)) return text.length;
  let width = 0;
  for (const character of text.replace(new RegExp(COMBINING, 'gu'), '')) {
    width += eastAsianWidth(character.codePointAt(0)!);
  }
  return width;
}

/** The longest beginning of printable text that fits in `width` columns. */
export function head(text: string, width: number): string {
  if (PLAIN_ASCII.test(text)) return text.slice(0, Math.max(0, width));
  let kept = '';
  for (const character of text) {
    width -= widthOf(character);
    if (width < 0) break;
    kept += character;
  }
  return kept;
}

const reversed = (text: string): string => Array.from(text).reverse().join('');

/** As `head`, but the longest end. */
export const tail = (text: string, width: number): string => reversed(head(reversed(text), width));

/** As `fit`, but cut in the middle: long paths often differ only at their end. */
export function fitPath(path: string, width: number): string {
  const safe = printable(path);
  if (widthOf(safe) <= width) return safe;
  const end = tail(safe, Math.floor(width / 2));
  return fit(safe, width - widthOf(end)) + end;
}

/** Any text, made printable and cut to at most `width` columns. */
export function fit(text: string, width: number): string {
  const safe = printable(text);
  return widthOf(safe) <= width ? safe : head(safe, width - 1) + ELLIPSIS;
}
