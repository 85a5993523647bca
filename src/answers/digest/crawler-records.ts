// Keeps each crawler's record from run to run. Only days with log lines count, so a silent log does not make a violator look stopped.
import { isViolator, OFFENCES, unexcusedOf, type Offence } from '../../audit/offences.js';
import { burdenOfRow } from '../../audit/ranking.js';
import type { CrawlerRow, Refusal } from '../../audit/result.js';
import { hasStopped, OFFENDING_DAYS_KEPT, offencesByDay } from '../../audit/stops.js';
import { addTo, groupBy, sumBy } from '../../base/collections.js';
import { DAY, isoDate, isoTime, secondsOf } from '../../base/time.js';
import { keyOf, whoIs, type Changes, type Stop, type Violator, type Who, type Worsening } from './changes.js';

/** A day is worse if it has this many times the offences of the worst before it, and this many more. */
const SURGE = { factor: 2, margin: 20 };

export interface CrawlerRecord extends Who {
  firstSeen: number;
  lastSeen: number;
  isViolator: boolean;
  /** The latest days with offences that nothing excuses, in order, and how many. */
  offences: [day: number, count: number][];
  /** The kinds that it has committed since it last became a violator. */
  kinds: Offence[];
  /** The latest day on which it did something that was excused, or 0. */
  lastExcused: number;
  /** Whether it was being refused when it last offended. */
  isRefused?: boolean;
}

interface Calendar {
  coverage: ReadonlyMap<string | null, readonly number[]>;
  /** The time of the oldest request. */
  beginning: number;
  /** False if the run's lines say nothing of the present, or some could not be read. */
  mayStop: boolean;
}

type Update = Pick<Changes, 'newViolators' | 'worse' | 'stopped' | 'newCrawlers' | 'refused' | 'ongoing' | 'past'> & {
  standings: CrawlerRecord[];
};

export function updateRecords(
  known: readonly CrawlerRecord[],
  crawlers: readonly CrawlerRow[],
  cleared: ReadonlySet<string>,
  calendar: Calendar,
): Update {
  const update: Update = {
    newViolators: [],
    worse: [],
    stopped: [],
    newCrawlers: [],
    refused: [],
    ongoing: [],
    past: [],
    standings: [],
  };
  const standings = new Map(known.map((record) => [keyOf(record), record]));
  for (const [key, record] of standings) {
    if (!cleared.has(key)) continue;
    if (record.isViolator) update.stopped.push({ ...describeStop(record), how: 'cleared' });
    standings.set(key, { ...record, isViolator: false, offences: [], kinds: [] });
  }
  for (const [key, rows] of groupRows(crawlers)) {
    const before = standings.get(key);
    const after = addRows(before, rows);
    standings.set(key, after);
    if (!before && !after.impostor)
      update.newCrawlers.push({ ...whoIs(rows[0]), requests: sumBy(rows, (row) => row.requests) });
    if (!rows.some(isViolator)) continue;

    const violator = describeViolator(rows, before?.isRefused);
    const { refusal } = violator;
    if (calendar.mayStop) after.isRefused = refusal !== null;
    const kinds = OFFENCES.filter((offence) => violator.unexcused[offence] > 0);
    if (before?.isViolator) {
      const newOffences = calendar.mayStop ? kinds.filter((kind) => !before.kinds.includes(kind)) : [];
      const surge = findSurge(before, after, calendar);
      after.kinds = [...before.kinds, ...newOffences];
      // A crawler that is refused often retries, which would look like getting worse.
      if (refusal) update.refused.push({ ...violator, refusal, isNew: calendar.mayStop && !before.isRefused });
      else if (surge || newOffences.length > 0) update.worse.push({ ...violator, newOffences, surge });
      else update.ongoing.push(violator);
    } else if (isQuiet(after, calendar) || lastOffence(after) === lastOffence(before)) update.past.push(violator);
    else {
      const previous = lastOffence(before);
      Object.assign(after, { isViolator: true, kinds });
      update.newViolators.push({ ...violator, previously: previous === undefined ? null : isoDate(previous) });
    }
  }
  for (const [key, record] of standings) {
    if (!calendar.mayStop || !record.isViolator || !isQuiet(record, calendar)) continue;
    standings.set(key, { ...record, isViolator: false });
    update.stopped.push(describeStop(record));
  }
  const unchanged = new Set(known);
  update.standings = [...standings.values()].filter((record) => !unchanged.has(record));
  update.newCrawlers.sort((a, b) => b.requests - a.requests);
  return update;
}

