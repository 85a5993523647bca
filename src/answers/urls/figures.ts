// Adds up the requests of one row.
import { isoTime } from '../../base/time.js';
import { NO_VERSION } from '../../rules/sites/rulebook.js';
import { RulingFlag } from '../../tally/ruling.js';
import { comparePositions, positionOf, type Run } from '../../tally/runs.js';
import type { UrlCounts, UrlRow } from './result.js';

export class Figures {
  private requests = 0;
  private bytes = 0;
  private millis = 0;
  private smartphone = 0;
  private disallowed = 0;
  private readonly statuses: UrlCounts['statuses'] = {};
  private firstTime = Infinity;
  private lastRun: Run | null = null;
  private lastIndex = 0;

  add(run: Run, index: number, isSmartphone: boolean): void {
    const { time, status, bytes, duration } = run.requests;
    this.requests++;
    this.bytes += bytes[index];
    this.millis += duration[index];
    if (isSmartphone) this.smartphone++;
    if (run.ruling.flags & RulingFlag.Disallowed) this.disallowed++;
    if (status[index] !== 0) this.statuses[status[index]] = (this.statuses[status[index]] ?? 0) + 1;
    this.firstTime = Math.min(this.firstTime, time[index]);
    if (this.isLater(run, index)) [this.lastRun, this.lastIndex] = [run, index];
  }

  counts(isTimed: boolean): UrlCounts {
    const { requests, statuses, bytes } = this;
    return {
      requests,
      statuses,
      bytes,
      meanMillis: isTimed && requests > 0 ? Math.round(this.millis / requests) : null,
    };
  }

  /** Fills in all that a row says of its requests. */
  describe(row: UrlRow, isTimed: boolean, isJudged: boolean): void {
    const { lastRun, lastIndex } = this;
    if (!lastRun) return;
    Object.assign(row, this.counts(isTimed));
    row.firstSeen = isoTime(this.firstTime);
    row.lastSeen = isoTime(lastRun.requests.time[lastIndex]);
    row.lastStatus = lastRun.requests.status[lastIndex] || null;
    row.smartphone = this.smartphone;
    row.desktop = this.requests - this.smartphone;
    if (!isJudged) return;
    row.disallowed = this.disallowed;
    if (lastRun.ruling.version !== NO_VERSION) row.allowed = !(lastRun.ruling.flags & RulingFlag.Disallowed);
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
