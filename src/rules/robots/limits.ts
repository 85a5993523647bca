/** Within its 8 MiB, a contrived robots.txt could still take gigabytes. docs/input.md lists these limits. */
import { sumBy } from '../../base/collections.js';
import { number } from '../../base/words.js';
import { tokensNamedBy } from './directives.js';
import { splitLines } from './lines.js';
import { collectGroups } from './parse.js';
import type { Group, Line, Rule } from './types.js';

/** The 500 KiB that RFC 9309 requires a parser to read cannot hold more than the first four. */
const MOST = {
  lines: 256_000,
  rules: 200_000,
  wildcards: 256_000,
  agents: 50_000,
  mergedRules: 1_000_000,
  mergedDelays: 5_000_000,
};
/** In a trie, this many characters take about the room of a short rule, as a wildcard does. */
const CHARACTERS_PER_RULE = 64;
/** A shorter text can pass none of them. */
const SHORT = 16 << 10;

/** Which limit the text passes, as a sentence that follows a colon; null if none. */
export function describeExcess(text: string): string | null {
  if (text.length < SHORT) return null;
  const over = (most: number, what: string, fix = 'Shorten it.'): string =>
    `it has more than the limit of ${number(most)} ${what}. ${fix}`;

  const lines: Line[] = [];
  let wildcards = 0;
  let agents = 0;
  for (const line of splitLines(text)) {
    if (lines.push(line) > MOST.lines) return over(MOST.lines, 'lines, not counting blank lines and comments');
    if (line.directive === 'user-agent' && ++agents > MOST.agents) return over(MOST.agents, 'User-agent lines');
    if (line.directive === 'allow' || line.directive === 'disallow') wildcards += countWildcards(line.value);
    if (wildcards > MOST.wildcards) return over(MOST.wildcards, 'wildcards');
  }

  const groups = collectGroups(lines);
  if (sumBy(groups, ({ rules }) => rules.length) > MOST.rules) return over(MOST.rules, 'rules');
  const { rules, delays } = weighMerging(groups);
  if (rules > MOST.mergedRules)
    return over(MOST.mergedRules, "rules once each crawler's groups are merged", 'Name each crawler in one group.');
  if (delays > MOST.mergedDelays)
    return over(MOST.mergedDelays, 'delays, counted for each crawler of their group', 'Give each group one.');
  return null;
}

/** A run of stars is one. */
function countWildcards(pattern: string): number {
  let count = 0;
  for (let at = pattern.indexOf('*'); at >= 0; at = pattern.indexOf('*', at + 1)) if (pattern[at + 1] !== '*') count++;
  return count;
}

/** What `directivesFor` would copy for all names. Names in the same groups share their rules, but not their delays. */
function weighMerging(groups: readonly Group[]): { rules: number; delays: number } {
  const byToken = new Map<string, { key: string; rules: number }>();
  let delays = 0;
  groups.forEach(({ agents, rules, crawlDelays, requestRates, visitTimes }, index) => {
    const weight = sumBy(rules, costOfRule);
    for (const token of new Set(agents.flatMap(({ value }) => tokensNamedBy(value.toLowerCase())))) {
      const before = byToken.get(token) ?? { key: '', rules: 0 };
      byToken.set(token, { key: `${before.key} ${index}`, rules: before.rules + weight });
      delays += crawlDelays.length + requestRates.length + visitTimes.length;
    }
  });
  const distinct = new Map([...byToken.values()].map(({ key, rules }) => [key, rules]));
  return { rules: sumBy([...distinct], ([, weight]) => weight), delays };
}

function costOfRule({ value, pattern }: Rule): number {
  return 1 + countWildcards(value) + Math.floor(pattern.length / CHARACTERS_PER_RULE);
}
