// Mistakes in what rules add up to, once the groups for a crawler are merged.
import { maxOf } from '../../base/collections.js';
import { brief, someOf } from '../../base/words.js';
import { ANY_AGENT, directivesFor, tokensNamedBy } from '../robots/directives.js';
import { lineAt } from '../robots/lines.js';
import { winnerFor } from '../robots/trie-walk.js';
import { END_ANCHOR, WILDCARD, type AgentTokens, type RobotsFile, type Rule } from '../robots/types.js';
import { atLine, atValue, type Finding, type LintContext } from './finding.js';

const RENDERERS = ['Googlebot', 'bingbot'];
/** Each name may merge another set of groups, so names times rules could be billions. */
const MOST_RULES_WEIGHED = 1_000_000;
/** A byte that no pattern holds, so only a wildcard matches it. */
const ANYTHING = '\x02';
const ASSET_FILES = /\*\.(?:css|js)(?:\$|\??\*?)$/;
const ASSET_FOLDER =
  /^\/(?:\*\/)?(?:(?:assets\/|static\/)?(?:css|js|javascripts?|stylesheets)|assets|static|_next(?:\/static)?|wp-includes(?:\/js)?|wp-content(?:\/themes|\/plugins)?)(?:\/\*?)?$/;

/** A path that stands for all that a rule matches: whatever matches it matches them too. */
function anyPathOf({ pattern }: Rule): string {
  const path = pattern.replaceAll(WILDCARD, ANYTHING).replace(/^[^/]/, '/$&');
  return path.endsWith(END_ANCHOR) ? path.slice(0, -1) : path + ANYTHING;
}

function banIn(rules: readonly Rule[]): Rule | null {
  const winner = winnerFor(rules, `/${ANYTHING}`);
  return winner && !winner.allow ? winner : null;
}

/** The same rules, and those who are asked to keep them. */
interface RuleSet {
  rules: readonly Rule[];
  /** The first `User-agent` line that names one of them. */
  line: number;
  names: string[];
}

/** `extraWork` is the number of other rules that each set will be weighed against. */
function ruleSetsOf(robots: RobotsFile, agents: Iterable<AgentTokens & { name: string }>, extraWork = 0): RuleSet[] {
  const sets = new Map<readonly Rule[], RuleSet>();
  // Looking a name up also merges its delays.
  const paceLines = maxOf(
    robots.groups,
    (group) => group.crawlDelays.length + group.requestRates.length + group.visitTimes.length,
  );
  let work = 0;
  for (const { name, tokens } of agents) {
    if (work > MOST_RULES_WEIGHED) break;
    work += paceLines;
    const { rules, group } = directivesFor(robots, { tokens, followsWildcard: false });
    if (!group || sets.get(rules)?.names.push(name)) continue;
    sets.set(rules, { rules, line: group.line, names: [name] });
    work += rules.length + extraWork;
  }
  return [...sets.values()];
}

/** Everyone whom the file names, each by that name alone. */
export function namedIn({ agentNames }: RobotsFile): (AgentTokens & { name: string })[] {
  return agentNames.map((name) => ({ name, tokens: tokensNamedBy(name).slice(-1), followsWildcard: true }));
}

export function* neverWinning({ robots }: LintContext): Generator<Finding> {
  const seen = new Set<number>();
  const agents = [{ ...ANY_AGENT, name: '*', tokens: ['*'] }, ...namedIn(robots)];
  for (const { rules, names } of ruleSetsOf(robots, agents)) {
    if (rules.every(({ allow }) => allow === rules[0].allow)) continue;
    for (const [index, rule] of rules.entries()) {
      // The second rule of a line is the one that `Allow: /index.html` implies.
      if (seen.has(rule.line) || rules[index - 1]?.line === rule.line) continue;
      const winner = winnerFor(rules, anyPathOf(rule));
      if (!winner || winner.allow === rule.allow) continue;
      seen.add(rule.line);
      const why = winner.specificity > rule.specificity ? 'is longer' : 'is as long, and Allow wins a tie';
      yield atLine(lineAt(robots, rule.line)!, 'never-wins', {
        message: `This rule can never win: "${brief(winner.text)}" on line ${winner.line} covers it and ${why}.`,
        effect: `Its paths are ${winner.allow ? 'allowed' : 'disallowed'} for ${someOf(names)}. The order of lines does not matter.`,
        fix: 'Remove the rule that you do not mean, or make this one the longer.',
      });
    }
  }
}

