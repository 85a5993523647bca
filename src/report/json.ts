import { inChunks } from './chunks.js';

/** What JSON.stringify leaves raw and a terminal would act on: DEL, C1 controls, line separators, bidi controls. */
const ACTIVE = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** What is not printable ASCII, a quote or a backslash. */
const NEEDS_ESCAPES = /[^ !#-[\]-~]/;
/** No string can match, since none holds a raw line feed. */
const ARRAY_OF_NUMBERS = /\[\n([\d\s,.e+-]+)\]/g;
const INDENT = '  ';
/** A longer list is rendered so many items at a time. */
const LONG_LIST = 2000;

export function renderJson(result: unknown): string {
  return `${indented(result, '\n')}\n`;
}

/** The same text as `renderJson` gives, in chunks if it has long lists: millions of pages do not fit in one string. */
export function renderLongJson(result: unknown): string | Iterable<string> {
  return holdsLongList(result) ? inChunks('', piecesOf(result, '\n'), (piece) => piece, '\n') : renderJson(result);
}

export function renderJsonLine(value: unknown): string {
  return `${jsonValue(value)}\n`;
}

export function jsonValue(value: unknown): string {
  return typeof value === 'string' && !NEEDS_ESCAPES.test(value) ? `"${value}"` : escapeActive(JSON.stringify(value));
}

/** `newLine` is a line feed and the indentation of the value's first line. */
function* piecesOf(value: unknown, newLine: string): Generator<string> {
  if (!holdsLongList(value)) {
    yield indented(value, newLine);
    return;
  }
  const isList = Array.isArray(value);
  let before = isList ? '[' : '{';
  if (isList && value.length > LONG_LIST) {
    for (let at = 0; at < value.length; at += LONG_LIST, before = ',')
      yield before + indented(value.slice(at, at + LONG_LIST), newLine).slice(1, -newLine.length - 1);
  } else {
    for (const [key, inner] of Object.entries(value)) {
      if (inner === undefined) continue;
      yield before + newLine + INDENT + (isList ? '' : `${jsonValue(key)}: `);
      yield* piecesOf(inner, newLine + INDENT);
      before = ',';
    }
  }
  yield newLine + (isList ? ']' : '}');
}

/** A list of numbers takes one line, however long it is. */
function holdsLongList(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (!Array.isArray(value)) return Object.values(value).some(holdsLongList);
  return typeof value[0] !== 'number' && (value.length > LONG_LIST || value.some(holdsLongList));
}

function indented(value: unknown, newLine: string): string {
  const oneLine = (_: string, numbers: string) => `[${numbers.replace(/\s+/g, '')}]`;
  const json = escapeActive(JSON.stringify(value, null, INDENT).replace(ARRAY_OF_NUMBERS, oneLine));
  return newLine === '\n' ? json : json.replaceAll('\n', newLine);
}

function escapeActive(json: string): string {
  return json.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
