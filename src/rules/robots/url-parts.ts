// The parts of a normalised path and query.
import { ASSET_EXTENSIONS, DATA_EXTENSIONS } from './extensions.js';

/** What pages load, and what describes a site: no pages themselves. */
const ASSET = new RegExp(`\\.(?:${[...ASSET_EXTENSIONS, ...DATA_EXTENSIONS].join('|')})$|^/\\.well-known/`, 'i');

export interface Parameter {
  name: string;
  /** Null without an `=`. */
  value: string | null;
}

export function withoutQuery(path: string): string {
  const mark = path.indexOf('?');
  return mark < 0 ? path : path.slice(0, mark);
}

export function parametersOf(path: string): Parameter[] {
  const mark = path.indexOf('?');
  if (mark < 0) return [];
  return path
    .slice(mark + 1)
    .split('&')
    .map((pair) => {
      const sign = pair.indexOf('=');
      return sign < 0 ? { name: pair, value: null } : { name: pair.slice(0, sign), value: pair.slice(sign + 1) };
    });
}

export function isAsset(path: string): boolean {
  return ASSET.test(withoutQuery(path));
}
