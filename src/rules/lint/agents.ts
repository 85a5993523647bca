// Mistakes in whom a group addresses, and in what it asks of them.
import { groupBy } from '../../base/collections.js';
import { nearest, squash } from '../../base/spelling.js';
import { brief } from '../../base/words.js';
import type { Catalog } from '../crawlers/catalog.js';
import { longTail } from '../crawlers/signatures.js';
import { disclaims, type Crawler } from '../crawlers/types.js';
import { directivesFor } from '../robots/directives.js';
import { lineAt } from '../robots/lines.js';
import { isWildcardAgent } from '../robots/parse.js';
import type { Line, RobotsFile } from '../robots/types.js';
import { atKey, atValue, type Finding, type LintContext } from './finding.js';

/** By name in lower case: the crawler that took its place. */
const RETIRED = new Map([
  ['anthropic-ai', 'ClaudeBot'],
  ['claude-web', 'ClaudeBot'],
]);
/** Companies and products that are taken for their crawlers, beside those that only lack a "bot". */
const NICKNAMES = new Map([
  ['openai', 'gptbot'],
  ['chatgpt', 'gptbot'],
  ['anthropic', 'claudebot'],
  ['yahoo', 'slurp'],
  ['baidu', 'baiduspider'],
  ['baidubot', 'baiduspider'],
  ['duckduckgo', 'duckduckbot'],
  ['commoncrawl', 'ccbot'],
]);

