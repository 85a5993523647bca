// A night's lines alone can mislead: pace carries over from run to run, and excuses depend on the history. So before the
// digest speaks, the audit judges again what is stored, in two steps that read as little as they can:
//
//   the days around the night, without and with its lines     crawlers that came under a delay
//   the whole history, as a report does                       crawlers whose record may have changed
import { keyOf } from '../answers/digest/changes.js';
import { groupRows, lastOffence, type CrawlerRecord } from '../answers/digest/crawler-records.js';
import { mayHaveChanged, withinHistory, withPaceAdded } from '../answers/digest/verdicts.js';
import { isViolator } from '../audit/offences.js';
import type { AuditResult, CrawlerRow } from '../audit/result.js';
import { byRowKey, rowKeyOf, seriesKeyOf } from '../audit/row-keys.js';
import { DAY, startOfDay } from '../base/time.js';
import type { State } from '../history/state/state.js';
import type { StoredDay } from '../history/store/days.js';
import { timesOf } from '../tally/input.js';
import { ALL_TIME, seriesKey, type Period, type Tally } from '../tally/tally.js';
import { auditStored } from './history.js';

export interface NearbyDays {
  period: Period;
  days: StoredDay[];
}

export interface Rechecked {
  /** The night's rows, with the offences that its lines add to the history. */
  crawlers: CrawlerRow[];
  /** The keys of crawlers with offences on record, all of which the history now excuses. */
  cleared: Set<string>;
}

/** Call it before the tally is stored. */
export function nearbyDaysOf(state: State, { files }: Tally): NearbyDays {
  const { from, until } = timesOf(files);
  if (from > until) return { period: ALL_TIME, days: [] };
  const period = { since: startOfDay(from) - DAY, until: startOfDay(until) + 2 * DAY };
  return { period, days: state.tallies.during(period) };
}

export async function recheck(
  state: State,
  { result, before }: { result: AuditResult; before: NearbyDays },
  records: readonly CrawlerRecord[],
): Promise<Rechecked> {
  const cleared = new Set<string>();
  // The first lines are the whole history.
  if (records.length === 0) return { crawlers: result.crawlers, cleared };
  const known = new Map(records.map((record) => [keyOf(record), record]));
  const alone = groupRows(result.crawlers);
  const paced = groupRows(await addPace(state, [...alone.values()].flat(), before));
  const doubtful = [...paced].filter(([key, rows]) => mayHaveChanged(known.get(key), alone.get(key) ?? [], rows));
  const doubtfulRows = doubtful.flatMap(([, rows]) => rows);
  const history = groupRows(await auditRows(state, doubtfulRows, ALL_TIME));
  const { keptSince = 0 } = state.settings();

  for (const [key, rows] of doubtful) {
    const whole = history.get(key);
    if (!whole) continue;
    const last = lastOffence(known.get(key));
    const inHistory = byRowKey(whole);
    // All its offences are news, on whichever nights they fell.
    const isAllNews = last === undefined && whole.some(isViolator);
    paced.set(key, isAllNews ? whole : rows.map((row) => withinHistory(row, inHistory.get(rowKeyOf(row)))));
    // An offence that has been deleted has not been excused.
    if (last !== undefined && last >= keptSince && !whole.some(isViolator)) cleared.add(key);
  }
  return { crawlers: [...paced.values()].flat(), cleared };
}

async function addPace(state: State, rows: readonly CrawlerRow[], { period, days }: NearbyDays): Promise<CrawlerRow[]> {
  const cameBefore = new Set(days.map(seriesKey));
  const wanted = rows.filter((row) => row.pace !== null && cameBefore.has(seriesKeyOf(row)));
  const before = byRowKey(await auditRows(state, wanted, period, days));
  const after = byRowKey(await auditRows(state, wanted, period));
  return rows.map((row) => withPaceAdded(row, before.get(rowKeyOf(row)), after.get(rowKeyOf(row))));
}

/** The stored rows of the same crawlers as these, by the stored options and evidence. */
async function auditRows(
  state: State,
  rows: readonly CrawlerRow[],
  period: Period,
  days?: readonly StoredDay[],
): Promise<CrawlerRow[]> {
  if (rows.length === 0) return [];
  const keys = new Set(rows.map(seriesKeyOf));
  const { result } = await auditStored(state, period, { detail: false }, { keys, days });
  return result.crawlers.filter((row) => keys.has(seriesKeyOf(row)));
}
