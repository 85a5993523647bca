// One row of the audit as a case: only what has no excuse is charged, and each charge comes with its lines.
import { isServed, type Fetch } from '../../audit/fetches.js';
import { findDensestRun } from '../../audit/pace/densest-run.js';
import { bindingDelay } from '../../audit/pace/limits.js';
import type { CrawlerRow, LoggedAt, LogPosition, RobotsFetch, RuleFinding } from '../../audit/result.js';
import { periodAt, type RulePeriod } from '../../audit/rule-periods.js';
import { loggedAt } from '../../audit/times.js';
import { compareText, sumBy } from '../../base/collections.js';
import { isoTime, secondsOf } from '../../base/time.js';
import type { Identities } from '../../identity/types.js';
import type { Crawler } from '../../rules/crawlers/types.js';
import { lineAt } from '../../rules/robots/lines.js';
import { NO_VERSION, type Rulebook } from '../../rules/sites/rulebook.js';
import { GroupBy } from '../../tally/group-by.js';
import { positionOf, textAt, type Run } from '../../tally/runs.js';
import type { AuditedTally } from '../../audit/audited.js';
import { redactTarget, redactText, shortLogName } from './redact.js';
import type { BrokenPace, BrokenRule, EvidenceCase } from './result.js';

const MOST_RULES = 10;
const MOST_FETCHES = 5;
const MOST_ADDRESSES = 50;
/** Of a longer run of requests that came too fast, half of these are shown from each end. */
const MOST_OF_A_RUN = 10;
/** An explanation may end in advice to the site's owner. */
const OWNERS_ADVICE = / Name it in robots\.txt.*/;

export interface CaseSettings extends AuditedTally {
  redacts: boolean;
  /** The name under which a row's site is shown. */
  siteOf: (row: CrawlerRow) => string | null;
}

/** What is known about one row of the audit, beyond the row itself. */
interface RowContext {
  row: CrawlerRow;
  crawler: Crawler;
  periods: readonly RulePeriod[];
  fetches: readonly Fetch[];
  /** The row's requests, read anew at each call. */
  batches(): Iterable<readonly Run[]>;
}

export function buildCase(context: RowContext, settings: CaseSettings): EvidenceCase {
  const { row, fetches } = context;
  const { unexcused: charged } = row;
  const rules = row.rules.filter(({ unexcused }) => unexcused > 0).sort((a, b) => b.unexcused - a.unexcused);
  const pace = charged.tooFast > 0 ? findBrokenPace(context, settings.tolerance) : null;
  const hours = row.hours?.rules.find(({ unexcused }) => unexcused > 0);
  const cited = [
    ...rules.slice(0, MOST_RULES).flatMap(({ first, examples }) => [first, ...examples]),
    pace?.run.at(-1),
    hours?.first,
  ].filter((at) => at !== undefined);
  const reading = findFetchBeforeOffence(fetches, cited);
  const own = fetches.filter(({ isOutside }) => !isOutside);
  const show = (fetch: Fetch): RobotsFetch => shorten({ ...loggedAt(fetch), status: fetch.status }, settings);
  return {
    site: settings.siteOf(row),
    identity: row.identity === 'verified' ? 'verified' : 'unchecked',
    verdict: row.verdict,
    requests: row.requests,
    bytes: row.cost.bytes,
    peakPerMinute: row.cost.peakPerMinute,
    firstSeen: row.firstSeen,
    lastSeen: row.lastSeen,
    userAgents: [...new Set(settings.redacts ? row.userAgents.map(redactText) : row.userAgents)],
    charged,
    excused: {
      disallowed: row.disallowed - charged.disallowed,
      tooFast: row.tooFast - charged.tooFast,
      offHours: row.offHours - charged.offHours,
    },
    explanations: row.explanations.map((explanation) => explanation.replace(OWNERS_ADVICE, '')),
    versions: row.verdict === 'unjudged' ? [] : versionsMet(context, settings.rulebook),
    rules: rules.slice(0, MOST_RULES).map((rule) => brokenRule(rule, settings)),
    pace: pace && { ...pace, run: pace.run.map((request) => shorten(request, settings)) },
    hours: hours
      ? { version: hours.version, line: hours.line, text: hours.text, first: shorten(hours.first, settings) }
      : null,
    fetches: { count: own.length, latest: own.slice(-MOST_FETCHES).map(show) },
    afterReading: reading && { fetch: show(reading.fetch), request: shorten(reading.request, settings) },
    addresses: listAddresses(context, settings.identities),
  };
}

