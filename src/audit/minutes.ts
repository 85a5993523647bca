// A row's requests in each minute of the clock, which give its peak rate and show since when it has been refused.
import { getOrAdd } from '../base/collections.js';
import { IS_REFUSAL } from '../base/statuses.js';
import { HOUR, MINUTE } from '../base/time.js';
import { withRoom, type Column } from '../tally/columns.js';
import { RulingFlag } from '../tally/ruling.js';
import type { Run } from '../tally/runs.js';
import type { MinuteAnswers } from '../tally/refusal.js';

/** The counts of one minute. Requests for robots.txt stand apart, since a block lets them through on purpose. */
const enum Count {
  Admitted,
  Refused,
  Robots,
  Size,
}
const COUNTS_PER_HOUR = (HOUR / MINUTE) * Count.Size;

export class MinuteCounts {
  /** By an hour's first second: where its minutes begin in `counts`. */
  private readonly hours = new Map<number, number>();
  private counts = new Uint32Array(0);

  add({ requests: { time, status }, ruling, start, end }: Run): void {
    const isRobots = (ruling.flags & RulingFlag.Robots) !== 0;
    for (let at = start; at < end;) {
      const hour = time[at] - (time[at] % HOUR);
      const first = this.placeOf(hour) + (isRobots ? Count.Robots : Count.Admitted);
      at = countHour(time, status, at, end, hour, isRobots ? 0 : Count.Refused, this.counts, first);
    }
  }

  /** The most requests in one minute. */
  get peak(): number {
    const { counts } = this;
    let peak = 0;
    for (let at = 0; at < this.hours.size * COUNTS_PER_HOUR; at += Count.Size)
      peak = Math.max(peak, counts[at + Count.Admitted] + counts[at + Count.Refused] + counts[at + Count.Robots]);
    return peak;
  }

  /** The minutes that have a request other than for robots.txt. It yields none if nothing was ever refused. */
  *newestFirst(): Generator<MinuteAnswers> {
    if (!this.counts.some((count, at) => count > 0 && at % Count.Size === (Count.Refused as number))) return;
    for (const [hour, first] of [...this.hours].sort(([a], [b]) => b - a)) {
      for (let minute = HOUR / MINUTE - 1; minute >= 0; minute--) {
        const at = first + minute * Count.Size;
        const [admitted, refused] = [this.counts[at + Count.Admitted], this.counts[at + Count.Refused]];
        if (admitted + refused > 0) yield { start: hour + minute * MINUTE, admitted, refused };
      }
    }
  }

  private placeOf(hour: number): number {
    const first = getOrAdd(this.hours, hour, () => this.hours.size * COUNTS_PER_HOUR);
    this.counts = withRoom(this.counts, first + COUNTS_PER_HOUR);
    return first;
  }
}

/** Counts requests from `at` on while they lie in the hour, and returns where it stopped. A refused one counts `shift` further on. */
function countHour(
  time: Uint32Array,
  status: Column,
  at: number,
  end: number,
  hour: number,
  shift: number,
  counts: Uint32Array,
  first: number,
): number {
  for (; at < end; at++) {
    const second = time[at] - hour;
    if (second < 0 || second >= HOUR) break;
    counts[first + ((second / MINUTE) | 0) * Count.Size + IS_REFUSAL[status[at]] * shift]++;
  }
  return at;
}
