// Finds the string, at any depth of a JSON object, in which a shipper or a container runtime keeps a program's line.
import { decodeUtf8 } from '../../base/utf8.js';
import { cleanLine, type InnerLine, type LineWrapper } from './prefixes.js';

export const DOCKER = 'Docker json-file';

type JsonObject = Partial<Record<string, unknown>>;

/** A request line, a user-agent or a URL alone is a field of the record. A whole line has a target, a status and more. */
const SIGNS_OF_LINE = [
  /[\s"=|,](?:\\?\/|https?:)/,
  /[\s"=|,:][1-5]\d\d(?:[\s"|,}]|$)/,
  /\b(?:GET|HEAD|POST)\b|Mozilla\//,
];
const RECORDS_TO_TELL = 50;
const DEEPEST = 16;
const TIME_KEY = /(?:time|timestamp|^ts|^date)$/i;
const SOURCE_KEYS = ['SYSLOG_IDENTIFIER', 'CONTAINER_NAME', 'container_name', 'stream'];
const DOCKER_KEYS = ['log', 'stream', 'time', 'attrs'];

export function findJsonWrapper(lines: readonly string[]): LineWrapper | undefined {
  const records: JsonObject[] = [];
  const counts = new Map<string, number>();
  const count = (value: unknown, path: string[]): void => {
    if (typeof value === 'string' && SIGNS_OF_LINE.every((sign) => sign.test(value))) {
      const key = JSON.stringify(path);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    } else if (isObject(value) && path.length < DEEPEST) {
      for (const [key, inner] of Object.entries(value).flatMap(flatten)) count(inner, [...path, key]);
    }
  };
  for (const line of lines) {
    const record = parse(line);
    if (!record) continue;
    count(record, []);
    if (records.push(record) >= RECORDS_TO_TELL && counts.size > 0) break;
  }
  // Docker's file is known by its keys, since it may begin with pages of messages.
  const isDocker = records.some(({ log, stream }) => typeof log === 'string' && typeof stream === 'string');
  const commonest = [...counts].sort(([, a], [, b]) => b - a).at(0)?.[0];
  if (!isDocker && commonest === undefined) return undefined;
  const path = isDocker ? ['log'] : (JSON.parse(commonest ?? '') as string[]);
  return {
    name: isDocker ? DOCKER : 'a JSON string',
    hasPieces: isDocker,
    path,
    open(line) {
      const record = parse(line);
      const inner = record ? linesAt(path, record, { text: '', source: '' }) : [];
      return inner.length > 0 ? inner : null;
    },
  };
}

/** `outer` has what the enclosing objects say of the lines. */
function linesAt([key, ...rest]: readonly string[], record: JsonObject, outer: InnerLine): InnerLine[] {
  const time = record[Object.keys(record).find((name) => TIME_KEY.test(name)) ?? ''];
  const source = SOURCE_KEYS.map((name) => record[name]).find((value) => typeof value === 'string') ?? outer.source;
  const about = {
    text: '',
    source,
    time: typeof time === 'string' || typeof time === 'number' ? `${time}` : outer.time,
  };
  const values = flatten([key, record[key]]).map(([, value]) => value);
  if (rest.length > 0) return values.filter(isObject).flatMap((inner) => linesAt(rest, inner, about));
  // journald writes a line that is not printable as an array of bytes.
  const isBytes = Array.isArray(record[key]) && values.every((value) => typeof value === 'number');
  // In Loki's arrays, each line follows its time in digits.
  const texts = isBytes ? [decodeUtf8(Uint8Array.from(values))] : values.filter((value) => typeof value === 'string');
  return texts
    .filter((text) => texts.length === 1 || !/^\d+$/.test(text))
    .map((text) => {
      const isPartial = !text.endsWith('\n') && isFromDocker(record);
      return { ...about, isPartial, text: cleanLine(isPartial ? text : text.trimEnd()).replaceAll('\n', ' ') };
    });
}

/** Log shippers keep Docker's keys and add their own, but join the pieces of a line and drop its line feed. */
function isFromDocker(record: JsonObject): boolean {
  return 'log' in record && 'stream' in record && Object.keys(record).every((key) => DOCKER_KEYS.includes(key));
}

/** Each element of an array counts as a value of the array's key. */
function flatten([key, value]: [string, unknown]): [string, unknown][] {
  return Array.isArray(value) ? (value as unknown[]).flat(2).map((element) => [key, element]) : [[key, value]];
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null;
}

function parse(line: string): JsonObject | null {
  if (!line.startsWith('{')) return null;
  try {
    return JSON.parse(line) as JsonObject;
  } catch {
    return null;
  }
}
