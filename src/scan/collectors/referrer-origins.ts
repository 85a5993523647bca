// Finds where a referrer's scheme and host end, and which operator's service they name.
import { Char } from '../../base/ascii.js';
import { SIGN_BIT, WORD } from '../../base/constants.js';
import { RowFlag } from '../../disguises/rows.js';
import { Hash, Slot } from '../../matcher/protocol.js';
import { findBefore } from '../../matcher/text/bytes.js';
import { senderOfReferrer } from '../../rules/crawlers/referrers.js';
import { spanText } from '../span-text.js';
import type { Batch } from './collector.js';

const SENDER_SLOTS = 1 << 12;

/** 1 or 0. Servers write `-` for none. */
export function hasReferrer(records: Int32Array, record: number): number {
  return (records[record + Slot.Referrer] + 1 - records[record + Slot.Referrer + 1]) >>> SIGN_BIT;
}

export class ReferrerOrigins {
  /** The operator's number for the last referrer that was read, or 0. */
  sender = 0;
  /** Remembers senders by the hash of an origin: pairs of a hash and a sender. */
  private readonly senders = new Int32Array(SENDER_SLOTS * 2);
  private words: DataView = new DataView(new ArrayBuffer(0));
  /** The last origin with its slash, in the batch's bytes. Nearly all referrers are the site's own, and so begin alike. */
  private lastStart = 0;
  private lastLength = 0;

  startBatch({ matcher: { bytes } }: Batch): void {
    if (this.words.buffer !== bytes.buffer) this.words = new DataView(bytes.buffer);
    this.lastLength = 0;
  }

  /** Returns the RowFlag bits for the record's referrer. */
  read(batch: Batch, record: number): number {
    const { records } = batch.matcher;
    if (!hasReferrer(records, record)) return 0;
    const start = records[record + Slot.Referrer];
    const end = records[record + Slot.Referrer + 1];
    if (!this.beginsAsLast(start, end)) this.readOrigin(batch, record, start, end);
    const isDeep = this.lastLength > 0 && start + this.lastLength < end;
    return isDeep ? RowFlag.Referrer | RowFlag.DeepReferrer : RowFlag.Referrer;
  }

  private beginsAsLast(start: number, end: number): boolean {
    const { words, lastStart, lastLength } = this;
    if (lastLength === 0 || end - start < lastLength) return false;
    const tail = lastLength - WORD;
    let differences = words.getInt32(start + tail, true) ^ words.getInt32(lastStart + tail, true);
    for (let at = 0; at < tail; at += WORD)
      differences |= words.getInt32(start + at, true) ^ words.getInt32(lastStart + at, true);
    return differences === 0;
  }

  private readOrigin({ matcher, escapes }: Batch, record: number, start: number, end: number): void {
    const { bytes } = matcher;
    let slash = findBefore(bytes, start, end, Char.Slash);
    // After a scheme comes a second slash, which JSON may write as `\/`.
    const second = slash + (bytes[slash + 1] === Char.Backslash ? 2 : 1);
    if (second < end && bytes[second] === Char.Slash) slash = findBefore(bytes, second + 1, end, Char.Slash);
    this.lastStart = start;
    this.lastLength = slash < end && slash - start >= WORD ? slash + 1 - start : 0;
    let hash = 0;
    for (let at = start; at < slash; at++) hash = Math.imul(hash ^ bytes[at], Hash.Factor);
    const slot = ((hash >>> Hash.Shift) % SENDER_SLOTS) * 2;
    if (this.senders[slot] !== hash) {
      this.senders[slot] = hash;
      this.senders[slot + 1] = senderOfReferrer(spanText(matcher, record + Slot.Referrer, escapes));
    }
    this.sender = this.senders[slot + 1];
  }
}
