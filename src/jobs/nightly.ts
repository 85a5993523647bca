// The nightly job: reads what is new in the logs, adds it to the history and audits it, all in one transaction.
import { checkWebhook } from './webhook.js';
import { listClaims } from '../audit/claims.js';
import { SiteChoice } from '../audit/sites.js';
import { typedHost } from '../base/endpoints.js';
import { UserError } from '../base/errors.js';
import { DAY, nowInSeconds, startOfDay } from '../base/time.js';
import { readNewLines, type NewLines } from '../history/follow/follow.js';
import { checkIfDue } from '../history/state/integrity.js';
import { changeState, stateFileTest } from '../history/state/open.js';
import { forgetBefore } from '../history/state/retention.js';
import { updateRobots } from '../history/state/robots.js';
import type { State } from '../history/state/state.js';
import { openArchives } from '../input/archives/open-archives.js';
import { listLogFiles, type LogFile } from '../input/log-files.js';
import { readCrawlerFile } from '../load/crawler-file.js';
import { refuseSitesShownByReferrers } from '../read/log-sites.js';
import { refuseSeveralSites } from '../rules/sites/hostless.js';
import { openRules } from '../scan/rules.js';
import { timesOf } from '../tally/input.js';
import { digestRun, type DigestedRun, type StoredRun } from './digest.js';
import { storedChecks, storedRules } from './history.js';
import type { NightlyOptions } from './options.js';
import { nearbyDaysOf } from './recheck.js';
import {
  auditTally,
  checkAuditOptions,
  collectorsFor,
  scanSettings,
  withBareFolders,
  type Needs,
} from './audit-route.js';

/** Throws a UserError if nothing can be done, and has then stored nothing. */
export async function nightly(options: NightlyOptions, needs: Needs = {}): Promise<DigestedRun> {
  const { webhook } = options;
  if (webhook !== undefined) checkWebhook(webhook);
  return changeState(options.state, async (state) =>
    digestRun(state, await storeRun(state, options, needs), webhook !== undefined),
  );
}

async function storeRun(state: State, options: NightlyOptions, needs: Needs): Promise<StoredRun> {
  const time = nowInSeconds();
  keepOptions(state, options, time);
  const robots = await updateRobots(state, [options.robots].flat(), time);
  await checkAuditOptions(options, storedRules(state));
  const lines = await readLogs(state, options, needs);

  const { from, until } = timesOf(lines.tally.files);
  const otherFetches = lines.tally.series.length > 0 ? state.tallies.fetchesAround({ since: from, until }) : [];
  const tally = { ...lines.tally, otherFetches };
  if (from <= until) checkIfDue(state, time);
  const before = nearbyDaysOf(state, tally);
  const run = state.addRun(time);
  storeLines(state, run, lines);
  if (state.settings().site === undefined) refuseSeveralSites(state.lineCounts.hostless());

  const rules = storedRules(state);
  // The main site is chosen among the hosts of all runs, so that a quiet night does not change it.
  const withAllHosts = { ...tally, hosts: state.tallies.hosts() };
  const { result, offences, identities, newEvidence } = await auditTally(withAllHosts, rules, options, {
    ...needs,
    notes: robots.warnings,
    earlierChecks: storedChecks(state, tally),
  });
  if (identities) {
    const { verifyDns = false } = options;
    state.evidence.add(newEvidence);
    state.updateSettings({
      identity: { judgedUntil: newEvidence.judgedUntil, anyVerified: identities.anyVerified, verifyDns },
    });
  }
  return { run, time, robots, rules, tally, result, offences, before };
}

/** The site and the added crawlers describe the history too, so they stay until others are given. */
function keepOptions(
  state: State,
  { site, crawlers, tolerance, trustedProxies, keepDays }: NightlyOptions,
  time: number,
): void {
  state.updateSettings({ tolerance, trustedProxies });
  if (site !== undefined) state.updateSettings({ site: typedHost(site) });
  if (crawlers !== undefined) state.updateSettings({ crawlers: readCrawlerFile(crawlers) });
  if (keepDays === undefined) return;
  if (!Number.isInteger(keepDays) || keepDays < 1)
    throw new UserError('The days to keep must be a whole number, 1 or more.');
  forgetBefore(state, startOfDay(time) - keepDays * DAY);
}

async function readLogs(state: State, options: NightlyOptions, needs: Needs): Promise<NewLines> {
  const { logs } = options;
  const isOurs = stateFileTest(options.state);
  let listed: LogFile[] = [];
  const list = async (): Promise<LogFile[]> =>
    (listed = await openArchives(listLogFiles(logs).filter(({ path }) => !isOurs(path))));
  const period = { since: state.settings().keptSince ?? 0, until: Infinity };
  // What is stored serves every later job, whatever this run shows.
  const collect = collectorsFor(options, { ...needs, sample: true, addressTotals: true });
  const lines = await readNewLines(list, state.logs, storedRules(state), scanSettings(options, period, collect));
  if (state.settings().site === undefined) {
    // Logs with no new lines are in the history, so they are compared too.
    const hostless = listed.flatMap((file, index) => {
      const { from, until } = lines.tally.files[index];
      return lines.logs[index]?.isHostless && file.host === undefined ? { ...file, from, until } : [];
    });
    await refuseSitesShownByReferrers(hostless);
  }
  return { ...lines, tally: withBareFolders(lines.tally, logs, lines.files) };
}

function storeLines(state: State, run: number, lines: NewLines): void {
  const { files, hosts, series, addressTotals, browserRequests } = lines.tally;
  state.lineCounts.add(run, lines);
  state.tallies.addHosts(hosts, timesOf(files).until);
  const rules = openRules(storedRules(state));
  if (addressTotals && timesOf(files).until > 0)
    state.addressTotals.add(addressTotals, listClaims(lines.tally, rules.catalog), timesOf(files));
  if (browserRequests && timesOf(files).until > 0) state.traffic.add(run, browserRequests, timesOf(files));
  const choice = new SiteChoice(rules.rulebook, state.tallies.hosts());
  if (choice.main !== null) state.updateSettings({ mainSite: choice.main });
  const logs = new Map(files.map(({ name }, index) => [name, lines.logs.at(index)?.id]));
  for (const each of series)
    state.tallies.add(run, each, rules, choice.timelineOf(each.site).length > 0, (file) => logs.get(file));
}
