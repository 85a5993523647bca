// A row's requests, and when they came.
import { addTo, getOrAdd } from '../base/collections.js';
import { isoDate, startOfDay } from '../base/time.js';
import { sumOf, type Column } from '../tally/columns.js';
import { RulingFlag } from '../tally/ruling.js';
import type { Run } from '../tally/runs.js';
import type { Axis } from './detail/axis.js';
import type { Timeline } from './detail/result.js';
import type { CrawlerDay } from './result.js';
import { TimeCounts } from './time-counts.js';

export class Traffic {
  requests = 0;
  firstSeen = Infinity;
  lastSeen = 0;
  /** The audits of pace and of hours fill in their own. */
  readonly counts: Record<keyof Timeline | 'bytes', TimeCounts>;
  private readonly statusesByDay = new Map<number, Map<number, number>>();

  constructor(grain: number) {
    const make = (): TimeCounts => new TimeCounts(grain);
    this.counts = {
      requests: make(),
      disallowed: make(),
      tooFast: make(),
      offHours: make(),
      robotsFetches: make(),
      bytes: make(),
    };
  }

  /** Logs are nearly in order, so a run is counted in a few long stretches. */
  add(run: Run, isJudged: boolean): void {
    const { counts } = this;
    const { requests, ruling, end } = run;
    for (let start = run.start, next; start < end; start = next) {
      const from = counts.requests.startOf(requests.time[start]);
      const until = from + counts.requests.grain;
      next = run.from >= from && run.until < until ? end : endOfStretch(requests.time, start, end, from, until);
      counts.requests.add(from, next - start);
      counts.bytes.add(from, sumOf(requests.bytes, start, next));
      countStatuses(
        requests.status,
        start,
        next,
        getOrAdd(this.statusesByDay, startOfDay(from), () => new Map()),
      );
      if (isJudged && ruling.flags & RulingFlag.Disallowed) counts.disallowed.add(from, next - start);
      if (ruling.flags & RulingFlag.Fetch) counts.robotsFetches.add(from, next - start);
    }
    this.requests += end - run.start;
    this.firstSeen = Math.min(this.firstSeen, run.from);
    this.lastSeen = Math.max(this.lastSeen, run.until);
  }

  get days(): CrawlerDay[] {
    const byDay = (name: keyof Traffic['counts']) => this.counts[name].byDay();
    const [disallowed, tooFast, offHours, bytes] = (['disallowed', 'tooFast', 'offHours', 'bytes'] as const).map(byDay);
    return [...byDay('requests')]
      .sort(([a], [b]) => a - b)
      .map(([day, requests]) => ({
        day: isoDate(day),
        requests,
        disallowed: disallowed.get(day) ?? 0,
        tooFast: tooFast.get(day) ?? 0,
        offHours: offHours.get(day) ?? 0,
        bytes: bytes.get(day) ?? 0,
        statuses: Object.fromEntries(this.statusesByDay.get(day) ?? []),
      }));
  }

  timeline(axis: Axis): Timeline {
    const { requests, disallowed, tooFast, offHours, robotsFetches } = this.counts;
    return {
      requests: axis.spread(requests),
      disallowed: axis.spread(disallowed),
      tooFast: axis.spread(tooFast),
      offHours: axis.spread(offHours),
      robotsFetches: axis.spread(robotsFetches),
    };
  }
}

/** By status. All zero between calls. */
const statusCounts = new Uint32Array(2 ** 16);

/** A log without statuses has 0 for each, which is not counted. */
function countStatuses(status: Column, start: number, end: number, counts: Map<number, number>): void {
  const met: number[] = [];
  for (let i = start; i < end; i++) if (statusCounts[status[i]]++ === 0) met.push(status[i]);
  for (const each of met) {
    if (each !== 0) addTo(counts, each, statusCounts[each]);
    statusCounts[each] = 0;
  }
}

/** The first request from `start` on that is not in `from <= time < until`. */
function endOfStretch(time: Uint32Array, start: number, end: number, from: number, until: number): number {
  while (start < end && time[start] >= from && time[start] < until) start++;
  return start;
}
