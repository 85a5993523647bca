// From the name that was typed to a crawler in the audit.
import type { CrawlerRow } from '../../audit/result.js';
import { UserError } from '../../base/errors.js';
import { nearest, squash } from '../../base/spelling.js';
import { offer } from '../../base/words.js';
import { NO_AGENT } from '../../rules/crawlers/types.js';
import { OTHER_CRAWLERS } from '../../tally/tally.js';

/** Rows that pool the requests of many different clients. */
export const NOBODYS = [OTHER_CRAWLERS, NO_AGENT];

/** `classify` names the crawler of a whole user-agent. `scope` completes "made no request". */
export function chooseCrawler(
  typed: string,
  rows: readonly CrawlerRow[],
  classify: (agent: string) => string | null,
  scope: string,
): string {
  if (NOBODYS.includes(typed.toLowerCase()))
    throw new UserError(`${typed} is not one crawler, so it has no operator to write to.`);
  const names = [...new Set(rows.map(({ name }) => name))].filter((name) => !NOBODYS.includes(name));
  const find = (wanted: string | null): string | undefined =>
    names.find((name) => name.toLowerCase() === wanted?.toLowerCase());
  const found = find(typed) ?? (/[/(;]/.test(typed) ? find(classify(typed)) : undefined);
  if (found !== undefined) return found;

  const letters = squash(typed);
  const isNear = (name: string): boolean =>
    (letters.length > 2 && squash(name).includes(letters)) || nearest(letters, [squash(name)]) !== undefined;
  const near = names.filter(isNear);
  throw new UserError(
    [
      `No crawler named "${typed}" made a request ${scope}.`,
      ...(near.length > 0 ? [`Did you mean: ${offer(near)}?`] : []),
      names.length > 0 ? `These did, worst first: ${offer(names)}.` : 'No other crawler did either.',
    ].join('\n'),
  );
}
