// Checks that each of several logs still gets new lines. One silent server would otherwise hide behind the others.
import { groupBy, maxOf } from '../../base/collections.js';
import { fileName } from '../../base/names.js';
import { DAY, HOUR, isoTime } from '../../base/time.js';
import { isDated, logOf } from '../../rules/sites/hostless.js';
import type { FileTally } from '../../tally/input.js';
import type { HealthEvent } from './changes.js';
import type { DigestInput } from './input.js';

/** Well under a day, so that a nightly run that starts early still counts. It is also the time between reminders. */
export const SILENCE = 20 * HOUR;
/** A retired server's files may stay for good, so the reminders end. */
const REMINDED_FOR = 7 * DAY;
/** A log that is often idle is reported only after `factor` times its usual idle period. */
const IDLE_PERIODS = { factor: 2, kept: 10 };

/** One log through all its rotations. */
export interface LogActivity {
  log: string;
  /** The time in its newest line. */
  latestRequest: number;
  /** The last run that read a request from it. */
  fedAt: number;
  /** False for a dated file that no second one has followed: exporters give each file a name of its own. */
  isRegular: boolean;
  /** How long the log has been idle while other logs had requests, or 0. */
  lull: number;
  /** The lengths of the latest idle periods that ended with new lines. */
  lulls: number[];
  /** The first and the last run that reported the present silence. */
  warned: { from: number; last: number } | null;
}

/** `isCurrent`: the run read present-day lines, so a log that has none stands out. */
export function checkEachLog(
  known: readonly LogActivity[],
  { tally: { files }, now }: DigestInput,
  isCurrent: boolean,
): { feeds: LogActivity[]; health: HealthEvent[] } {
  const feeds = new Map(known.map((each) => [each.log, { ...each }]));
  const logs = groupBy(files, ({ name }) => logOf(name));
  const newest = Math.min(now, latestIn(files));
  const health: HealthEvent[] = [];
  for (const [log, rotations] of logs) {
    const before = feeds.get(log);
    const latest = latestIn(rotations);
    const name = nameOf(rotations);
    if (latest > Math.min(now, before?.latestRequest ?? newest - SILENCE)) {
      if (before?.warned) health.push({ kind: 'resumed', message: `${name} has new lines again.` });
      const lulls = [...(before?.lulls ?? []), ...(before?.lull ? [before.lull] : [])].slice(-IDLE_PERIODS.kept);
      const isRegular = !isDated(name) || rotations.length > 1;
      const latestRequest = Math.min(now, latest);
      feeds.set(log, { log, latestRequest, fedAt: now, isRegular, lull: 0, lulls, warned: null });
    } else if (before && isCurrent && rotations.every(({ requests, problem }) => requests === 0 && problem === null)) {
      before.lull = now - before.fedAt;
      if (!isDue(before, now)) continue;
      before.warned = { from: before.warned?.from ?? now, last: now };
      const message = `${name} has had no request since that of ${isoTime(before.latestRequest)}, while other logs have. Check that its server still writes to it.`;
      health.push({ kind: 'silent', message });
    }
  }
  return { feeds: [...feeds.values()].filter(({ log, fedAt }) => logs.has(log) || now - fedAt < REMINDED_FOR), health };
}

/** The usual idle period is the second longest, so that one outage does not hide the next. */
function isDue({ isRegular, lull, lulls, warned }: LogActivity, now: number): boolean {
  if (warned) return now - warned.last >= SILENCE && now - warned.from < REMINDED_FOR;
  const usual = lulls.toSorted((a, b) => b - a).at(1) ?? 0;
  return isRegular && lull >= Math.max(SILENCE, usual * IDLE_PERIODS.factor);
}

function latestIn(files: readonly FileTally[]): number {
  return maxOf(files, ({ requests, until }) => (requests > 0 ? until : -Infinity), -Infinity);
}

/** The live file has the shortest name, or else the latest date. */
function nameOf(rotations: readonly FileTally[]): string {
  const lengthOf = (path: string): number => fileName(path).length;
  return rotations.map(({ name }) => name).reduce((a, b) => (lengthOf(a) < lengthOf(b) ? a : b));
}
