import { Char, Packed } from '../../base/ascii.js';
import { Field, type Escapes } from '../protocol.js';
import { unescapeAgent } from '../text/escapes.js';
import { hashBytes } from '../text/hash.js';
import { normalise } from '../text/paths.js';
import { Region, type Line } from './line.js';
import type { Targets } from './targets.js';

/** A line's hash, without any zeros or byte-order mark before it and any carriage return after it. */
export function fingerprintOf(view: DataView, at: number, end: number): number {
  while (view.getUint8(at) === Char.Nul) at++;
  if ((view.getInt32(at, true) & Packed.ThreeBytes) === Packed.ByteOrderMark) at += 3;
  if (end > at && view.getUint8(end - 1) === Char.Return) end--;
  return hashBytes(view, at, end);
}

/** The line's user-agent without its escapes. IIS writes a plus for a space, so the two are hashed alike. */
export function hashAgent({ bytes, view, starts, ends }: Line, escapes: Escapes): number {
  const start: number = Region.Scratch;
  const end = unescapeAgent(escapes, bytes, starts[Field.Agent], ends[Field.Agent], start);
  for (let at = start; at < end; at++) if (bytes[at] === Char.Plus) bytes[at] = Char.Space;
  return hashBytes(view, start, end);
}

/** What Slot.UrlHash would be, for a line that does not get the details. */
export function hashUrl({ bytes, view, starts, ends }: Line, targets: Targets, escapes: Escapes): number {
  targets.complete(escapes);
  const end = normalise(bytes, starts[Field.Target], ends[Field.Target], bytes, Region.Scratch);
  return hashBytes(view, Region.Scratch, end);
}
