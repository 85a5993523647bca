// Runs every check on the text of a robots.txt. The files beside this one hold the checks, by kind of mistake.
import { getOrAdd } from '../../base/collections.js';
import type { Catalog } from '../crawlers/catalog.js';
import { disclaims } from '../crawlers/types.js';
import { parseRobots } from '../robots/parse.js';
import { badAgent, ignoredDirectives, wrongNames } from './agents.js';
import { tooLarge } from './file.js';
import type { Finding, LintContext } from './finding.js';
import { outsideGroups, runOnGroups } from './groups.js';
import { cutByComment, deadPath, needlessEscape, privatePath } from './paths.js';
import { blockedAssets, blockedSite, droppedWildcardRules, namedIn, neverWinning } from './rules.js';
import { joinedLines, keyMistake, valueMistake } from './syntax.js';

const MOST_OF_A_KIND = 1000;

export function* findMistakes(text: string, catalog: Catalog): Generator<Finding> {
  const robots = parseRobots(text);
  const rows = text.split(/\r\n|\r|\n/);
  for (const line of robots.lines) {
    const value =
      joinedLines(line) ??
      valueMistake(line) ??
      badAgent(line) ??
      deadPath(line) ??
      cutByComment(line, rows[line.line - 1]) ??
      needlessEscape(line);
    for (const finding of [keyMistake(line), value, privatePath(line)]) if (finding) yield finding;
  }

  const known = [...catalog.entries()].map(({ name }) => catalog.describe(name));
  const context = { robots, catalog, crawlers: known };
  yield* tooLarge(text, robots);
  yield* outsideGroups(robots);
  yield* runOnGroups(robots);
  yield* wrongNames({ ...context, crawlers: known.filter(({ crawls, kind }) => crawls || kind === 'preview') });
  yield* ignoredDirectives(context);
  yield* droppedWildcardRules(context, meantToKeepRules(context));
  yield* neverWinning(context);
  yield* blockedSite(context);
  yield* blockedAssets(context);
}

/** The names whose groups may have dropped the rules for `*` by accident. */
function meantToKeepRules({ robots, catalog }: LintContext) {
  const invited = new Set<string>();
  robots.lines.forEach(({ directive, value }, index) => {
    const next = robots.lines.at(index + 1);
    if (directive === 'user-agent' && next?.directive === 'disallow' && next.value === '') invited.add(value);
  });
  return namedIn(robots).filter(({ name, tokens: [token = ''] }) => {
    // Nobody makes a group for an obscure bot with an empty Disallow, unless to let it in.
    if (!catalog.isCatalogued(token)) return !invited.has(name);
    const { followsWildcard, kind, policy } = catalog.describe(token);
    return followsWildcard && kind !== 'preview' && !disclaims(policy.disallow);
  });
}

/** In the order of the file. Past `most` of one code and severity, the rest are only counted. */
export function collect(findings: Iterable<Finding>, most = MOST_OF_A_KIND): Finding[] {
  const kinds = new Map<string, Finding[]>();
  for (const finding of findings) {
    const kept = getOrAdd(kinds, `${finding.code} ${finding.severity}`, () => []);
    if (kept.length < most) kept.push(finding);
    else kept[most - 1].unlisted = (kept[most - 1].unlisted ?? 0) + 1;
  }
  return [...kinds.values()].flat().sort((a, b) => a.line - b.line || a.column - b.column);
}
