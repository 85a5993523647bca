// What a new block list changes against the one that it replaces.
import type { BlockList } from '../../answers/block/result.js';
import { allOfFirst } from '../../base/words.js';
import { MOST_NAMED } from './comments.js';

/** How `describeRule` begins, as a comment or as an item of the summary. Every reason begins in one of these ways. */
const RULE = /^\s*[#-] (.+?): (?:[\d,]+ requests? |Posed as |Added with |Slowed with |Seems to )/gm;

/** Both are lists in any format that `block` writes. */
export function describeChanges(before: string, after: string): string {
  const [old, now] = [before, after].map(listedIn);
  const change = (verb: string, from: ReadonlySet<string>, without: ReadonlySet<string>): string[] => {
    const names = [...from].filter((name) => !without.has(name));
    return names.length > 0 ? [`${verb} ${allOfFirst(names, MOST_NAMED)}`] : [];
  };
  return `${[...change('added', now, old), ...change('removed', old, now)].join('; ') || 'nothing was added or removed'}.`;
}

/** The names and addresses that a list refuses. */
function listedIn(text: string): Set<string> {
  try {
    const list = JSON.parse(text) as Pick<BlockList, 'agents' | 'addresses'> & Partial<BlockList>;
    const { agents, addresses, limits = [] } = list;
    return new Set([...[...agents, ...limits].map(({ name }) => name), ...addresses.map(({ address }) => address)]);
  } catch {
    return new Set(Array.from(text.matchAll(RULE), ([, name]) => name));
  }
}