/** A crawler's verified and unchecked requests are kept together, so that a stale address list makes no news. */
export function groupRows(crawlers: readonly CrawlerRow[]): Map<string, CrawlerRow[]> {
  const judged = crawlers.filter(({ verdict }) => verdict !== 'unjudged');
  return groupBy(judged, (row) => keyOf(whoIs(row)));
}

function addRows(before: CrawlerRecord | undefined, rows: readonly CrawlerRow[]): CrawlerRecord {
  const fresh = { firstSeen: Infinity, lastSeen: 0, isViolator: false, offences: [], kinds: [], lastExcused: 0 };
  const record: CrawlerRecord = { ...whoIs(rows[0]), ...fresh, ...before };
  const offences = new Map(record.offences);
  for (const row of rows) {
    record.firstSeen = Math.min(record.firstSeen, secondsOf(row.firstSeen));
    record.lastSeen = Math.max(record.lastSeen, secondsOf(row.lastSeen));
    for (const { day, charged, excused } of offencesByDay(row)) {
      if (charged > 0) addTo(offences, day, charged);
      if (excused > 0) record.lastExcused = Math.max(record.lastExcused, day);
    }
  }
  record.offences = [...offences].sort(([a], [b]) => a - b).slice(-OFFENDING_DAYS_KEPT);
  return record;
}

export function lastOffence(record: CrawlerRecord | undefined): number | undefined {
  return record?.offences.at(-1)?.[0];
}

function isQuiet({ offences, site }: CrawlerRecord, { coverage }: Calendar): boolean {
  const days = offences.map(([day]) => day);
  return hasStopped(days, coverage.get(site) ?? []);
}

/** A day is reported once, by the run that takes its count over the limit. */
function findSurge(before: CrawlerRecord, after: CrawlerRecord, { beginning }: Calendar): Worsening['surge'] {
  const counted = new Map(before.offences);
  const latest = lastOffence(before) ?? 0;
  let worst = 0;
  let usual = 0;
  let surge: Worsening['surge'] = null;
  for (const [day, offences] of after.offences) {
    const limit = Math.max(usual * SURGE.factor, usual + SURGE.margin);
    if (worst > 0 && day >= latest && offences >= limit && (counted.get(day) ?? 0) < limit)
      surge = { day: isoDate(day), offences, before: worst };
    worst = Math.max(worst, offences);
    // The history may begin late in its first day, whose count is then scaled up to a whole day.
    usual = Math.max(usual, (offences * DAY) / Math.min(DAY, day + DAY - beginning));
  }
  return surge;
}

function describeViolator(rows: readonly CrawlerRow[], wasRefused = false): Violator {
  const broken = rows.flatMap(({ rules, pace, hours, unexcused }) => [
    rules.find((rule) => rule.unexcused > 0),
    unexcused.tooFast > 0 ? pace : null,
    unexcused.offHours > 0 ? hours : null,
  ]);
  return {
    ...whoIs(rows[0]),
    unexcused: unexcusedOf(rows),
    broke: [...new Set(broken.flatMap((rule) => rule?.text ?? []))],
    refusal: refusalOfAll(rows.filter(isViolator), wasRefused),
  };
}

/** A night's few requests may be too few to show a refusal, but are enough to show that a known one goes on. */
function refusalOfAll(rows: readonly CrawlerRow[], wasRefused: boolean): Refusal | null {
  const refusals = rows.flatMap((row) => {
    const { refused } = burdenOfRow(row);
    const admitted = Math.max(0, row.requests - row.robotsTxt.fetches - refused);
    return row.refusal ?? (wasRefused && refused > admitted ? { since: row.firstSeen, refused, admitted } : []);
  });
  if (refusals.length < rows.length) return null;
  return {
    since: refusals.map(({ since }) => since).sort()[0],
    refused: sumBy(refusals, ({ refused }) => refused),
    admitted: sumBy(refusals, ({ admitted }) => admitted),
  };
}

function describeStop(record: CrawlerRecord): Stop {
  const { name, site, impostor, lastSeen, lastExcused } = record;
  const last = lastOffence(record) ?? 0;
  const how = lastSeen < last + DAY ? 'absent' : lastExcused > last ? 'excused' : 'keptRules';
  return { name, site, impostor, how, lastOffence: isoDate(last), lastSeen: isoTime(lastSeen) };
}
