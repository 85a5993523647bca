// The edits of robots.txt that charts mark.
import { append } from '../../base/collections.js';
import { isoTime, secondsOf } from '../../base/time.js';
import type { Rulebook } from '../../rules/sites/rulebook.js';
import type { AuditResult } from '../result.js';
import type { SiteRecord } from '../site.js';
import type { RuleChange } from './result.js';

export function changesDuring(
  period: AuditResult['period'],
  sites: readonly SiteRecord[],
  rulebook: Rulebook,
): RuleChange[] {
  if (!period) return [];
  const sitesOf = new Map<number, (string | null)[]>();
  for (const { site, timeline } of sites)
    for (const version of rulebook.editsOf(timeline)) append(sitesOf, version, site);
  return [...sitesOf]
    .map(([version, judged]) => ({ ...rulebook.versions[version], version, judged }))
    .filter(({ from }) => from > secondsOf(period.from) && from <= secondsOf(period.until))
    .sort((a, b) => a.from - b.from || a.version - b.version)
    .map(({ version, from, earliest, judged }) => ({
      version,
      time: isoTime(from),
      isExact: earliest === from,
      sites: judged.sort(),
    }));
}
