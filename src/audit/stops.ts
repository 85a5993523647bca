// When a violator has stopped. The digest and the reports go by this one rule.
import { ascending } from '../base/collections.js';
import { DAY, isoDate, secondsOf } from '../base/time.js';
import { isViolator, OFFENCES } from './offences.js';
import type { CrawlerRow } from './result.js';

/** The days without an offence after which a violator has stopped. */
const FEWEST_QUIET_DAYS = 7;
export const MOST_QUIET_DAYS = 60;
/** Only the pauses between so many of its latest days with offences count. */
export const OFFENDING_DAYS_KEPT = 30;

/** The date of a violator's last offence, if it has stopped. `logged` are the days for which its site has logs. */
export function stopOf(row: CrawlerRow, logged: readonly number[]): string | null {
  if (!isViolator(row)) return null;
  const charged = offencesByDay(row).flatMap(({ day, charged }) => (charged > 0 ? day : []));
  const days = ascending(charged).slice(-OFFENDING_DAYS_KEPT);
  return hasStopped(days, logged) ? isoDate(days[days.length - 1]) : null;
}

/** A violator that has paused and resumed must be quiet for twice that pause, or it would be reported as stopped and new by turns. */
export function hasStopped(offending: readonly number[], logged: readonly number[]): boolean {
  const pauses = offending.slice(1).map((day, index) => (day - offending[index]) / DAY);
  const habits = pauses.filter((pause) => pause < MOST_QUIET_DAYS).map((pause) => 2 * pause);
  const quietDays = Math.min(MOST_QUIET_DAYS, Math.max(FEWEST_QUIET_DAYS, ...habits));
  const last = offending.at(-1) ?? 0;
  return logged.filter((day) => day > last).length >= quietDays;
}

/**
 * One entry for each day and kind of offence. Daily counts do not say which offences were excused. Excuses expire, so
 * the latest offences are taken as the unexcused ones.
 */
export function offencesByDay(row: CrawlerRow): { day: number; charged: number; excused: number }[] {
  return OFFENCES.flatMap((offence) => {
    let left = row.unexcused[offence];
    return row.days.toReversed().map((counts) => {
      const charged = Math.min(left, counts[offence]);
      left -= charged;
      return { day: secondsOf(counts.day), charged, excused: counts[offence] - charged };
    });
  });
}
