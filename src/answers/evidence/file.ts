// Puts one crawler's file together from an audit and the tally behind it.
import type { CrawlerRow } from '../../audit/result.js';
import { rulePeriodsFor } from '../../audit/rule-periods.js';
import { SiteRecord } from '../../audit/site.js';
import { SiteChoice } from '../../audit/sites.js';
import { visitsBySite } from '../../audit/visits.js';
import { sumBy } from '../../base/collections.js';
import { platform } from '../../base/platform.js';
import { isoTime } from '../../base/time.js';
import type { Crawler } from '../../rules/crawlers/types.js';
import { directivesFor } from '../../rules/robots/directives.js';
import type { AgentTokens } from '../../rules/robots/types.js';
import { Rulebook } from '../../rules/sites/rulebook.js';
import { buildCase, type CaseSettings } from './case.js';
import type { CitedRobots, EvidenceFile } from './result.js';

/** The most rules of one robots.txt that are quoted, not counting those that the crawler broke. */
const MOST_LINES = 25;

/** `rows` are the crawler's, worst first. */
export function buildFile(crawler: Crawler, rows: readonly CrawlerRow[], settings: CaseSettings): EvidenceFile {
  const { tally, result, rulebook, identities } = settings;
  const bySite = visitsBySite(tally, identities);
  const choice = new SiteChoice(rulebook, tally.hosts);
  const cases = rows
    .filter(({ identity }) => identity !== 'impostor')
    .map((row) => {
      const onSite = bySite.get(row.site)!;
      const site = new SiteRecord(row.site, choice.timelineOf(row.site), rulebook, onSite.fetches);
      const { series, sorter, fetches: byIdentity } = onSite.visits.find((visit) => visit.series.crawler === row.name)!;
      const fetches = byIdentity.get(row.identity) ?? [];
      const periods = rulePeriodsFor(crawler, site, rulebook, fetches);
      function* batches() {
        for (const batch of series.batches()) yield sorter.sort(batch).get(row.identity) ?? [];
      }
      return buildCase({ row, crawler, fetches, periods, batches }, settings);
    });
  const charged = new Set(cases.flatMap(({ rules }) => rules.map(({ text }) => text)));
  const { verification } = crawler;
  return {
    evidenceFor: crawler.name,
    operator: crawler.operator,
    verdict: cases.at(0)?.verdict ?? null,
    complete: result.complete,
    period: result.period!,
    assumedZones: [...new Set(tally.files.flatMap(({ assumedZone }) => assumedZone ?? []))],
    redacted: settings.redacts,
    sharedSoftware: crawler.sharedSoftware,
    declared: { summary: crawler.policy.summary, page: crawler.page },
    verification: verification && {
      lists: verification.ranges.map(({ url }) => url),
      hostnames: verification.hostnames,
    },
    impostorRequests: sumBy(rows, ({ identity, requests }) => (identity === 'impostor' ? requests : 0)),
    cases,
    robots: [...new Set(cases.flatMap(({ versions }) => versions))].map((version) =>
      citeRobots(rulebook, version, crawler, charged),
    ),
  };
}

/** `charged` holds the text of the rules that must be among its lines. */
function citeRobots(
  rulebook: Rulebook,
  version: number,
  crawler: AgentTokens,
  charged: ReadonlySet<string>,
): CitedRobots {
  const { text, from, sha256 } = rulebook.versions[version];
  const { group, rules, crawlDelay, requestRate, visitTimes } = directivesFor(rulebook.robots(version), crawler);
  const essential = [group, crawlDelay, requestRate, ...visitTimes].filter((line) => line !== null);
  const shown = rules.filter((rule, index) => index < MOST_LINES || charged.has(rule.text));
  const lines = new Map([...essential, ...shown].map(({ line, text }) => [line, { line, text }]));
  return {
    version,
    from: from > 0 ? isoTime(from) : null,
    sha256: sha256 ?? platform.sha256(text ?? '', 'hex'),
    lines: [...lines.values()].sort((a, b) => a.line - b.line),
    otherLines: new Set(rules.map(({ line }) => line).filter((line) => !lines.has(line))).size,
  };
}
