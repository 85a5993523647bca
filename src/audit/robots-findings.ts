// The findings that bear on an audit's verdicts. Only the checks that could are run, and only for the crawlers that came.
import { append, groupBy, maxOf } from '../base/collections.js';
import { secondsOf } from '../base/time.js';
import type { Catalog } from '../rules/crawlers/catalog.js';
import { disclaims } from '../rules/crawlers/types.js';
import { badAgent, ignoredDirectives, wrongNames } from '../rules/lint/agents.js';
import { tooLarge } from '../rules/lint/file.js';
import type { Finding, LintContext } from '../rules/lint/finding.js';
import { outsideGroups, runOnGroups } from '../rules/lint/groups.js';
import { collect } from '../rules/lint/lint.js';
import { deadPath, needlessEscape } from '../rules/lint/paths.js';
import { droppedWildcardRules } from '../rules/lint/rules.js';
import { joinedLines, keyMistake } from '../rules/lint/syntax.js';
import type { Doubt } from '../rules/robots/alternative-parses.js';
import { directivesFor, tokensNamedBy } from '../rules/robots/directives.js';
import type { AgentTokens, Group, RobotsFile } from '../rules/robots/types.js';
import type { Rulebook, Timeline } from '../rules/sites/rulebook.js';
import { ambiguity } from './excuses.js';
import type { CrawlerRow, RobotsCitation, RobotsFinding } from './result.js';
import type { SiteChoice } from './sites.js';

const MOST = { ofAKind: 20, crawlers: 20 };

/** Whether a citation names this line of the version at hand. Comments may have moved the line between the two. */
type Cites = (cited: RobotsCitation | null, line: number) => boolean;

export function findingsBehind(
  rows: readonly CrawlerRow[],
  sites: SiteChoice,
  rulebook: Rulebook,
  catalog: Catalog,
): RobotsFinding[] {
  const judgedRows = rows.filter(({ verdict }) => verdict !== 'unjudged');
  return [...groupBy(judgedRows, ({ site }) => sites.timelineOf(site))]
    .flatMap(([timeline, own]) => rowsByRules(own, timeline, rulebook))
    .sort(([a], [b]) => a - b)
    .flatMap(([version, judged]) => {
      const crawlers = namesOf(judged).map((name) => catalog.describe(name));
      const context = { robots: rulebook.robots(version), catalog, crawlers };
      const text = rulebook.versions[version].text ?? '';
      const cites: Cites = (cited, line) =>
        cited !== null &&
        rulebook.hasSameRules(cited.version, version) &&
        cited.text === rulebook.textOf(version, line);
      const found = [behindExcuses(context, judged, cites, text), behindRules(context, judged, cites)];
      return found
        .flatMap((findings) => collect(findings, MOST.ofAKind))
        .map((finding) => ({ ...finding, crawlers: finding.crawlers.slice(0, MOST.crawlers), version }));
    });
}

/** The rows that came under each edit's rules, with the latest version of those rules that any of them met. */
function rowsByRules(rows: readonly CrawlerRow[], timeline: Timeline, rulebook: Rulebook): [number, CrawlerRow[]][] {
  const startOf = (version: number): number => rulebook.versions[version].from;
  return rulebook.editsOf(timeline).flatMap((edit, index, edits) => {
    const [from, until = Infinity] = edits.slice(index, index + 2).map(startOf);
    const came = rows.filter((row) => secondsOf(row.lastSeen) >= from && secondsOf(row.firstSeen) < until);
    const last = maxOf(came, (row) => secondsOf(row.lastSeen), from);
    const version = timeline.findLast((each) => startOf(each) <= last && startOf(each) < until) ?? edit;
    return came.length > 0 ? [[version, came]] : [];
  });
}