export function* droppedWildcardRules(
  { robots }: LintContext,
  agents: readonly (AgentTokens & { name: string })[],
): Generator<Finding> {
  const general = directivesFor(robots, ANY_AGENT).rules;
  const hasGroup = ({ tokens }: AgentTokens) =>
    directivesFor(robots, { tokens, followsWildcard: false }).group !== null;
  // Under a ban for everyone, a named group is how a crawler is let in.
  if (!agents.some(hasGroup) || banIn(general)) return;
  const blocks = general
    .filter(({ allow }) => !allow)
    .map((rule) => ({ value: rule.value, path: anyPathOf(rule) }))
    .filter(({ path }) => winnerFor(general, path)?.allow === false);

  for (const { rules, line, names } of ruleSetsOf(robots, agents, blocks.length)) {
    if (rules === general || banIn(rules)) continue;
    // An Allow for that very path shows that it was meant. `Allow: /` does not.
    const dropped = blocks.filter(({ path }) => /^[/*]*$/.test(winnerFor(rules, path)?.value ?? ''));
    if (dropped.length === 0) continue;
    yield atValue(lineAt(robots, line)!, 'drops-wildcard-rules', {
      // A group with Disallow rules of its own was more likely written with care.
      severity: rules.some(({ allow }) => !allow) ? 'note' : 'warning',
      message: `The group for ${someOf(names)} replaces the rules for *, and lacks ${dropped.length} of them.`,
      effect: `${someOf(names)} may fetch ${someOf(dropped.map(({ value }) => value))}.`,
      fix: 'If that is not meant, repeat those rules in this group.',
      crawlers: names,
    });
  }
}

export function* blockedSite({ robots, catalog }: LintContext): Generator<Finding> {
  const closes = (agent: AgentTokens): Rule | null => {
    const { rules } = directivesFor(robots, agent);
    return rules.some(({ allow }) => allow) ? null : banIn(rules);
  };
  const ban = closes(ANY_AGENT);
  if (!ban || !RENDERERS.every((name) => closes(catalog.describe(name)))) return;
  yield atLine(lineAt(robots, ban.line)!, 'blocks-everything', {
    message: 'This rule closes the whole site to every crawler without a group of its own.',
    effect: 'Google and Bing stop reading its pages, which then fade from their results.',
    fix: 'If the site should be found, write "Disallow:" with nothing after it.',
  });
}

export function* blockedAssets({ robots, catalog }: LintContext): Generator<Finding> {
  const seen = new Set<number>();
  for (const name of RENDERERS) {
    const { rules } = directivesFor(robots, catalog.describe(name));
    const allowsAssets = rules.some(({ allow, value }) => allow && ASSET_FILES.test(value));
    if (banIn(rules)) continue;
    for (const rule of rules) {
      const isFiles = ASSET_FILES.test(rule.value);
      if (rule.allow || seen.has(rule.line) || !(isFiles || (!allowsAssets && ASSET_FOLDER.test(rule.value)))) continue;
      if (winnerFor(rules, anyPathOf(rule))?.allow) continue;
      seen.add(rule.line);
      yield atValue(lineAt(robots, rule.line)!, 'blocks-assets', {
        message: `This rule keeps ${name} from ${isFiles ? '' : 'a folder that usually holds '}CSS or JavaScript.`,
        effect: 'Search engines cannot render the pages that need those files, and may misjudge them.',
        fix: 'Remove the rule, or add a longer Allow for the files that pages load.',
      });
    }
  }
}
