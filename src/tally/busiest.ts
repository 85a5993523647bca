import type { PackedTexts } from './texts.js';

/** The numbers of the `most` texts that have the most requests, busiest first and then by text. None has 0. */
export function busiest(texts: PackedTexts, requestsOf: (number: number) => number, most: number): number[] {
  const compare = (a: number, b: number): number => requestsOf(b) - requestsOf(a) || compareBytes(texts, a, b);
  let kept: number[] = [];
  // Once twice as many as needed are kept, the worse half goes, and the last that stays is the one to beat.
  let toBeat: number | undefined;
  for (let number = 0; number < texts.length; number++) {
    if (requestsOf(number) === 0 || (toBeat !== undefined && compare(number, toBeat) > 0)) continue;
    if (kept.push(number) < 2 * most) continue;
    kept = kept.sort(compare).slice(0, most);
    toBeat = kept[most - 1];
  }
  return kept.sort(compare).slice(0, most);
}

export function compareBytes({ starts, bytes }: PackedTexts, a: number, b: number): number {
  let at = starts[a];
  let other = starts[b];
  for (; at < starts[a + 1] && other < starts[b + 1]; at++, other++)
    if (bytes[at] !== bytes[other]) return bytes[at] - bytes[other];
  return starts[a + 1] - at - (starts[b + 1] - other);
}
