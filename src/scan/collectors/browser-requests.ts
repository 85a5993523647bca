// Keeps what it takes to tell disguised crawlers from people: who loaded assets, and a row for each other request.
import { isRedirect } from '../../base/statuses.js';
import { classOfAgent } from '../../disguises/agents.js';
import { ALIBI_WORDS, Alibis, networkSampling } from '../../disguises/alibis.js';
import { isNeeded, keepNeeded, type ThreadBrowsers } from '../../disguises/browser-rows.js';
import { BurdenCount } from '../../disguises/burden.js';
import { findDisguises } from '../../disguises/find.js';
import {
  Half,
  hashClient,
  hashNetwork,
  Row,
  RowFlag,
  ROWS_PER_BLOCK,
  SENDER_SHIFT,
  Word,
} from '../../disguises/rows.js';
import { isPageShape, Shaper } from '../../disguises/shapes.js';
import type { Matcher } from '../../matcher/matcher.js';
import { Limit, RequestFlag, Slot } from '../../matcher/protocol.js';
import { NO_VERSION } from '../../rules/sites/rulebook.js';
import type { BrowserTraffic } from '../../tally/browser-traffic.js';
import { RulingFlag } from '../../tally/ruling.js';
import { OTHER_HOSTS } from '../../tally/tally.js';
import { TextTable } from '../../tally/texts.js';
import { ScanResolver } from '../resolver.js';
import { spanText } from '../span-text.js';
import { clientLow, givesAlibi, isLoadedAsset, networkHashOf, SignSearch } from './browser-signs.js';
import type { Batch, Collector, CollectorType } from './collector.js';
import { ReferralCount } from './referrals.js';
import { ReferrerOrigins } from './referrer-origins.js';

/** Past these limits, further sites share one number, further shapes are all '', and further rules are not named. */
const MOST = { sites: 4096, shapes: 500_000, rules: 0xffff };
/** A successful answer with fewer bytes than this is a pixel or a script's call, and no page. */
const SMALLEST_PAGE = 512;
const NO_CONTENT = 204;
const AGENT_SLOTS = 1 << 17;
const FIRST_SWEEP = 32;

export const browserRequests: CollectorType<true, ThreadBrowsers, BrowserTraffic> = {
  readsBrowsers: true,
  sharedWords: ALIBI_WORDS,
  create: (_, resolver, shared) => new BrowserCollector(resolver, shared),
  merge: (parts) => findDisguises(parts),
};

class BrowserCollector implements Collector<ThreadBrowsers> {
  /** It takes megabytes, so it is made only when there are lines for it. */
  private writer: BrowserWriter | undefined;

  constructor(
    private readonly resolver: ScanResolver,
    private readonly sharedAlibis?: Int32Array,
  ) {}

  add(batch: Batch): void {
    this.open().add(batch);
  }

  drain(): ThreadBrowsers {
    const drained = this.open().finish();
    this.writer = undefined;
    return drained;
  }

  private open(): BrowserWriter {
    return (this.writer ??= new BrowserWriter(this.resolver, new Alibis(this.sharedAlibis)));
  }
}

class BrowserWriter {
  private blocks: Uint32Array[] = [];
  private readonly row = new Row();
  private rowsSeen = 0;
  /** The number of blocks at which the rows that are no longer needed are next dropped. */
  private nextSweep = FIRST_SWEEP;
  private readonly sampling = { clients: 1, networks: 1 };
  private readonly burden = new BurdenCount();
  private readonly referrals = new ReferralCount();
  private readonly origins = new ReferrerOrigins();
  private readonly signs = new SignSearch();
  /** For one batch: each line's client, pairs of a client's and its network's hash, and the lines that give no alibi. */
  private readonly clients = new Int32Array(Limit.Batch);
  private readonly newAlibis = new Int32Array(Limit.Batch * 2);
  private readonly others = new Int32Array(Limit.Batch);
  private readonly otherClients = new Int32Array(Limit.Batch);
  private readonly shaper = new Shaper();
  private readonly shapes = new TextTable();
  /** By shape. */
  private readonly isPageShape: boolean[] = [];
  private readonly rules = [{ version: NO_VERSION, line: 0 }];
  /** By ruling: its number among `rules`. */
  private readonly ruleNumbers: number[] = [];
  /** Remembers the class of a user-agent by its hash: pairs of a hash and a class. */
  private readonly agentClasses = new Int32Array(AGENT_SLOTS * 2);

  constructor(
    private readonly resolver: ScanResolver,
    private readonly alibis: Alibis,
  ) {
    this.shapes.numberOf('');
  }

  add(batch: Batch): void {
    const { matcher, browserRequests: lines } = batch;
    const { alibis, sampling, others, otherClients, origins } = this;
    origins.startBatch(batch);
    this.signs.note(batch, origins, Math.min(this.resolver.sites.length, MOST.sites + 1));
    this.referrals.noteReferrers(batch);
    const count = this.takeAlibis(matcher, lines);
    this.rowsSeen += count;
    sampling.clients = alibis.sampling;
    sampling.networks = networkSampling(this.rowsSeen);
    for (let i = 0; i < count; i++) {
      const record = others[i] * Slot.Count;
      const referrerFlags = origins.read(batch, record);
      const sender = this.referrals.add(batch, record, origins.sender);
      const network = sampling.networks > 1 ? networkHashOf(matcher.records, record) : 0;
      if (!isNeeded(otherClients[i], network, alibis, sampling)) continue;
      matcher.examineBrowser(others[i]);
      this.addRow(batch, record, referrerFlags | (sender << SENDER_SHIFT));
    }
  }

