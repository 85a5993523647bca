// What a chart shows besides its counts: the days without logs, and the edits of robots.txt.
import { gapsOfSite } from '../../audit/coverage.js';
import type { AuditResult, CrawlerRow, RuleChange, TimeAxis } from '../../audit/result.js';
import { DAY, secondsOf } from '../../base/time.js';
import { allOf, brief, minute } from '../../base/words.js';
import type { Timeframe } from './chart-data.js';

const MOST_EDITS_NAMED = 3;

/** With `row`, only what bears on its site. */
export function timeframeOf(result: AuditResult, axis: Omit<TimeAxis, 'slots'>, row?: CrawlerRow): Timeframe {
  const gaps = row ? gapsOfSite(result, row.site) : result.logGaps;
  const changes = result.detail?.ruleChanges.filter(({ sites }) => !row || sites.includes(row.site)) ?? [];
  return {
    start: secondsOf(axis.start),
    seconds: axis.seconds,
    gaps: gaps.map(({ first, last }) => ({ from: secondsOf(first), until: secondsOf(last) + DAY })),
    edits: changes.map((change) => ({
      time: secondsOf(change.time),
      label: `robots.txt was edited ${describeChange(change, result)}`,
    })),
  };
}

/** A sentence, or '' if no rule changed. */
export function describeEdits(result: AuditResult): string {
  const all = result.detail?.ruleChanges.map((change) => describeChange(change, result)) ?? [];
  if (all.length > MOST_EDITS_NAMED) return `robots.txt was edited ${all.length} times, last ${all[all.length - 1]}.`;
  return all.length > 0 ? `robots.txt was edited ${allOf(all)}.` : '';
}

function describeChange({ version, time, isExact }: RuleChange, { robots }: AuditResult): string {
  const { host } = robots[version];
  return `${isExact ? 'at' : 'before'} ${minute(time)}${host === null ? '' : ` (${brief(host)})`}`;
}
