// Adds up the requests that one file allows and the other disallows, by the pair of rules that decides them.
import { compareLoggedAt } from '../../audit/times.js';
import { getOrAdd, sumBy } from '../../base/collections.js';
import { countsAsServed } from '../../base/statuses.js';
import { isoTime, secondsOf } from '../../base/time.js';
import type { Citation } from '../../rules/robots/types.js';
import { positionOf, textAt, type Run } from '../../tally/runs.js';
import type { ProposalOutcome, Side } from './outcomes.js';
import type { ExamplePath, RuleShift, Shift, Traffic } from './result.js';

const EXAMPLES_PER_RULE = 3;

/** The requests that the file on one side disallows, and the other allows. */
export class ShiftCount {
  private readonly rules = new Map<string, RuleShift>();

  constructor(
    private readonly disallowing: Side,
    private readonly cite: (side: Side, line: number) => Citation | null,
  ) {}

  add(run: Run, outcome: ProposalOutcome): void {
    const { current, proposed } = outcome;
    if (current.disallows === proposed.disallows || !outcome[this.disallowing].disallows) return;
    const key = `${current.line} ${proposed.line}`;
    const rule = getOrAdd(this.rules, key, () => ({
      current: this.cite('current', current.line),
      proposed: this.cite('proposed', proposed.line),
      requests: 0,
      bytes: 0,
      served: 0,
      examples: [],
    }));
    const { status, bytes, time } = run.requests;
    let latest = latestExample(rule);
    for (let i = run.start; i < run.end; i++) {
      rule.requests++;
      rule.bytes += bytes[i];
      // A path that got a 404 is no example of what is at stake, if others were served.
      const isServed = countsAsServed(status[i]);
      if (isServed && rule.served++ === 0) [rule.examples, latest] = [[], Infinity];
      if (time[i] > latest || (rule.served > 0 && !isServed)) continue;
      addExample(rule, {
        path: textAt(run, 'url', i),
        status: status[i],
        time: isoTime(time[i]),
        ...positionOf(run, i),
      });
      latest = latestExample(rule);
    }
  }

  finish(): Shift {
    const lineOf = (rule: RuleShift, side: Side): number => rule[side]?.line ?? 0;
    const rules = [...this.rules.values()].sort(
      (a, b) =>
        b.requests - a.requests ||
        lineOf(a, 'proposed') - lineOf(b, 'proposed') ||
        lineOf(a, 'current') - lineOf(b, 'current'),
    );
    const total = (key: keyof Traffic): number => sumBy(rules, (rule) => rule[key]);
    return { requests: total('requests'), bytes: total('bytes'), served: total('served'), rules };
  }
}

/** No later request can be an example. */
function latestExample({ examples }: RuleShift): number {
  return examples.length < EXAMPLES_PER_RULE ? Infinity : secondsOf(examples[EXAMPLES_PER_RULE - 1].time);
}

/** Keeps the paths that were asked for first, each with its first request. */
function addExample(rule: RuleShift, example: ExamplePath): void {
  rule.examples = [...rule.examples, example]
    .sort(compareLoggedAt)
    .filter(({ path }, index, all) => all.findIndex((other) => other.path === path) === index)
    .slice(0, EXAMPLES_PER_RULE);
}
