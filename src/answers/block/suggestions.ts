// Suggests robots.txt groups for crawlers that obey and have none of their own.
import { isViolator } from '../../audit/offences.js';
import type { CrawlerRow } from '../../audit/result.js';
import { SiteChoice } from '../../audit/sites.js';
import { groupBy } from '../../base/collections.js';
import type { Catalog } from '../../rules/crawlers/catalog.js';
import { disclaims, type Crawler } from '../../rules/crawlers/types.js';
import { ANY_AGENT, directivesFor } from '../../rules/robots/directives.js';
import type { RobotsFile } from '../../rules/robots/types.js';
import type { AuditedTally } from '../../audit/audited.js';
import { protectionOf, rowsByName } from './offenders.js';
import { isCommon } from './patterns.js';
import type { Suggestion } from './result.js';

const TOKEN = /^[a-z\d][\w.-]*$/i;

/** The busiest site comes first. */
export function suggestGroups(audited: AuditedTally, isSpared: (name: string) => boolean): Suggestion[] {
  const { tally, result, rulebook, catalog } = audited;
  const choice = new SiteChoice(rulebook, tally.hosts);
  const rows = result.crawlers
    .filter(({ identity }) => identity !== 'impostor')
    .sort((a, b) => b.requests - a.requests);
  return [...groupBy(rows, ({ site }) => choice.timelineOf(site).at(-1))].flatMap(([version, own]) =>
    version === undefined ? [] : suggestFor(rulebook.robots(version), own, catalog, isSpared),
  );
}

function suggestFor(
  robots: RobotsFile,
  rows: readonly CrawlerRow[],
  catalog: Catalog,
  isSpared: (name: string) => boolean,
): Suggestion {
  const crawlers = [...rowsByName(rows).values()].flatMap((own) => {
    const crawler = catalog.describe(own[0].name);
    return obeys(crawler, own) && canBeAddressed(crawler, robots) ? [crawler] : [];
  });
  const unprotected = crawlers.filter((crawler) => !protectionOf(crawler, catalog) && !isSpared(crawler.name));
  const closed = (lines: string[]): string[] => (lines.length > 0 ? [...closerOf(robots), ...lines] : []);
  return {
    sites: [...new Set(rows.flatMap(({ site }) => site ?? []))].sort(),
    refuse: closed(group(unprotected, ['Disallow: /'])),
    allow: closed(allowingGroups(crawlers, robots)),
  };
}

/** A crawler obeys if it broke no rule, and either fetched robots.txt or is declared by its operator to follow it. */
function obeys({ policy, crawls }: Crawler, rows: readonly CrawlerRow[]): boolean {
  if (!crawls || disclaims(policy.disallow) || rows.some(isViolator)) return false;
  return policy.disallow === 'obeys' || rows.some(({ robotsTxt }) => robotsTxt.fetches > 0);
}

function canBeAddressed({ tokens, followsWildcard, catalogued }: Crawler, robots: RobotsFile): boolean {
  const [token = ''] = tokens;
  if (!followsWildcard || !TOKEN.test(token) || (!catalogued && isCommon(token))) return false;
  return directivesFor(robots, { tokens, followsWildcard: false }).group === null;
}

/** A named group replaces `*`, so it has to repeat all that `*` asks. */
function allowingGroups(crawlers: readonly Crawler[], robots: RobotsFile): string[] {
  const { rules, crawlDelay, requestRate, visitTimes } = directivesFor(robots, ANY_AGENT);
  const byLine = new Map(rules.map(({ line, allow, value }) => [line, `${allow ? 'Allow' : 'Disallow'}: ${value}`]));
  const paths = byLine.size > 0 ? [...byLine.values()] : ['Disallow:'];
  const times = [requestRate, ...visitTimes].flatMap((cited) => cited?.text ?? []);
  if (!crawlDelay) return group(crawlers, [...times, ...paths]);
  const heedless = crawlers.filter(({ policy }) => policy.crawlDelay === 'ignores');
  const paced = crawlers.filter((crawler) => !heedless.includes(crawler));
  return [
    ...group(paced, [`Crawl-delay: ${crawlDelay.seconds}`, ...times, ...paths]),
    ...group(heedless, [...times, ...paths]),
  ];
}

function group(crawlers: readonly Crawler[], lines: readonly string[]): string[] {
  const tokens = [...new Set(crawlers.map((crawler) => crawler.tokens[0]))].sort();
  return tokens.length > 0 ? [...tokens.map((token) => `User-agent: ${token}`), ...lines, ''] : [];
}

/** If the file ends in a group without rules, an appended group would merge with it, and could close the site to `*`. */
function closerOf({ lines }: RobotsFile): string[] {
  const last = lines.findLast(({ directive }) => ['user-agent', 'allow', 'disallow'].includes(directive ?? ''));
  if (last?.directive !== 'user-agent') return [];
  return ['# This ends the group above, which has no rules. It forbids nothing.', 'User-agent: *', 'Disallow:', ''];
}
