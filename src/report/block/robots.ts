import type { BlockList } from '../../answers/block/result.js';
import { allOf } from '../../base/words.js';
import { printable } from '../text/printable.js';
import { comment, fileOf, headerComment } from './comments.js';

export type SuggestionChoice = 'refuse' | 'allow';

const PURPOSES: Record<SuggestionChoice, string> = {
  refuse: 'To refuse them. Search engines are left out. Delete the names that you want to keep.',
  allow:
    'To allow them, even if you later close * to everyone else. A named group replaces *, so its rules are repeated.',
};
const INTRODUCTION =
  'These crawlers obey robots.txt and have no group of their own in it. Add ONE list to the end of your robots.txt. ' +
  'The others are commented out: --suggest refuse or --suggest allow chooses.';

/** Only one list is in force, since a crawler named in two would get both. */
export function renderRobots(list: BlockList, chosen: SuggestionChoice): string {
  const choices: SuggestionChoice[] = chosen === 'refuse' ? ['refuse', 'allow'] : ['allow', 'refuse'];
  const parts = list.suggestions.flatMap((suggestion, index) =>
    choices.map((choice) => {
      const where = suggestion.sites.length > 0 ? `For ${allOf(suggestion.sites)}. ` : '';
      const lines = suggestion[choice].map(printable);
      if (lines.length === 0) return comment(`${where}There is no crawler to ${choice}.`);
      const isInForce = index === 0 && choice === chosen;
      const body = isInForce ? lines : lines.map((line) => line && `# ${line}`);
      return [...comment(where + PURPOSES[choice]), ...body];
    }),
  );
  const introduction = parts.length > 0 ? INTRODUCTION : 'No crawler came to a site that has a robots.txt.';
  return fileOf([[...headerComment(list, 'suggestions for robots.txt'), ...comment(introduction)], ...parts]);
}
