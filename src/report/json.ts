import { UserError } from '../base/errors.js';

/** What JSON.stringify leaves raw and a terminal would act on: DEL, C1 controls, line separators, bidi controls. */
const ACTIVE = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** What is not printable ASCII, a quote or a backslash. */
const NEEDS_ESCAPES = /[^ !#-[\]-~]/;
/** No string can match, since none holds a raw line feed. */
const ARRAY_OF_NUMBERS = /\[\n([\d\s,.e+-]+)\]/g;

export function renderJson(result: unknown): string {
  const oneLine = (_: string, numbers: string) => `[${numbers.replace(/\s+/g, '')}]`;
  try {
    return `${escapeActive(JSON.stringify(result, null, 2).replace(ARRAY_OF_NUMBERS, oneLine))}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UserError(
      'The result is over the limit of 512 MiB for JSON. For long lists of pages, use "crawlwatch urls" with CSV.',
    );
  }
}

export function renderJsonLine(value: unknown): string {
  return `${jsonValue(value)}\n`;
}

export function jsonValue(value: unknown): string {
  return typeof value === 'string' && !NEEDS_ESCAPES.test(value) ? `"${value}"` : escapeActive(JSON.stringify(value));
}

function escapeActive(json: string): string {
  return json.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
