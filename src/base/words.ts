// Numbers, lists and times in words. Written by hand, because Intl takes longer to load than a small audit takes.
import { HOUR, MINUTE } from './time.js';

const MOST_OFFERED = 20;
const LONGEST_QUOTE = 60;

/** 1234567 is "1,234,567". */
export function number(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 request", "2 requests". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

/** Never rounds a part to nothing or to everything. */
export function percent(part: number, whole: number): string {
  if (part === 0 || whole === 0) return '0%';
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 0) return '<1%';
  return rounded === 100 && part < whole ? '>99%' : `${rounded}%`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "a, b and c". */
export function allOf(parts: readonly string[]): string {
  return joinWith('and', parts);
}

/** "a, b and 1,200 more". */
export function allOfFirst(parts: readonly string[], most: number): string {
  return allOf(parts.length > most ? [...parts.slice(0, most), `${number(parts.length - most)} more`] : parts);
}

/** "a, b or c". */
export function eitherOf(parts: readonly string[]): string {
  return joinWith('or', parts);
}

function joinWith(conjunction: string, parts: readonly string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} ${conjunction} ${parts.at(-1)}` : parts.join('');
}

/** Quoted text, short enough for a sentence. */
export function brief(text: string, most = LONGEST_QUOTE): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

/** "a, b and c", or "a, b, c and 4 more". Long parts are cut. */
export function someOf(parts: readonly string[], most = 3): string {
  const shown = parts.slice(0, most).map((part) => brief(part));
  return allOf(parts.length > most ? [...shown, `${parts.length - most} more`] : shown);
}

/** "a, b, c", or "a, b, c and 4 more". Names stay whole, for the user to copy. */
export function offer(names: readonly string[], most = MOST_OFFERED): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** In the largest unit of which there are at least two. */
export function duration(seconds: number): string {
  if (seconds < 2 * MINUTE) return `${Number(seconds.toPrecision(3))} s`;
  const [size, unit] = seconds < 2 * HOUR ? [MINUTE, 'min'] : [HOUR, 'h'];
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

/** "2026-03-02 14:05:09", from ISO 8601. */
export function moment(time: string): string {
  return time.replace('T', ' ').replace(/(\.\d+)?Z$/, '');
}

/** "2026-03-02 14:05", from ISO 8601. */
export function minute(time: string): string {
  return moment(time).replace(/:\d\d$/, '');
}
