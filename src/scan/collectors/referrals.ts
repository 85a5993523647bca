// Counts the pages that browsers opened from operators' services. Nothing about the visitor or the page is kept.
import { Char } from '../../base/ascii.js';
import { countsAsOk, NOT_MODIFIED } from '../../base/statuses.js';
import { decodeUtf8, encodeUtf8 } from '../../base/utf8.js';
import { BurdenCount } from '../../disguises/burden.js';
import type { ThreadReferrals } from '../../disguises/browser-rows.js';
import type { Matcher } from '../../matcher/matcher.js';
import { RequestFlag, Slot } from '../../matcher/protocol.js';
import { equalBytes, findBefore } from '../../matcher/text/bytes.js';
import { senderOfTag } from '../../rules/crawlers/referrers.js';
import { hasReferrer } from './referrer-origins.js';
import type { Batch } from './collector.js';

/** Of these flags, a GET for a page or a document has only the first. */
const TELLING_FLAGS = RequestFlag.Get | (RequestFlag.NotPage & ~RequestFlag.Document);
const TAG_NAME = encodeUtf8('utm_source=');

export class ReferralCount {
  private hasReferrers = false;
  private readonly bySender = new Map<number, BurdenCount>();

  /** Notes whether the log records referrers at all. */
  noteReferrers({ matcher, browserRequests }: Batch): void {
    this.hasReferrers ||= browserRequests.some((line) => hasReferrer(matcher.records, line * Slot.Count) === 1);
  }

  /** Counts a browser's request if it is a visit that an operator sent, and returns that sender's number, or 0. */
  add(batch: Batch, record: number, byReferrer: number): number {
    const { records } = batch.matcher;
    const status = records[record + Slot.Status];
    // A browser repeats the referrer after a redirect, so only the page at its end counts.
    const isShown = countsAsOk(status) || status === NOT_MODIFIED;
    if (!isShown || (records[record + Slot.Flags] & TELLING_FLAGS) !== (RequestFlag.Get as number)) return 0;
    // A tag stays on a link that is copied to another site, so a referrer overrules it.
    const sender = hasReferrer(records, record) ? byReferrer : byTag(batch.matcher, record);
    if (sender === 0) return 0;
    if (!this.bySender.has(sender)) this.bySender.set(sender, new BurdenCount());
    this.bySender.get(sender)!.add(records[record + Slot.Time] >>> 0, 0, 0, 0);
    return sender;
  }

  get totals(): ThreadReferrals {
    const bySender = new Map(Array.from(this.bySender, ([sender, { totals }]) => [sender, totals]));
    return { hasReferrers: this.hasReferrers, bySender };
  }
}

function byTag({ bytes, records }: Matcher, record: number): number {
  const end = records[record + Slot.Target + 1];
  let at = findBefore(bytes, records[record + Slot.Target], end, Char.Question) + 1;
  for (let next; at + TAG_NAME.length < end; at = next + 1) {
    next = findBefore(bytes, at, end, Char.Ampersand);
    if (equalBytes(bytes, at, TAG_NAME, 0, TAG_NAME.length))
      return senderOfTag(decodeUtf8(bytes, at + TAG_NAME.length, next));
  }
  return 0;
}
