// What the forms of a block list share about rate limits.
import type { BlockList, LimitRule } from '../../answers/block/result.js';
import { sumBy } from '../../base/collections.js';
import { present } from '../words.js';
import { namesOf } from './comments.js';

/** In seconds. */
export const RETRY_AFTER = 60;
/** The link's request has a referrer, and so no longer looks like the fleet's. No server's syntax acts on this text in quotes. */
export const CONTINUE_PAGE =
  '<!doctype html><meta name=referrer content=same-origin><title>Too many requests</title>' +
  "<p>This site is busy. <a href=''>Continue</a>";

const NO_COUNTER = 'This format cannot count requests, as --format nginx can';

/**
 * The list for a server that cannot count requests, and so answers all or none of those that match with 429. It keeps
 * a fleet's rule if a person can get past it by a link, or if nobody else in the logs matched.
 */
export function withoutCounting(list: BlockList): BlockList {
  const isHarmless = ({ kind, conditions, matching }: LimitRule): boolean =>
    kind === 'fleet' && (matching.bystanders === 0 || conditions.some(({ field }) => field === 'referrer'));
  const limits = list.limits.filter(isHarmless).map((rule) => ({ ...rule, ...rule.matching, perMinute: 0 }));
  const dropped = list.limits.filter((rule) => !isHarmless(rule));
  const change = (count: (rule: LimitRule) => number): number => sumBy(limits, count) - sumBy(list.limits, count);
  const { wouldRefuse } = list;
  const notes = present(
    dropped.length > 0 && `${NO_COUNTER}, so it does NOT slow ${namesOf(dropped)}.`,
    limits.length > 0 &&
      `${NO_COUNTER}, so every request that looks like a fleet's gets a 429, even when there is no flood. Where a ` +
        'rule tests the referrer, a link on that page lets a person go on. Make the list again when the flood is over.',
  );
  return {
    ...list,
    limits,
    notes: [...notes, ...list.notes],
    wouldRefuse: {
      ...wouldRefuse,
      requests: wouldRefuse.requests + change(({ requests }) => requests),
      disguised:
        wouldRefuse.disguised + change((rule) => (rule.kind === 'fleet' ? rule.requests - rule.bystanders : 0)),
      bystanders: wouldRefuse.bystanders + change(({ bystanders }) => bystanders),
    },
  };
}
