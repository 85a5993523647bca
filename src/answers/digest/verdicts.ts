// Brings the rows of one night's audit into line with audits of the history. It compares counts, and judges nothing.
import { isViolator, OFFENCES, unexcusedOf } from '../../audit/offences.js';
import type { CrawlerRow, Excuse } from '../../audit/result.js';
import type { CrawlerRecord } from './crawler-records.js';

/** These excuses rest on fetches of robots.txt, of which the history has more than a night's audit looks at. */
const FROM_FETCHES: readonly Excuse[] = ['notServed', 'grace'];

/** `before` and `after` audit the days around the night, without and with its lines. The night is charged with the difference. */
export function withPaceAdded(
  row: CrawlerRow,
  before: CrawlerRow | undefined,
  after: CrawlerRow | undefined,
): CrawlerRow {
  if (!before || !after) return row;
  const added = (now: number, earlier = 0): number => Math.max(0, now - earlier);
  const days = after.days.flatMap((counts) => {
    const [own, earlier] = [row, before].map((each) => each.days.find(({ day }) => day === counts.day));
    const tooFast = added(counts.tooFast, earlier?.tooFast);
    return own || tooFast > 0 ? { ...(own ?? { ...counts, disallowed: 0, offHours: 0 }), tooFast } : [];
  });
  const excuses = [...new Set([...row.excuses, ...after.excuses])];
  return withUnexcused(
    { ...row, tooFast: added(after.tooFast, before.tooFast), pace: after.pace, days, excuses },
    { ...row.unexcused, tooFast: added(after.unexcused.tooFast, before.unexcused.tooFast) },
  );
}

/** Whether an audit of the whole history could contradict a crawler's record. `alone` are the night's own rows. */
export function mayHaveChanged(
  record: CrawlerRecord | undefined,
  alone: readonly CrawlerRow[],
  rows: readonly CrawlerRow[],
): boolean {
  const unexcused = unexcusedOf(rows);
  const kinds = OFFENCES.filter((offence) => unexcused[offence] > 0);
  // Good conduct can excuse a violator, as its early requests become a smaller share.
  if (record?.isViolator) return kinds.length === 0 || kinds.some((kind) => !record.kinds.includes(kind));
  if (kinds.length > 0 || alone.some(isViolator)) return true;
  // If each night is within the share of stray requests, only early requests at the join of two nights can exceed it.
  const isStrayAcrossRuns = rows.some((row, at) => row.excuses.includes('stray') && row.tooFast > alone[at].tooFast);
  return isStrayAcrossRuns || alone.some(({ excuses }) => excuses.some((excuse) => FROM_FETCHES.includes(excuse)));
}

/** A night has no more offences than the history that holds it. */
export function withinHistory(row: CrawlerRow, whole: CrawlerRow | undefined): CrawlerRow {
  if (!whole) return row;
  const unexcused = { ...row.unexcused };
  for (const offence of OFFENCES) unexcused[offence] = Math.min(unexcused[offence], whole.unexcused[offence]);
  return withUnexcused(row, unexcused);
}

function withUnexcused(row: CrawlerRow, unexcused: CrawlerRow['unexcused']): CrawlerRow {
  const rules = row.rules.map((rule) => ({ ...rule, unexcused: Math.min(rule.unexcused, unexcused.disallowed) }));
  const otherwise = isViolator(row) ? 'excused' : row.verdict;
  return { ...row, rules, unexcused, verdict: OFFENCES.some((kind) => unexcused[kind] > 0) ? 'violator' : otherwise };
}
