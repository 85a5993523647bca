// Adds up the requests of one row after another.
import { getOrAdd } from '../../base/collections.js';
import { STATUS_COUNT } from '../../base/statuses.js';
import { isoTime } from '../../base/time.js';
import { NO_VERSION } from '../../rules/sites/rulebook.js';
import { RulingFlag } from '../../tally/ruling.js';
import { comparePositions, positionOf, type Run } from '../../tally/runs.js';
import type { UrlCounts, UrlRow } from './result.js';

const NO_STATUSES = Object.freeze({});

export class Figures {
  private requests = 0;
  private bytes = 0;
  private millis = 0;
  private smartphone = 0;
  private disallowed = 0;
  private firstTime = Infinity;
  private lastRun: Run | null = null;
  private lastIndex = 0;
  private readonly byStatus = new Uint32Array(STATUS_COUNT);
  private statuses: number[] = [];
  /** Nearly all rows have one status. An object with such keys is slow to make, so equal rows share a frozen one. */
  private readonly shared = new Map<number, UrlCounts['statuses']>();

  clear(): void {
    for (const status of this.statuses) this.byStatus[status] = 0;
    this.statuses = [];
    this.requests = this.bytes = this.millis = this.smartphone = this.disallowed = 0;
    this.firstTime = Infinity;
    this.lastRun = null;
  }

  add(run: Run, index: number, isSmartphone: boolean): void {
    const { time, status, bytes, duration } = run.requests;
    this.requests++;
    this.bytes += bytes[index];
    this.millis += duration[index];
    if (isSmartphone) this.smartphone++;
    if (run.ruling.flags & RulingFlag.Disallowed) this.disallowed++;
    if (status[index] !== 0 && this.byStatus[status[index]]++ === 0) this.statuses.push(status[index]);
    this.firstTime = Math.min(this.firstTime, time[index]);
    if (!this.isLater(run, index)) return;
    this.lastRun = run;
    this.lastIndex = index;
  }

  counts(isTimed: boolean): UrlCounts {
    const { requests, bytes } = this;
    return { requests, statuses: this.countStatuses(), bytes, meanMillis: this.meanMillis(isTimed) };
  }

  /** `isJudged` says whether a robots.txt was given for the site. */
  row(
    url: string | null,
    who: Pick<UrlRow, 'crawler' | 'site' | 'identity'>,
    isTimed: boolean,
    isJudged: boolean,
  ): UrlRow {
    const { requests, lastRun, lastIndex } = this;
    const ruling = isJudged && lastRun?.ruling.version !== NO_VERSION ? lastRun?.ruling : undefined;
    return {
      url,
      crawler: who.crawler,
      site: who.site,
      identity: who.identity,
      requests,
      statuses: this.countStatuses(),
      bytes: this.bytes,
      meanMillis: this.meanMillis(isTimed),
      firstSeen: lastRun && isoTime(this.firstTime),
      lastSeen: lastRun && isoTime(lastRun.requests.time[lastIndex]),
      lastStatus: (lastRun?.requests.status[lastIndex] ?? 0) || null,
      smartphone: this.smartphone,
      desktop: requests - this.smartphone,
      disallowed: isJudged ? this.disallowed : 0,
      allowed: ruling ? !(ruling.flags & RulingFlag.Disallowed) : null,
    };
  }

  private meanMillis(isTimed: boolean): number | null {
    return isTimed && this.requests > 0 ? Math.round(this.millis / this.requests) : null;
  }

  private countStatuses(): UrlCounts['statuses'] {
    const { statuses, byStatus } = this;
    if (statuses.length === 0) return NO_STATUSES;
    const make = () => Object.fromEntries(statuses.map((status) => [status, byStatus[status]]));
    if (statuses.length > 1) return make();
    return getOrAdd(this.shared, byStatus[statuses[0]] * STATUS_COUNT + statuses[0], () => Object.freeze(make()));
  }

  /** Within a second, the order of the log decides: a redirect and its target often share one. */
  private isLater(run: Run, index: number): boolean {
    const { lastRun, lastIndex } = this;
    if (!lastRun) return true;
    const lead = run.requests.time[index] - lastRun.requests.time[lastIndex];
    if (lead !== 0 || run.requests.status[index] === lastRun.requests.status[lastIndex]) return lead > 0;
    return comparePositions(positionOf(run, index), positionOf(lastRun, lastIndex)) > 0;
  }
}
