// Audits any period of the history that nightly runs have stored.
import type { AuditResult } from '../audit/result.js';
import { typedHost } from '../base/endpoints.js';
import { isoTime } from '../base/time.js';
import { mergeScans } from '../disguises/merge.js';
import { correctForLateRobots } from '../history/state/late-robots.js';
import { readState } from '../history/state/open.js';
import { versionsAsSeen } from '../history/state/seen.js';
import type { State } from '../history/state/state.js';
import { seriesOfFetches, unpackDays, type StoredDay } from '../history/store/days.js';
import { Rulebook } from '../rules/sites/rulebook.js';
import { unfoldedBy, type ScanRules } from '../scan/rules.js';
import { timesOf } from '../tally/input.js';
import { isDuring, type Period, type Series, type Tally } from '../tally/tally.js';
import { previousPeriod, type CompareOptions } from './compare.js';
import type { HistoryOptions } from './options.js';
import { auditTally, checkAuditOptions, periodOf, type Audited, type EarlierChecks } from './audit-route.js';

/** A stored period. Its requests are read on demand, so it can be used only while the state is open. */
interface History {
  tally: Tally;
  rules: ScanRules;
  notes: string[];
}

/** Narrows an audit to the rows of some crawlers. Their counts and verdicts are as in the audit of all. */
export interface Selection {
  isWanted: (series: Series) => boolean;
  /** In place of all the period's records. */
  days?: readonly StoredDay[];
}

export function auditHistory(options: HistoryOptions & CompareOptions): Promise<AuditResult> {
  const period = periodOf(options);
  return readState(options.state, async (state) => (await auditStored(state, period, options)).result);
}

export async function auditStored(
  state: State,
  period: Period,
  options: Omit<HistoryOptions, 'state'> & CompareOptions,
  selection?: Selection,
): Promise<Audited> {
  const { tally, rules, notes } = loadHistory(state, period, options.site, selection);
  await checkAuditOptions(options, rules);
  const kept = state.settings();
  const settings = {
    ...options,
    tolerance: options.tolerance ?? kept.tolerance,
    trustedProxies: options.trustedProxies?.length ? options.trustedProxies : kept.trustedProxies,
  };
  const comparison = options.compare
    ? { period, logsFrom: Math.max(state.lineCounts.beginning(), kept.keptSince ?? 0) }
    : undefined;
  const earlierChecks = storedChecks(state, tally, comparison && previousPeriod(period, tally).since);
  return auditTally(tally, rules, settings, { notes, earlierChecks, comparison });
}

function loadHistory(state: State, asked: Period, site?: string, selection?: Selection): History {
  const { keptSince = 0 } = state.settings();
  const period = { since: Math.max(asked.since, keptSince), until: asked.until };
  const rules = storedRules(state, site);
  const wholeFiles = state.lineCounts.during(period);
  const notes =
    asked.since < keptSince ? [`History before ${isoTime(keptSince)} is not kept, because of --keep-days.`] : [];
  const { from, until } = timesOf(wholeFiles);
  if (from < period.since || until >= period.until) {
    notes.push(
      `The counts of lines in the input cover ${isoTime(from)} to ${isoTime(until)}, since they are kept by run and not by time. ` +
        "Each crawler's counts cover only the period asked for, as do the findings.",
    );
  }
  const files = wholeFiles.map((file) => ({
    ...file,
    from: Math.max(file.from, period.since),
    until: Math.min(file.until, Math.ceil(period.until) - 1),
  }));
  const days = selection?.days ?? state.tallies.during(period);
  const stored = unpackDays(days, period, state.tallies.hosts(), unfoldedBy(rules));
  const rulebook = new Rulebook(rules.versions, rules.site);
  const series = correctForLateRobots(stored.series, rulebook);
  const isWhole = period.since === keptSince && period.until === Infinity;
  const otherFetches = isWhole ? [] : state.tallies.fetchesAround(period, (time) => !isDuring(period, time));
  return {
    tally: {
      files,
      hosts: stored.hosts,
      series: selection ? series.map((each) => narrow(each, selection.isWanted(each))) : series,
      otherFetches,
      seriesBefore: (before) => {
        const { series } = unpackDays(state.tallies.during(before), before, state.tallies.hosts(), unfoldedBy(rules));
        return correctForLateRobots(series, rulebook);
      },
      addressTotals: state.addressTotals.during(timesOf(files)),
      browserRequests: selection ? undefined : mergeScans(state.traffic.during(period, rulebook), period, files),
    },
    rules,
    notes,
  };
}

/** One crawler's verdict depends on how robots.txt was served to the others, and on nothing else that they did. */
function narrow(series: Series, isWanted: boolean): Series {
  const fetches = seriesOfFetches({ site: series.site, crawler: series.crawler, runs: series.fetches() });
  return isWanted ? { ...fetches, batches: () => series.batches() } : fetches;
}

export function storedRules(state: State, site?: string): ScanRules {
  const kept = state.settings();
  return {
    versions: versionsAsSeen(state),
    site: site === undefined ? (kept.site ?? kept.mainSite) : typedHost(site),
    crawlers: kept.crawlers ?? [],
  };
}

/** Those that bear on the tally's period, and on all from `from` on. Undefined if no run has checked names. */
export function storedChecks(state: State, { files }: Tally, from = Infinity): EarlierChecks | undefined {
  const { identity } = state.settings();
  if (!identity) return undefined;
  const since = Math.min(from, timesOf(files).from, Date.now() / 1000);
  return { ...identity, evidence: { ...state.evidence.since(since), judgedUntil: identity.judgedUntil } };
}
