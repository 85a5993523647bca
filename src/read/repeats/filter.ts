// Marks the lines of a batch that repeat others, and collects what is needed to find out which those are.
import { crc32 } from 'node:zlib';
import type { Matcher } from '../../matcher/matcher.js';
import { Answer, Extra, LineKind, Slot } from '../../matcher/protocol.js';
import type { LineFilter } from '../../scan/scanner.js';
import type { TextList } from '../../tally/texts.js';
import { keyOf, KeyWriter, type KeyBlock } from './keys.js';
import { Mark } from './log-keys.js';
import { RequestIds, requestKey, type ContestedIds } from './request-ids.js';
import { KeySpill } from './spill.js';

/** What a pass is to find out, and what earlier passes over the same files found. */
export interface KnownRepeats {
  collects: 'keys' | 'sample' | 'nothing';
  sampledShare?: number;
  /** The keys outlive the scan, to be stored. */
  keepsKeys?: boolean;
  /** By task: a Mark for each line that is not blank. */
  marks: Map<number, Uint8Array>;
  ids: ContestedIds;
}

/** Lines are sampled by a byte of a hash of their time and length, so that equal lines are sampled together. */
const enum Sample {
  Mixer = 0x9e3779b1 | 0,
  Bits = 8,
  Hashes = 1 << Bits,
}

export class RepeatFilter implements LineFilter {
  readonly ids: RequestIds;
  private readonly keys = new KeyWriter();
  private readonly spill: KeySpill;
  private readonly sample: number[] = [];
  private sites: TextList | undefined;
  /** By the scanner's number for a host, which differs between threads. */
  private readonly siteHashes = new Map<number, number>([[Answer.NoSite, 0]]);
  private task = 0;
  private marks: Uint8Array | undefined;
  /** The task's lines so far. */
  private count = 0;

  constructor(private readonly known: KnownRepeats) {
    this.spill = new KeySpill(known.keepsKeys ? Infinity : undefined);
    this.ids = new RequestIds(known.ids);
  }

  attach(matcher: Matcher, sites: TextList): void {
    if (this.known.collects === 'keys') matcher.include(Extra.RequestHashes);
    this.sites = sites;
  }

  startTask(task: number): void {
    this.task = task;
    this.marks = this.known.marks.get(task);
    this.count = 0;
  }

  endTask(): { keys: KeyBlock[]; sample: number[] } {
    return { keys: this.spill.store(this.keys.take()), sample: this.sample.splice(0) };
  }

  /** Sets the kind of each repeat among the matcher's first `size` records. */
  mark(matcher: Matcher, size: number, hasIds: boolean): void {
    if (this.known.collects === 'keys') this.collectKeys(matcher, size);
    else if (this.known.collects === 'sample') this.collectSample(matcher, size);
    else if (this.marks) this.applyMarks(matcher, size, this.marks);
    if (hasIds) this.markIds(matcher, size);
  }

  private collectKeys(matcher: Matcher, size: number): void {
    matcher.fingerprint(size);
    const { records } = matcher;
    const { keys } = this;
    let site: number = Answer.NoSite;
    let siteHash = 0;
    for (let record = 0; record < size * Slot.Count; record += Slot.Count) {
      const kind: LineKind = records[record + Slot.Kind];
      const isCrawler = kind - LineKind.Person;
      const lineHash = records[record + Slot.Fingerprint];
      if (isCrawler >>> 0 <= 1) {
        if (records[record + Slot.Site] !== site) siteHash = this.hashOfSite((site = records[record + Slot.Site]));
        const time = records[record + Slot.Time] >>> 0;
        keys.addRequest(lineHash, records[record + Slot.RequestHash], isCrawler, time, siteHash);
      } else if (kind !== LineKind.Blank) keys.addOther(lineHash);
    }
  }

  private hashOfSite(site: number): number {
    const hash = this.siteHashes.get(site) ?? (crc32(this.sites?.at(site) ?? '') >>> 4 || 1);
    this.siteHashes.set(site, hash);
    return hash;
  }

  private collectSample({ bytes, records }: Matcher, size: number): void {
    const below = Math.ceil(Sample.Hashes * (this.known.sampledShare ?? 1));
    for (let record = 0; record < size * Slot.Count; record += Slot.Count) {
      const start = records[record + Slot.Line];
      const end = records[record + Slot.Line + 1];
      const hash = Math.imul(Math.imul(records[record + Slot.Time], Sample.Mixer) ^ (end - start), Sample.Mixer);
      if (hash >>> (32 - Sample.Bits) >= below) continue;
      const isCrawler = records[record + Slot.Kind] - LineKind.Person;
      // This pass hashes no requests. The rest of this hash stands in, so that lines that are sampled together count as one.
      if (isCrawler >>> 0 <= 1)
        this.sample.push(keyOf(crc32(bytes.subarray(start, end)), hash << Sample.Bits, isCrawler));
    }
  }

  private applyMarks({ records }: Matcher, size: number, marks: Uint8Array): void {
    for (let record = 0; record < size * Slot.Count; record += Slot.Count) {
      const kind: LineKind = records[record + Slot.Kind];
      if (kind === LineKind.Blank) continue;
      const mark: Mark = marks[this.count++];
      if (mark === Mark.Repeated) records[record + Slot.Kind] = LineKind.Repeated;
      else if (mark === Mark.AlreadyRead) records[record + Slot.Kind] = LineKind.Blank;
    }
  }

  private markIds(matcher: Matcher, size: number): void {
    const { bytes, records } = matcher;
    for (let record = 0; record < size * Slot.Count; record += Slot.Count) {
      const kind: LineKind = records[record + Slot.Kind];
      const id = records[record + Slot.Id];
      const idEnd = records[record + Slot.Id + 1];
      // An id of one byte is the `-` of a missing one.
      if ((kind !== LineKind.Person && kind !== LineKind.Crawler) || idEnd - id < 2) continue;
      const key = requestKey(bytes, id, idEnd, records[record + Slot.Target], records[record + Slot.Target + 1]);
      if (!this.ids.claim(key, this.task)) records[record + Slot.Kind] = LineKind.Repeated;
    }
  }
}
