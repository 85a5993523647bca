// The requests of one site that had one kind of trouble. No URL becomes a string until a problem has to be described.
import { addTo } from '../../base/collections.js';
import { mayNeedMask } from '../../base/masks.js';
import { withRoom } from '../../tally/columns.js';
import type { Run } from '../../tally/runs.js';
import { isDuring, type Period } from '../../tally/tally.js';
import type { TextList, TextTable } from '../../tally/texts.js';
import { TextCounts } from './places.js';

/** The 32-bit words of a request. */
const enum Word {
  Time,
  Status,
  Url,
  Count,
}

export interface TroubledCounts {
  /** In order. */
  times: Uint32Array;
  statuses: Map<number, number>;
  crawlers: TextCounts;
  urls: TextCounts;
  withoutUrl: number;
}

export class TroubledRequests {
  length = 0;
  private words = new Uint32Array(0);
  /** From `start` up to the next source, requests are this crawler's, and their URLs are numbers into this list. */
  private readonly sources: { start: number; crawler: string; urls: TextList }[] = [];

  add(crawler: string, { requests, origin }: Run, index: number): void {
    const source = this.sources.at(-1);
    if (source?.urls !== origin.texts.url || source.crawler !== crawler)
      this.sources.push({ start: this.length, crawler, urls: origin.texts.url });
    const at = this.length++ * Word.Count;
    const words = (this.words = withRoom(this.words, at + Word.Count));
    words[at + Word.Time] = requests.time[index];
    words[at + Word.Status] = requests.status[index];
    words[at + Word.Url] = requests.url[index];
  }

  timeAt(index: number): number {
    return this.words[index * Word.Count + Word.Time];
  }

  during(period: Period): TroubledCounts {
    const { words, sources } = this;
    const counts = { statuses: new Map<number, number>(), crawlers: new TextCounts(), urls: new TextCounts() };
    const times = new Uint32Array(this.length);
    let [found, withoutUrl] = [0, 0];
    for (const [index, { start, crawler, urls }] of sources.entries()) {
      const byUrl = new Map<number, number>();
      const [before, end] = [found, sources.at(index + 1)?.start ?? this.length];
      for (let at = start * Word.Count; at < end * Word.Count; at += Word.Count) {
        if (!isDuring(period, words[at + Word.Time])) continue;
        times[found++] = words[at + Word.Time];
        addTo(counts.statuses, words[at + Word.Status]);
        addTo(byUrl, words[at + Word.Url]);
      }
      counts.crawlers.add(counts.crawlers.texts.numberOf(crawler), found - before);
      for (const [url, requests] of byUrl) {
        if (url === 0) withoutUrl += requests;
        else counts.urls.add(adoptUrl(counts.urls.texts, urls, url), requests);
      }
    }
    return { ...counts, times: times.subarray(0, found).sort(), withoutUrl };
  }
}

/** Masking is slow, and few URLs need it. */
function adoptUrl(table: TextTable, urls: TextList, url: number): number {
  const { bytes, starts } = urls.unmasked;
  return mayNeedMask(bytes, starts[url], starts[url + 1])
    ? table.numberOf(urls.at(url))
    : table.adopt(urls.unmasked, url);
}