function findFetchBeforeOffence(
  fetches: readonly Fetch[],
  charged: readonly LoggedAt[],
): { fetch: Fetch; request: LoggedAt } | null {
  for (const { time, file, line } of charged.toSorted((a, b) => compareText(a.time, b.time))) {
    const seconds = secondsOf(time);
    const fetch = fetches.findLast((each) => isServed(each) && each.time < seconds);
    if (fetch) return { fetch, request: { time, file, line } };
  }
  return null;
}

function shorten<At extends LogPosition>(at: At, { tally }: CaseSettings): At {
  const logs = tally.files.map(({ name }) => name);
  return { ...at, file: shortLogName(at.file, logs) };
}

function brokenRule(
  { version, line, text, unexcused, first, examples }: RuleFinding,
  settings: CaseSettings,
): BrokenRule {
  const pattern = lineAt(settings.rulebook.robots(version), line)?.value;
  const samples = examples.map((example) => {
    const { method, path, userAgent } = example;
    const redacted = {
      method: redactText(method),
      path: redactTarget(path, pattern),
      userAgent: redactText(userAgent),
    };
    return shorten(settings.redacts ? { ...example, ...redacted } : example, settings);
  });
  return { version, line, text, charged: unexcused, first: shorten(first, settings), samples };
}

function versionsMet(context: RowContext, { versions }: Rulebook): number[] {
  const met = new Set<number>();
  for (const batch of context.batches()) {
    for (const { requests, start, end } of batch)
      for (let i = start; i < end; i++) met.add(periodAt(context.periods, requests.time[i]).version);
  }
  for (const { version } of context.row.rules) met.add(version);
  met.delete(NO_VERSION);
  return [...met].sort((a, b) => versions[a].from - versions[b].from);
}

function findBrokenPace(context: RowContext, tolerance: number): BrokenPace | null {
  const found = findDensestRun({ ...context, tolerance }, () => context.batches(), MOST_OF_A_RUN);
  if (!found) return null;
  const { period, shown, ...figures } = found;
  const { line, text } = bindingDelay(period.directives)!;
  const run = shown.map(({ run, index }) => ({
    ...loggedAt({ time: run.requests.time[index], ...positionOf(run, index) }),
    address: textAt(run, 'address', index),
    status: run.requests.status[index],
  }));
  return { version: period.version, line, text, ...figures, run };
}

/** The addresses that it came from, and what vouches for each. */
function listAddresses(context: RowContext, identities: Identities | undefined): EvidenceCase['addresses'] {
  const uses = new GroupBy('address');
  const none = uses.keys.numberOf('');
  for (const batch of context.batches()) uses.add(batch);
  const { name, identity, requests: all } = context.row;
  const listed = uses
    .busiest(MOST_ADDRESSES, (number) => number !== none)
    .map(({ key: address, requests, first, last }) => {
      const proofs = identity === 'verified' ? (identities?.proofs(name, address) ?? []) : [];
      const bases = proofs
        .filter((proof) => proof.identity === 'verified' && proof.from <= last && first < proof.until)
        .map(({ basis }) => basis);
      return { address, requests, first: isoTime(first), last: isoTime(last), verifiedBy: [...new Set(bases)] };
    });
  const otherRequests = all - uses.requestsOf(none) - sumBy(listed, ({ requests }) => requests);
  return { listed, others: uses.keys.length - 1 - listed.length, otherRequests };
}
