// Writes down every crawler request in columns, and a few of them whole as examples.
import { canonicalAddress } from '../../base/endpoints.js';
import { RequestFlag, Slot } from '../../matcher/protocol.js';
import { ColumnWriter } from '../../tally/column-writer.js';
import { withRoom, type ColumnName } from '../../tally/columns.js';
import { ExampleKeeper, priorityOf, type DraftExample } from '../../tally/examples.js';
import { foldThreadTallies } from '../../tally/fold.js';
import { KeyTable } from '../../tally/key-table.js';
import type { Tally } from '../../tally/tally.js';
import type { TextTable } from '../../tally/texts.js';
import { joinThreadTallies, OUTSIDE_PERIOD, type ThreadTally } from '../../tally/thread-tally.js';
import { ScanResolver } from '../resolver.js';
import { unfoldedBy } from '../rules.js';
import { spanText } from '../span-text.js';
import type { Batch, Collector, CollectorType } from './collector.js';
import { RequestTexts, type KeptTexts } from './request-texts.js';

/** The RequestFlag bits that a Run keeps. */
const TRAITS = RequestFlag.NotPage | RequestFlag.Get | RequestFlag.Head;
const ALWAYS_IN_USE: ColumnName[] = ['time', 'line', 'status', 'bytes', 'duration', 'urlHash', 'address'];

export const crawlerRequests: CollectorType<KeptTexts, ThreadTally, Omit<Tally, 'files'>> = {
  readsBrowsers: false,
  create: (kept, resolver) => new CrawlerRequests(kept, resolver),
  merge: (tallies, locators, rules) => joinThreadTallies(foldThreadTallies(tallies, unfoldedBy(rules)), locators),
};

class CrawlerRequests implements Collector<ThreadTally> {
  private readonly groups = new KeyTable();
  private readonly texts: RequestTexts;
  private readonly columns: readonly ColumnName[];
  private readonly writer: ColumnWriter;
  private examples = new ExampleKeeper();
  private siteRequests = new Float64Array(0);

  constructor(
    kept: KeptTexts,
    private readonly resolver: ScanResolver,
  ) {
    this.texts = new RequestTexts(kept, resolver);
    this.columns = [...ALWAYS_IN_USE, ...this.texts.columns];
    this.writer = new ColumnWriter(this.columns);
  }

  add(batch: Batch): void {
    this.siteRequests = withRoom(this.siteRequests, this.resolver.sites.length);
    // Most logs name no site.
    if (this.siteRequests.length === 1) this.siteRequests[0] += batch.requests.length;
    else countSites(batch.matcher.records, batch.requests, this.siteRequests);
    this.addLines(batch, batch.crawlerRequests, 0);
    this.addLines(batch, batch.outsidePeriod, OUTSIDE_PERIOD);
  }

  drain(): ThreadTally {
    const { sites, crawlers, addresses, rulings } = this.resolver;
    const tally = {
      sites: sites.pack(),
      siteRequests: withRoom(this.siteRequests, sites.length),
      crawlers: crawlers.pack(),
      texts: { ...this.texts.pack(), address: addresses.pack() },
      rulings: rulings.all,
      groups: this.groups.toArray(),
      columns: this.columns,
      blocks: this.writer.drain(),
      examples: this.examples.kept,
    };
    this.examples = new ExampleKeeper();
    this.siteRequests = new Float64Array(0);
    return tally;
  }

  private addLines(batch: Batch, lines: Int32Array, mark: number): void {
    if (lines.length === 0) return;
    const firstRow = this.writer.reserve(lines.length, batch.firstLine + lines[lines.length - 1]);
    this.writeRows(batch, lines, mark, firstRow);
    this.texts.writeRows(batch, lines, this.writer, firstRow);
  }

  private writeRows(batch: Batch, lines: Int32Array, mark: number, firstRow: number): void {
    const { matcher, firstLine } = batch;
    const { records, recordFloats } = matcher;
    const { groups, examples } = this;
    const { rulings } = this.resolver;
    const { group: groupOf, rows } = this.writer;
    const { time, line, status, bytes, duration, urlHash, address } = rows;
    for (let i = 0, row = firstRow; i < lines.length; i++, row++) {
      const record = lines[i] * Slot.Count;
      // In the order of GroupKey.
      const group = (groupOf[row] = groups.numberOf(
        records[record + Slot.Site],
        records[record + Slot.Crawler],
        rulings.numberOf(matcher, records, record),
        (records[record + Slot.Flags] & TRAITS) | mark,
      ));
      time[row] = records[record + Slot.Time];
      line[row] = firstLine + lines[i];
      status[row] = records[record + Slot.Status];
      bytes[row] = recordFloats[(record + Slot.Bytes) >> 1];
      duration[row] = records[record + Slot.Duration];
      urlHash[row] = records[record + Slot.UrlHash] >>> 16;
      address[row] = records[record + Slot.Address];
      const priority = priorityOf(records[record + Slot.UrlHash]);
      if (mark === 0 && examples.wants(group, priority, time[row]))
        examples.keep(group, exampleOf(batch, record, priority, line[row], this.resolver.addresses));
    }
  }
}

function countSites(records: Int32Array, lines: Int32Array, counts: Float64Array): void {
  for (let i = 0; i < lines.length; i++) counts[records[lines[i] * Slot.Count + Slot.Site]]++;
}

function exampleOf(
  { matcher, escapes }: Batch,
  record: number,
  priority: number,
  line: number,
  addresses: TextTable,
): DraftExample {
  const { records } = matcher;
  // Nothing is judged by an address from a header, but where the log has no other, it is the one to look the line up by.
  const address =
    addresses.at(records[record + Slot.Address]) ||
    canonicalAddress(spanText(matcher, record + Slot.Forwarded, escapes));
  return {
    priority,
    time: records[record + Slot.Time] >>> 0,
    line,
    address: addresses.numberOf(address),
    status: records[record + Slot.Status],
    method: spanText(matcher, record + Slot.Method),
    path: spanText(matcher, record + Slot.Target),
    userAgent: spanText(matcher, record + Slot.Agent, escapes),
  };
}
