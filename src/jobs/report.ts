// The second half of an audit: the verdicts for any number of partial results.
import { firstRequestOf } from '../audit/comparison.js';
import type { AuditResult } from '../audit/result.js';
import { typedHost } from '../base/endpoints.js';
import { UserError } from '../base/errors.js';
import type { Settings } from '../history/store/parts/format.js';
import { isCutBy, mergeParts } from '../history/store/parts/merge.js';
import { openParts } from '../history/store/parts/open.js';
import { refuseSharedIds, refuseSharedLines } from '../history/store/parts/overlaps.js';
import { refusePartsOfSeveralSites } from '../history/store/parts/sites.js';
import type { LogOptions } from '../read/options.js';
import type { CrawlerEntry } from '../rules/crawlers/types.js';
import { Rulebook } from '../rules/sites/rulebook.js';
import { unfoldedBy, type ScanRules } from '../scan/rules.js';
import { auditTally, checkAuditOptions, periodOf } from './audit-route.js';
import type { AuditOptions, CompareOptions } from './options.js';

export interface ReportOptions extends AuditOptions, CompareOptions, Pick<LogOptions, 'since' | 'until'> {
  /** Paths of parts that `scan` made, or of folders of them. */
  parts: readonly string[];
  /** The site, if the scans named none. */
  site?: string;
}

const CUT_LOGS =
  "The period begins or ends inside a log. Each crawler's figures are for the period, but the totals of the input " +
  'take in all of that log. For exact totals, give the period to "scan".';

/** Audits partial results as one pass over their logs would. Throws a UserError if they cannot be merged. */
export async function report(options: ReportOptions): Promise<AuditResult> {
  const period = periodOf(options);
  const { parts, settings } = openParts(options.parts);
  const rules = rulesOf(settings, options.site);
  const trustedProxies = [...settings.trustedProxies, ...(options.trustedProxies ?? [])];
  await checkAuditOptions({ ...options, trustedProxies }, rules);
  refuseSharedLines(parts);
  refuseSharedIds(parts);
  if (rules.site === undefined) refusePartsOfSeveralSites(parts);

  const tally = mergeParts(parts, period, settings.period, unfoldedBy(rules));
  const notes = parts.some(({ logs }) => logs.some((log) => isCutBy(period, log))) ? [CUT_LOGS] : [];
  const logsFrom = firstRequestOf(parts.flatMap(({ logs }) => logs));
  const comparison = options.compare ? { period, logsFrom } : undefined;
  return (await auditTally(tally, rules, { ...options, trustedProxies }, { notes, comparison })).result;
}

function rulesOf({ versions, site, crawlers }: Settings, typed: string | undefined): ScanRules {
  const rules = { versions, site, crawlers: crawlers as CrawlerEntry[] };
  if (typed === undefined) return rules;
  const asked = typedHost(typed);
  const judgeOfHostless = (host?: string): string => new Rulebook(versions, host).timelineOf(null).join();
  if ((site ?? asked) === asked && judgeOfHostless(site) === judgeOfHostless(asked)) return { ...rules, site: asked };
  throw new UserError(
    `The parts were made ${site === undefined ? 'without --site' : `with --site ${site}`}, and their lines are judged ` +
      `already. Scan again with --site ${asked}.`,
  );
}