  /**
   * Counts all lines, and notes the alibis that they give. The other lines go to `others`, and their number is returned.
   * Which of the two a line is cannot be predicted, so each is written to both lists, and only one list grows.
   */
  private takeAlibis(matcher: Matcher, lines: Int32Array): number {
    const { records, recordFloats } = matcher;
    const { burden, clients, newAlibis, others, otherClients } = this;
    let alibis = 0;
    let count = 0;
    for (let i = 0; i < lines.length; i++) {
      const record = lines[i] * Slot.Count;
      const bytes = recordFloats[(record + Slot.Bytes) >> 1];
      burden.add(
        records[record + Slot.Time] >>> 0,
        records[record + Slot.Status],
        bytes,
        records[record + Slot.Duration],
      );
      const high = records[record + Slot.Client];
      const low = clientLow(records, record);
      newAlibis[alibis] = otherClients[count] = clients[i] = hashClient(high, low);
      newAlibis[alibis + 1] = hashNetwork(high, low);
      others[count] = lines[i];
      const isAlibi = givesAlibi(records, record);
      alibis += isAlibi * 2;
      count += 1 - isAlibi;
    }
    this.alibis.prefetch(clients.subarray(0, lines.length));
    this.alibis.add(newAlibis.subarray(0, alibis));
    return count;
  }

  finish(): ThreadBrowsers {
    const { row, rowsSeen, rules } = this;
    const signs = this.signs.bySite;
    const blocks = this.blocks.map((block) => (block === row.words ? block.subarray(0, row.at) : block));
    return {
      // The join would drop these rows too, but on one thread.
      blocks: keepNeeded(blocks, this.alibis, this.sampling),
      rowsSeen,
      alibis: this.alibis.words,
      sites: signs.map((_, site) => (site < MOST.sites ? this.resolver.sites.at(site) : OTHER_HOSTS)),
      signs,
      shapes: this.shapes.pack(),
      rules,
      totals: this.burden.totals,
      referrals: this.referrals.totals,
    };
  }

  private addRow(batch: Batch, record: number, referrerFlags: number): void {
    const { matcher } = batch;
    const { records, recordFloats } = matcher;
    const { row, shaper } = this;
    if (row.at === row.words.length) this.startBlock();
    const flags = records[record + Slot.Flags];
    const status = records[record + Slot.Status];
    const bytes = recordFloats[(record + Slot.Bytes) >> 1];
    shaper.read(matcher.bytes, records[record + Slot.Target], records[record + Slot.Target + 1]);
    const shape = this.numberOfShape();
    const isShown =
      !isRedirect(status) &&
      status !== NO_CONTENT &&
      !(status === 200 && bytes > 0 && bytes < SMALLEST_PAGE && flags & RequestFlag.Get);
    const isPage =
      flags & (RequestFlag.Get | RequestFlag.Head) &&
      !(flags & RequestFlag.NotPage) &&
      isShown &&
      this.isPageShape[shape];
    row.setWord(Word.ClientHigh, records[record + Slot.Client]);
    row.setWord(Word.ClientLow, clientLow(records, record));
    row.setWord(Word.Time, records[record + Slot.Time]);
    row.setWord(Word.Shape, shape);
    row.setWord(Word.Bytes, Math.min(bytes, 2 ** 32 - 1));
    row.setWord(Word.Duration, records[record + Slot.Duration]);
    row.setHalf(Half.Url, records[record + Slot.UrlHash] >>> 16);
    row.setHalf(Half.Status, status);
    row.setHalf(Half.Agent, this.classOfAgent(batch, record));
    row.setHalf(Half.Site, Math.min(records[record + Slot.Site], MOST.sites));
    row.setHalf(Half.Rule, this.numberOfRule(matcher, record));
    row.setHalf(
      Half.Flags,
      (isPage ? RowFlag.Page : 0) |
        (shaper.isTracked ? RowFlag.Tracked : 0) |
        (isLoadedAsset(records, record) ? RowFlag.BarePicture : 0) |
        referrerFlags,
    );
    row.at += Word.Size;
  }

  /** A page is logged before its assets, so most rows turn out to have an alibi a moment after they were written. */
  private startBlock(): void {
    if (this.blocks.length >= this.nextSweep) {
      this.blocks = keepNeeded(this.blocks, this.alibis, this.sampling);
      this.nextSweep = Math.max(FIRST_SWEEP, this.blocks.length * 2);
    }
    this.row.pointAt(new Uint32Array(ROWS_PER_BLOCK * Word.Size), 0);
    this.blocks.push(this.row.words);
  }

  private numberOfShape(): number {
    const { shapes, shaper } = this;
    shapes.isClosed = shapes.length >= MOST.shapes;
    const shape = Math.max(0, shapes.numberOfBytes(shaper.shape, 0, shaper.length));
    while (this.isPageShape.length <= shape) this.isPageShape.push(isPageShape(shapes.at(this.isPageShape.length)));
    return shape;
  }

  private classOfAgent({ matcher, escapes }: Batch, record: number): number {
    const { agentClasses } = this;
    const hash = matcher.records[record + Slot.AgentHash];
    const slot = ((hash >>> 8) % AGENT_SLOTS) * 2;
    if (agentClasses[slot] !== hash) {
      agentClasses[slot] = hash;
      agentClasses[slot + 1] = classOfAgent(spanText(matcher, record + Slot.Agent, escapes));
    }
    return agentClasses[slot + 1];
  }

  private numberOfRule(matcher: Matcher, record: number): number {
    const { rulings } = this.resolver;
    const number = rulings.numberOf(matcher, matcher.records, record);
    const { version, line, flags } = rulings.all[number];
    if (!(flags & RulingFlag.Disallowed)) return 0;
    return (this.ruleNumbers[number] ??= this.rules.length < MOST.rules ? this.rules.push({ version, line }) - 1 : 0);
  }
}
