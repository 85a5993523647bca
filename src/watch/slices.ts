// A slice is what a scanner collected from a short stretch of the logs. A window's tally is the merge of its slices,
// so no line is read again at a refresh.
import { maxOf } from '../base/collections.js';
import type { ThreadBrowsers } from '../disguises/browser-rows.js';
import type { LogFormat } from '../formats/format.js';
import type { LogFile } from '../input/log-files.js';
import { joinResults } from '../read/join.js';
import type { Section } from '../scan/line-counter.js';
import type { ScanRules } from '../scan/rules.js';
import { Scanner, type ScannerSettings } from '../scan/scanner.js';
import type { Period, Tally } from '../tally/tally.js';
import type { ThreadTally } from '../tally/thread-tally.js';
import type { Lines } from './decode.js';

/** Some consecutive lines of one log. */
interface Stretch {
  log: number;
  format: LogFormat;
  /** The number of that log's lines that were read before. */
  rowsBefore: number;
}

export interface Slice {
  /** It belongs to the window that holds this time: that of its latest request. */
  time: number;
  sections: (Section & Stretch)[];
  crawlers: ThreadTally;
  browsers: ThreadBrowsers;
}

export type SliceSettings = Omit<ScannerSettings, 'period' | 'collect'>;

export class SliceWriter {
  private sections: Slice['sections'] = [];
  private stretch: Stretch | undefined;

  static async create(settings: SliceSettings): Promise<SliceWriter> {
    const period = { since: 0, until: Infinity };
    const collect = { crawlerRequests: { urls: 'troubled' }, browserRequests: true } as const;
    return new SliceWriter(await Scanner.create({ ...settings, period, collect }), period);
  }

  /** The scanner looks at `period` anew for each batch. */
  private constructor(
    private readonly scanner: Scanner,
    private readonly period: Period,
  ) {}

  write({ bytes, format }: Lines, period: Period, log: number, rowsBefore: number, host?: string): void {
    const { scanner } = this;
    if (this.stretch?.log !== log || this.stretch.format !== format) {
      this.endStretch();
      this.stretch = { log, format, rowsBefore };
      scanner.setDefaultHost(host);
      scanner.setFormat(format);
    }
    Object.assign(this.period, period);
    scanner.write(bytes);
    scanner.lines.finish();
  }

  /** Null if nothing was written. The slice is dated `atLatest` if it holds no request, or one from the future. */
  take(atLatest: number): Slice | null {
    this.endStretch();
    const sections = this.sections.splice(0);
    if (sections.length === 0) return null;
    const { crawlerRequests, browserRequests } = this.scanner.drain();
    return {
      time: Math.min(atLatest, maxOf(sections, ({ counts }) => counts.until) || atLatest),
      sections,
      crawlers: crawlerRequests as ThreadTally,
      browsers: browserRequests as ThreadBrowsers,
    };
  }

  private endStretch(): void {
    if (this.stretch) this.sections.push({ ...this.scanner.endSection(), ...this.stretch });
    this.stretch = undefined;
  }
}

/** The lines and the crawlers' requests of these slices, which stay as they are. */
export function tallyOf(slices: readonly Slice[], logs: readonly LogFile[], rules: ScanRules): Tally {
  const sections = slices.flatMap((slice) => slice.sections);
  const files = logs.map((file, index) => {
    return { ...file, resume: { offset: 0, rows: sections.find(({ log }) => log === index)?.rowsBefore ?? 0 } };
  });
  // A log is described by the format of its first task, and its latest lines show best what that is.
  const formats = new Map(sections.map(({ log, format }) => [log, format]));
  let task = 0;
  const results = slices.map(({ crawlers, sections: own }) => ({
    collected: { crawlerRequests: { ...crawlers, blocks: [...crawlers.blocks] } },
    tasks: own.map((each) => ({
      ...each,
      task: task++,
      format: formats.get(each.log)!,
      passedOver: null,
      problem: null,
    })),
  }));
  const tasks = sections.map(({ log }) => ({ file: log, start: 0, end: Infinity }));
  return joinResults({ files, tasks, rules, collect: { crawlerRequests: { urls: 'troubled' } } }, results);
}
