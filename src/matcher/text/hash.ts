import { Hash } from '../protocol.js';

/** The same hash as the kernel's: four lanes of four bytes, then mixed into one. */
export function hashBytes(view: DataView, at: number, end: number): number {
  let a = end - at;
  let b = a;
  let c = a;
  let d = a;
  for (; at + 16 <= end; at += 16) {
    a = mix(a, view.getInt32(at, true));
    b = mix(b, view.getInt32(at + 4, true));
    c = mix(c, view.getInt32(at + 8, true));
    d = mix(d, view.getInt32(at + 12, true));
  }
  const low = mix(mix(0, a ^ wordBefore(view, at, end)), b ^ wordBefore(view, at + 4, end));
  return mix(mix(mix(low, c ^ wordBefore(view, at + 8, end)), d ^ wordBefore(view, at + 12, end)), 0);
}

function mix(hash: number, next: number): number {
  return Math.imul(hash ^ next ^ (hash >>> Hash.Shift), Hash.Factor);
}

/** The four bytes at `at`, with zeros from `end` on. */
function wordBefore(view: DataView, at: number, end: number): number {
  if (at >= end) return 0;
  return end - at >= 4 ? view.getInt32(at, true) : view.getInt32(at, true) & ((1 << ((end - at) * 8)) - 1);
}