function* behindExcuses(context: LintContext, rows: readonly CrawlerRow[], cites: Cites, text: string) {
  const { robots, catalog } = context;
  const excusedBy = (doubt: Doubt) =>
    rows.filter(({ explanations }) => explanations.includes(ambiguity(doubt).explanation));
  const crawlersOf = (some: readonly CrawlerRow[]) => namesOf(some).map((name) => catalog.describe(name));
  const citing = (some: readonly CrawlerRow[], line: number) =>
    some.filter((row) => [...row.rules, row.pace].some((cited) => cites(cited, line)));

  const lenient = excusedBy('leniency');
  const decoded = excusedBy('decoding');
  if (lenient.length + decoded.length > 0) {
    const members = membersOfGroups(robots, crawlersOf(lenient));
    let group = -1;
    for (const line of robots.lines) {
      if (robots.groups.at(group + 1)?.agents[0] === line) group++;
      const escape = decoded.length > 0 && needlessEscape(line);
      if (escape) yield* about(escape, namesOf(citing(decoded, line.line)));
      if (line.leniencies.length === 0) continue;
      const isAgent = line.directive === 'user-agent';
      // Without its User-agent line, a group's rules fall to the group above.
      const near = isAgent ? [robots.groups[group], robots.groups[group - 1]] : [];
      const names = isAgent ? near.flatMap((each) => members.get(each) ?? []) : namesOf(citing(lenient, line.line));
      if (names.length > 0) yield* about(keyMistake(line), [...new Set(names)]);
    }
  }

  const joined = crawlersOf(excusedBy('runOnGroup'));
  for (const finding of joined.length > 0 ? runOnGroups(robots) : []) {
    const above = new Set(finding.crawlers.flatMap(tokensOf));
    yield* about(finding, namesOf(joined.filter((crawler) => above.has(tokenOf(robots, crawler)))));
  }

  const beyond = namesOf(excusedBy('size'));
  for (const finding of beyond.length > 0 ? tooLarge(text, robots) : []) yield* about(finding, beyond);
}

/** Mistakes that left a crawler with other rules than were meant for it. */
function* behindRules(context: LintContext, rows: readonly CrawlerRow[], cites: Cites) {
  const { robots, crawlers } = context;
  const bound = crawlers.filter(({ policy }) => !disclaims(policy.disallow));
  yield* wrongNames(context);
  for (const finding of outsideGroups(robots)) yield* about(finding, namesOf(bound));

  const members = membersOfGroups(robots, bound);
  let group = -1;
  for (const line of robots.lines) {
    if (robots.groups.at(group + 1)?.agents[0] === line) group++;
    const names = members.get(robots.groups[group]);
    if (names) yield* about(joinedLines(line) ?? deadPath(line), names);
    const listed = badAgent(line);
    if (!listed) continue;
    const missed = new Set(listed.crawlers.flatMap(tokensOf));
    yield* about(listed, namesOf(bound.filter(({ name }) => missed.has(name.toLowerCase()))));
  }

  const excused = rows.filter(({ excuses }) => excuses.includes('policy'));
  for (const crawler of crawlers) {
    const own = excused.filter(({ name }) => name.toLowerCase() === crawler.name.toLowerCase());
    if (own.length === 0) continue;
    const broken = own.flatMap((row) => [row.disallowed > 0 && row.group, row.tooFast > 0 && row.pace, row.hours]);
    for (const finding of ignoredDirectives({ ...context, crawlers: [crawler] })) {
      if (broken.some((cited) => cited && finding.line !== null && cites(cited, finding.line))) yield finding;
    }
  }
  const underWildcard = bound.filter(({ followsWildcard }) => followsWildcard);
  yield* droppedWildcardRules(context, underWildcard);
}

function about(finding: Finding | null, crawlers: string[]): Finding[] {
  return finding && crawlers.length > 0 ? [{ ...finding, crawlers }] : [];
}

/** The names of the crawlers that go by each group. */
function membersOfGroups(robots: RobotsFile, crawlers: readonly (AgentTokens & { name: string })[]) {
  const byToken = new Map<string, string[]>();
  for (const crawler of crawlers) append(byToken, tokenOf(robots, crawler), crawler.name);
  const members = new Map<Group, string[]>();
  for (const group of robots.groups) {
    const tokens = new Set(group.agents.flatMap(({ value }) => tokensOf(value)));
    const names = [...tokens].flatMap((token) => byToken.get(token)?.slice(0, MOST.crawlers) ?? []);
    if (names.length > 0) members.set(group, names);
  }
  return members;
}

const namesOf = (named: readonly { name: string }[]): string[] => [...new Set(named.map(({ name }) => name))];

const tokensOf = (value: string): string[] => tokensNamedBy(value.toLowerCase());

const tokenOf = (robots: RobotsFile, agent: AgentTokens): string =>
  directivesFor(robots, agent).token?.toLowerCase() ?? '';
