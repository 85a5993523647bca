// The pages that the user listed for a site, by their numbers in the table of URLs.
import type { SitemapPages } from '../../audit/sitemap/listing.js';
import { chooseSite, type Site } from '../../audit/sitemap/site.js';
import { isVariant } from '../../audit/sitemap/variants.js';
import { ANY_AGENT, directivesFor } from '../../rules/robots/directives.js';
import { isRobotsPath } from '../../rules/robots/normalise.js';
import { winnerFor } from '../../rules/robots/trie-walk.js';
import type { AgentTokens } from '../../rules/robots/types.js';
import { NO_VERSION, twinOf } from '../../rules/sites/rulebook.js';
import type { UrlTable } from '../../tally/url-table.js';
import type { CheckedTally } from './owners.js';

export class ListedPages {
  readonly site: Site;
  private readonly paths: Set<string>;
  /** By URL. The pages are the table's first URLs. */
  private readonly crawled: Uint8Array;

  /** The table must be new. */
  constructor(
    listing: SitemapPages,
    private readonly table: UrlTable,
    private readonly checked: CheckedTally,
  ) {
    const { host } = (this.site = chooseSite(listing, checked.tally.hosts, checked.rulebook));
    const own = [...listing.hosts].filter(([each]) => each === '' || each === host || twinOf(each) === host);
    this.paths = new Set(own.flatMap(([, pages]) => pages.map((page) => listing.paths.texts[page])));
    for (const path of this.paths) table.urls.numberOf(path);
    this.crawled = new Uint8Array(table.urls.length);
  }

  get count(): number {
    return this.paths.size;
  }

  covers(site: string | null): boolean {
    return this.site.logged.has(site ?? '');
  }

  has(url: number): boolean {
    return url < this.crawled.length;
  }

  hasVariant(url: number): boolean {
    return !this.has(url) && isVariant(this.table.textOf(url), this.paths);
  }

  markCrawled(url: number): void {
    this.crawled[url] = 1;
  }

  /** Those that begin with one of the prefixes, if there are any. */
  neverCrawled(prefixes: readonly string[]): number[] {
    return [...this.paths]
      .filter((path) => prefixes.length === 0 || prefixes.some((prefix) => path.startsWith(prefix)))
      .map((path) => this.table.urls.numberOf(path))
      .filter((url) => !this.crawled[url]);
  }

  /** By the latest robots.txt. Null without one. */
  allows(url: number, crawler: AgentTokens = ANY_AGENT): boolean | null {
    const version = this.site.timeline.at(-1) ?? NO_VERSION;
    if (version === NO_VERSION) return null;
    const path = this.table.textOf(url);
    const { rules } = directivesFor(this.checked.rulebook.robots(version), crawler);
    return isRobotsPath(path) || (winnerFor(rules, path)?.allow ?? true);
  }
}
