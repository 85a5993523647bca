// The main job, from end to end.
import type { AuditResult } from '../audit/result.js';
import type { CompareOptions } from './compare.js';
import type { AnalyzeOptions, SitemapOptions } from './options.js';
import { auditLogs, loadRules, type Audited, type Needs } from './audit-route.js';

/**
 * Audits access logs against a robots.txt. Throws a UserError if nothing can be done.
 * A log that cannot be read or understood does not throw: the result is not `complete`, and lists it in `problems`.
 */
export async function analyze(options: AnalyzeOptions & SitemapOptions & CompareOptions): Promise<AuditResult> {
  return (await analyzeLogs(options, {})).result;
}

export async function analyzeLogs(
  options: AnalyzeOptions & SitemapOptions & CompareOptions,
  needs: Needs,
): Promise<Audited> {
  const { sitemaps = [] } = options;
  const rules = await loadRules(options);
  // Sitemaps are read first, so that a mistake in one does not cost a scan.
  const listing = sitemaps.length > 0 ? await (await import('../load/sitemaps.js')).readSitemaps(sitemaps) : undefined;
  return auditLogs(options, rules, { ...needs, listing, compare: options.compare });
}
