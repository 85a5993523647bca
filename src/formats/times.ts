// Reads the spellings of a time that the matchers leave to their resolver. `Date.parse` would guess, and in the
// machine's own zone.
import { MILLIS } from '../base/time.js';
import { findZone } from './zones.js';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface TimeSettings {
  /** The zone of times that name none: an IANA name or an offset. UTC by default. */
  timezone?: string;
  /** Whether 03/04/2026 is in April (`dmy`) or in March (`mdy`). */
  dateOrder?: DateOrder;
}

/** The user's settings, completed by what a file's head shows. */
export interface TimeParsing extends TimeSettings {
  /** Times that stop at the minute were cut short, and would put a minute's requests into one second. */
  needsSeconds?: boolean;
  /** The column holds a spreadsheet's day numbers, so one with few decimals is one too. */
  hasSerials?: boolean;
}

/** A time as it is written. */
export interface Spelling {
  /** The date's three parts, in the order written, with a month's name as its number. */
  date: number[];
  /** `either` where only the values or the user can tell. */
  order: DateOrder | 'ymd' | 'either';
  sinceMidnight: number;
  hasSeconds: boolean;
  /** Empty if it names none. */
  zone: string;
}

const LONGEST = 80;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const EPOCH = /^(?:\d{10}(?:\d{3}){0,3}(?:\.\d+)?|1\.\d{9,}e\+?(?:0?9|12|15|18))$/i;
/** Days since 1900, as a spreadsheet shows a time that has lost its format. */
export const SERIAL = /^[3-6]\d{4}[.,]\d{5,}$/;
const SERIAL_OF_1970 = 25_569;
/** A clock, or the digits of a serial or compact time. It spares most values the other patterns. */
const SIGN_OF_TIME = /\d:\d\d|\d{5}/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)(\d\d)/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
/** As C's ctime and `date` write it: `Mar  2 10:00:00 CET 2026`. */
const YEAR_LAST = /^([a-z]{3} +\d\d?) ([\d:.]+(?: \S+)?) (\d{4})$/i;
const TIME = new RegExp(
  String.raw`^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/., ]+)(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})` +
    String.raw`(?:[T_]|(?<=\d{4}):|,? +(?:at |@ |- )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,:](\d+))?)?(?:\s?([ap])\.?m\b\.?)?\s*(.*)$`,
  'i',
);
/** The common log format's, which is told at a glance: each of thousands of files shows dozens. */
const COMMON_TIME =
  /^(?:0[1-9]|[12]\d|3[01])\/(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\/2\d{3}:(?:[01]\d|2[0-3])(?::[0-5]\d){2} [+-]\d{4}$/;
const AMBIGUOUS_ZONE = /^(?:IST|CST|BST|AST)$/;
/** A pattern for what may follow the seconds and still belong to the time. Zones are listed, since GET and POST look like them. */
export const AFTER_CLOCK = String.raw`(?: [AP]M\b)?(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[CEW]ES?T|[ECMP][SD]T|[BIJK]ST|MSK|AE[SD]T)\b)?`;

export function looksLikeTime(text: string): boolean {
  return COMMON_TIME.test(text) || EPOCH.test(text) || spellingOf(text) !== null;
}

/** Milliseconds since 1970, or NaN if the text is no time or could be two. */
export function parseTime(text: string, { timezone, dateOrder, needsSeconds, hasSerials }: TimeParsing = {}): number {
  const number = text.trim();
  if (EPOCH.test(number)) {
    let millis = Number(number) * 1000;
    while (millis >= 1e13) millis /= 1000;
    return millis;
  }
  const serial = hasSerials ? /^(\d{5})(?:[.,](\d*))?$/.exec(number) : null;
  const spelling = spellingOf(serial ? `${serial[1]}.${serial.at(2) ?? ''}00000` : text);
  if (spelling === null || (needsSeconds && !spelling.hasSeconds)) return NaN;
  const [first, second, third] = spelling.date;
  const order = spelling.order === 'either' ? (dateOrder ?? orderShownBy(spelling)) : spelling.order;
  if (order === null && first !== second) return NaN;
  const [year, month, day] =
    order === 'ymd' ? [first, second, third] : order === 'mdy' ? [third, first, second] : [third, second, first];
  const midnight = new Date(Date.UTC(year < 70 ? 2000 + year : year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1) return NaN;
  const zone = AMBIGUOUS_ZONE.test(spelling.zone) ? (timezone ?? '') : spelling.zone || (timezone ?? 'UTC');
  return findZone(zone)?.(midnight.getTime() + spelling.sinceMidnight) ?? NaN;
}

/** The order of a date such as 25/03/2026, in which one part can be no month. */
export function orderShownBy({ date: [first, second] }: Spelling): DateOrder | null {
  return first > MONTHS.length ? 'dmy' : second > MONTHS.length ? 'mdy' : null;
}

/** Null for a count of seconds since 1970, and for what is no time. */
export function spellingOf(logged: string): Spelling | null {
  if (logged.length > LONGEST || !SIGN_OF_TIME.test(logged)) return null;
  let text = logged.replaceAll('\\/', '/').replace(/^[\s["']+|[\s"']+$|(?<!\[[a-z].*)\]$/gi, '');
  if (SERIAL.test(text)) {
    const seconds = Math.round(((Number(text.replace(',', '.')) - SERIAL_OF_1970) * MILLIS.day) / 1000);
    text = new Date(seconds * 1000).toISOString().slice(0, -1);
  }
  const parts: (string | undefined)[] | null = TIME.exec(
    text.replace(WEEKDAY, '').replace(YEAR_LAST, '$1 $3 $2').replace(COMPACT, '$1-$2-$3 $4:$5:$6'),
  );
  if (parts === null) return null;
  const [
    ,
    first = '',
    divider = '',
    second = '',
    third = '',
    hours,
    minutes,
    seconds,
    fraction = '0',
    half,
    zone = '',
  ] = parts;
  const date = [first, second, third].map((part) => Number(part) || MONTHS.indexOf(part.slice(0, 3).toLowerCase()) + 1);
  const hour = half === undefined ? Number(hours) : (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0);
  if (date.includes(0) || Number(hours) > 23 || Number(minutes) > 59 || Number(seconds) > 60) return null;
  return {
    date,
    order: orderOf(first, divider, second),
    sinceMidnight:
      ((hour * 60 + Number(minutes)) * 60 + Number(seconds ?? 0)) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3)),
    hasSeconds: seconds !== undefined,
    // After an offset, Go, Java and JavaScript add the zone's name.
    zone: /^(?:(?:UTC|GMT)?[+-][\d:]+|Z(?=\[))/.exec(zone)?.[0] ?? zone,
  };
}

function orderOf(first: string, divider: string, second: string): Spelling['order'] {
  if (/^\d{4}$/.test(first)) return 'ymd';
  if (Number.isNaN(Number(first))) return 'mdy';
  return Number.isNaN(Number(second)) || divider.startsWith('.') ? 'dmy' : 'either';
}
