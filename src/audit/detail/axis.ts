// Cuts the period into slots of a round length, few enough to draw.
import { DAY, HOUR, isoTime, MINUTE } from '../../base/time.js';
import type { TimeAxis } from './result.js';

const MOST_SLOTS = 200;
/** Each divides a day, so that slots add up to days. */
const SHORT_SLOTS = [MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY];

export class Axis {
  /** What to count by: a slot, or a day if slots are longer. */
  readonly grain: number;
  private readonly seconds: number;
  private readonly start: number;
  private readonly slots: number;

  /** `from` and `until` are the first and last request. No slot is shorter than `shortest`. */
  constructor(from: number, until: number, shortest = MINUTE) {
    const least = Math.max(shortest, (until - from + 1) / (MOST_SLOTS - 1));
    this.seconds = SHORT_SLOTS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
    this.grain = Math.min(this.seconds, DAY);
    this.start = from - (from % this.grain);
    this.slots = this.slotOf(until) + 1;
  }

  describe(): TimeAxis {
    return { start: isoTime(this.start), seconds: this.seconds, slots: this.slots };
  }

  spread(counts: Iterable<readonly [time: number, count: number, ...unknown[]]>): number[] {
    const slots = new Array<number>(this.slots).fill(0);
    for (const [time, count] of counts) slots[Math.max(0, Math.min(this.slotOf(time), this.slots - 1))] += count;
    return slots;
  }

  private slotOf(time: number): number {
    return Math.floor((time - this.start) / this.seconds);
  }
}
