// The pages that sitemaps list, spelled as logged paths are.
import { append, getOrAdd } from '../../base/collections.js';
import { typedHost } from '../../base/endpoints.js';
import { normalisePath } from '../../rules/robots/normalise.js';
import type { SitemapCoverage } from './result.js';

const ORIGIN = /^(?:https?:)?\/\/([^/?#]*)/i;

const PAGE_URL = /^(?:https?:\/)?\//i;

export const isPageUrl = (text: string): boolean => PAGE_URL.test(text);

export class SitemapPages {
  readonly sources: SitemapCoverage['sources'] = [];
  /** The normalised path of each entry, by its host. Bare paths are under ''. */
  readonly hosts = new Map<string, string[]>();
  entries = 0;

  /** Each list of the comparison stops at `mostShown` pages. Its count is exact all the same. */
  constructor(readonly mostShown = Infinity) {}

  add(urls: readonly string[]): void {
    this.entries += urls.length;
    const hosts = new Map<string, string>();
    for (const url of urls.filter(isPageUrl)) {
      const [origin, authority] = ORIGIN.exec(url) ?? ['', ''];
      const path = url.slice(origin.length);
      const host = getOrAdd(hosts, authority, () => typedHost(authority));
      append(this.hosts, host, normalisePath(path.startsWith('/') ? path : `/${path}`));
    }
  }
}