export function badAgent(line: Line): Finding | null {
  const { directive, value } = line;
  if (directive !== 'user-agent' || isWildcardAgent(value)) return null;
  if (/^[\w.-]+ ?[,;|] ?[a-z]/i.test(value)) {
    return atValue(line, 'bad-agent', {
      message: 'A User-agent line can name only one crawler.',
      effect: 'The group reaches the first name at most.',
      fix: 'Give each name a User-agent line of its own.',
      crawlers: value
        .split(/[,;|]/, 20)
        .slice(1)
        .map((name) => brief(name.trim())),
    });
  }
  if (!/^(?:$|[*"'“/])/.test(value)) return null;
  return atValue(line, 'bad-agent', {
    message: value === '' ? 'The User-agent is empty.' : 'A User-agent is a plain name, or * alone.',
    effect: 'The line addresses no crawler.',
    fix: 'Write the name without quotes or wildcards, or * for every crawler.',
  });
}

/** Returns a function that finds the one of these crawlers for which a name is a slip or a nickname. */
function guesserOf(crawlers: readonly Crawler[]): (name: string) => Crawler | undefined {
  const byName = new Map(crawlers.map((crawler) => [squash(crawler.name), crawler]));
  const byInitial = groupBy(byName.keys(), (name) => name[0]);
  return (name) => {
    const typed = squash(name);
    // `*` has no letters, and would pass for a crawler called "Bot".
    if (typed === '') return undefined;
    return (
      byName.get(NICKNAMES.get(typed) ?? typed) ??
      byName.get(`${typed}bot`) ??
      byName.get(nearest(typed, byInitial.get(typed[0]) ?? []) ?? '')
    );
  };
}

/** The catalogued crawler that an unknown name was probably meant for. */
export function meantBy(name: string, catalog: Catalog): string | null {
  if (catalog.isCatalogued(name) || isKnown(name, catalog)) return null;
  return guesserOf([...catalog.entries()].map((entry) => catalog.describe(entry.name)))(name)?.name ?? null;
}

/** A wrong name is harmless, and passed over, if the file has the right one too. */
export function* wrongNames({ robots, catalog, crawlers }: LintContext): Generator<Finding> {
  const guess = guesserOf(crawlers);
  for (const line of robots.groups.flatMap(({ agents }) => agents)) {
    if (isWildcardAgent(line.value)) continue;
    const name = line.value.split('/', 1)[0];
    const successor = RETIRED.get(name.toLowerCase());
    if (!successor && catalog.isCatalogued(name)) continue;
    const meant = guess(successor ?? name);
    if (!meant || isAddressed(robots, meant)) continue;
    const effect = `This group does not reach ${meant.name}.`;
    const details = { effect, crawlers: [meant.name] };
    if (successor) {
      const message = `${name} is a retired name. Its operator now crawls as ${successor}.`;
      yield atValue(line, 'retired-agent', { ...details, message, fix: `Add "User-agent: ${successor}".` });
    } else if (!isKnown(name, catalog)) {
      const message = `No known crawler is called "${brief(name)}". Did you mean ${meant.name}?`;
      yield atValue(line, 'misspelt-agent', { ...details, message, fix: `Write "User-agent: ${meant.name}".` });
    }
  }
}

/** `Yandex` addresses YandexBot, but a group for Googlebot is no sign that Googlebot-Image was spelt right. */
function isAddressed(robots: RobotsFile, { name, tokens }: Crawler): boolean {
  const own = tokens.filter((token) => token === name || !name.startsWith(`${token}-`));
  return directivesFor(robots, { tokens: own, followsWildcard: false }).group !== null;
}

function isKnown(name: string, catalog: Catalog): boolean {
  // The long tail lists some companies' apps, which is not what a robots.txt means by them.
  const typed = squash(name);
  return !NICKNAMES.has(typed) && !catalog.isCatalogued(`${typed}bot`) && longTail().bots.has(name.toLowerCase());
}

function disclaimerOf({ name, operator, policy }: Crawler, directive: 'disallow' | 'crawlDelay'): string {
  const key = directive === 'disallow' ? 'Disallow' : 'Crawl-delay';
  if (policy[directive] === 'ignores') return `${name} ignores ${key}.`;
  if (policy.exception === null) return `${name} may not follow ${key}.`;
  return `${name}: ${operator ?? 'its operator'} says that ${policy.exception}.`;
}

/** Only where a crawler is named: a Crawl-delay under `*` is for whoever reads it. */
export function* ignoredDirectives({ robots, crawlers }: LintContext): Generator<Finding> {
  const seen = new Set<string>();
  for (const crawler of crawlers) {
    const { name, policy, tokens } = crawler;
    const asked = directivesFor(robots, { tokens, followsWildcard: false });
    const { token, group, crawlDelay, requestRate, visitTimes } = asked;
    // Googlebot's group also reaches Googlebot-Image. Once is enough.
    if (token === null || !group || seen.has(token)) continue;
    seen.add(token);
    const about = { crawlers: [name], fix: 'To enforce it, limit the crawler at the server, as with a 429 answer.' };

    if (disclaims(policy.disallow) && asked.rules.some(({ allow }) => !allow)) {
      yield atValue(lineAt(robots, group.line)!, 'ignored-directive', {
        ...about,
        severity: 'note',
        message: disclaimerOf(crawler, 'disallow'),
        effect: 'It may fetch some of what this group disallows.',
        fix: 'Keep the group. If the crawler must stay out, refuse it at the server too.',
      });
    }
    if (crawlDelay && disclaims(policy.crawlDelay)) {
      const isCertain = policy.crawlDelay === 'ignores';
      yield atKey(lineAt(robots, crawlDelay.line)!, 'ignored-directive', {
        ...about,
        severity: isCertain ? 'warning' : 'note',
        message: disclaimerOf(crawler, 'crawlDelay'),
        effect: `The line ${isCertain ? 'does' : 'may'} not slow ${name} down.`,
      });
    } else if (crawlDelay && policy.delayCap !== null && crawlDelay.seconds > policy.delayCap) {
      const message = `${name} keeps a delay of at most ${policy.delayCap} s.`;
      const effect = 'It may come faster than this line asks.';
      yield atValue(lineAt(robots, crawlDelay.line)!, 'capped-delay', { ...about, message, effect });
    }
    const extras = [
      { directive: 'Request-rate', cited: requestRate, stance: policy.requestRate },
      { directive: 'Visit-time', cited: visitTimes.at(0), stance: policy.visitTime },
    ];
    for (const { directive, cited, stance } of extras) {
      if (!cited || stance === 'obeys') continue;
      const message = `${name} is not known to read ${directive}.`;
      const effect = `The line probably has no effect on ${name}.`;
      yield atKey(lineAt(robots, cited.line)!, 'ignored-directive', { ...about, severity: 'note', message, effect });
    }
  }
}
