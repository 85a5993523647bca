// What the user asks of the table, checked and made ready for use.
import { UserError } from '../../base/errors.js';
import { eitherOf } from '../../base/words.js';
import { KINDS, type Kind } from '../../rules/crawlers/types.js';
import { normalisePath } from '../../rules/robots/normalise.js';
import { pathOfTypedUrl } from '../../rules/robots/typed-url.js';
import type { RequestFilter } from '../../tally/request-filter.js';
import { GROUPINGS, type Grouping } from './result.js';

export const DEVICES = ['smartphone', 'desktop'] as const;
export const PAGE_CHOICES = ['listed', 'never-crawled', 'unlisted', 'variants'] as const;
export type PageChoice = (typeof PAGE_CHOICES)[number];
export const DEEPEST = 32;

/** A request must match one value of each list that is given. */
export interface UrlQuery {
  /** Crawlers' names, in any letter case. */
  names?: readonly string[];
  /** `ai` stands for AI crawlers and assistants' fetchers. */
  kinds?: readonly (Kind | 'ai')[];
  /** Such as 404 or '5xx'. */
  statuses?: readonly (number | string)[];
  /** Beginnings of a path. */
  paths?: readonly string[];
  device?: (typeof DEVICES)[number];
  /** Keeps one part of the comparison with `sitemaps`. */
  pages?: PageChoice;
  /** 'url' by default, or 'folder' if `depth` is given. */
  by?: Grouping;
  /** How many folders deep a group goes. 1 by default. */
  depth?: number;
}

export interface Query extends Pick<UrlQuery, 'device' | 'pages'> {
  filter: RequestFilter;
  by: Grouping;
  depth: number;
}

const STATUS = /^([1-9])(?:\d\d|(xx))$/i;

export function checkQuery(asked: UrlQuery, hasSitemap: boolean): Query {
  const { names = [], kinds = [], statuses = [], paths = [], device, pages, depth = 1 } = asked;
  const by = asked.by ?? (asked.depth === undefined ? 'url' : 'folder');
  checkChoice('by', by, GROUPINGS);
  if (device) checkChoice('device', device, DEVICES);
  if (pages) checkChoice('pages', pages, PAGE_CHOICES);
  if (pages && !hasSitemap) throw new UserError(`--pages ${pages} needs --sitemap, the list of pages.`);
  if (pages === 'never-crawled' && (by === 'status' || by === 'day'))
    throw new UserError(`Pages that were never crawled have no ${by}. Leave out --by, or group them by folder.`);
  if (asked.depth !== undefined && by !== 'folder') throw new UserError('--depth goes only with --by folder.');
  if (!Number.isInteger(depth) || depth < 1 || depth > DEEPEST)
    throw new UserError(`--depth must be a whole number from 1 to ${DEEPEST}.`);
  for (const kind of kinds) checkChoice('kind', kind, ['ai', ...KINDS]);
  const filter = {
    crawlers: names.map((name) => name.toLowerCase()),
    kinds,
    statuses: statuses.flatMap(statusesOf),
    paths: paths.map((path) => normalisePath(pathOfTypedUrl(path))),
  };
  return { filter, device, pages, by, depth };
}

function checkChoice(option: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw new UserError(`--${option} must be ${eitherOf(choices)}, not "${value}".`);
}

function statusesOf(typed: number | string): number[] {
  const found = STATUS.exec(String(typed));
  if (!found) throw new UserError(`--status must be a status such as 404, or a class such as 5xx, not "${typed}".`);
  return found[2] ? Array.from({ length: 100 }, (_, last) => Number(found[1]) * 100 + last) : [Number(typed)];
}
