// Which crawler requests a job is about. It is plain data, so that a scan can keep texts for these requests alone.
import type { Crawler, Kind } from '../rules/crawlers/types.js';

/** A request must pass each list that is not empty. */
export interface RequestFilter {
  /** In lower case. */
  crawlers: readonly string[];
  /** `ai` is every crawler that works for an AI model or assistant. */
  kinds: readonly (Kind | 'ai')[];
  statuses: readonly number[];
  /** Beginnings of a normalised path and query. */
  paths: readonly string[];
}

export function choosesCrawler({ crawlers, kinds }: RequestFilter, { name, kind, ai }: Crawler): boolean {
  return (
    (crawlers.length === 0 || crawlers.includes(name.toLowerCase())) &&
    (kinds.length === 0 || kinds.includes(kind) || (ai && kinds.includes('ai')))
  );
}

export function choosesStatus({ statuses }: RequestFilter, status: number): boolean {
  return statuses.length === 0 || statuses.includes(status);
}
