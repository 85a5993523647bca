// Requests by a hash of their URL. A hash's count bounds that of each of its URLs, so only the URLs of the busiest hashes
// need to be told apart by their text.
import { hashBytes } from '../../matcher/text/hash.js';
import { largest, withRoom } from '../../tally/columns.js';
import type { PackedTexts } from '../../tally/texts.js';

const HASH_BITS = 16;
/** The hash reads whole words. */
const PADDING = 16;

let padded = new Uint8Array(0);
let words = new DataView(padded.buffer);

export class HashCounts {
  private readonly counts: Uint32Array;
  private readonly mask: number;

  /** Few requests get few counts, since there may be thousands of small rows. */
  constructor(requests: number) {
    this.counts = new Uint32Array(2 ** Math.min(HASH_BITS, 32 - Math.clz32(requests)));
    this.mask = this.counts.length - 1;
  }

  get highest(): number {
    return largest(this.counts, 0, this.counts.length);
  }

  /** `hash` is as in the `urlHash` column. */
  of(hash: number): number {
    return this.counts[hash & this.mask];
  }

  add(hash: number, requests: number): void {
    this.counts[hash & this.mask] += requests;
  }

  addText({ bytes, starts }: PackedTexts, url: number, requests: number): void {
    const length = starts[url + 1] - starts[url];
    if (length + PADDING > padded.length) words = new DataView((padded = withRoom(padded, length + PADDING)).buffer);
    for (let i = 0; i < length; i++) padded[i] = bytes[starts[url] + i];
    this.add(hashBytes(words, 0, length) >>> (32 - HASH_BITS), Math.ceil(requests));
  }
}
