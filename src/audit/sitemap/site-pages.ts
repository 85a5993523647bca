// The pages that the user listed for one site. They are the first URLs of a table, so a URL's number tells if it is listed.
import { Char } from '../../base/ascii.js';
import { twinOf, type Rulebook } from '../../rules/sites/rulebook.js';
import type { Tally } from '../../tally/tally.js';
import { NOT_KEPT, type UrlTable } from '../../tally/url-table.js';
import type { SitemapPages } from './listing.js';
import { chooseSite, type Site } from './site.js';

export class SitePages {
  readonly site: Site;
  /** The site's entries in the sitemaps, and the different pages among them. */
  readonly entries: number = 0;
  readonly count: number;

  /** The table must be new. */
  constructor(
    listing: SitemapPages,
    protected readonly table: UrlTable,
    hosts: Tally['hosts'],
    rulebook: Rulebook,
  ) {
    const { host } = (this.site = chooseSite(listing, hosts, rulebook));
    for (const [each, paths] of listing.hosts) {
      if (each !== '' && each !== host && twinOf(each) !== host) continue;
      for (const path of paths) table.urls.numberOf(path);
      this.entries += paths.length;
    }
    this.count = table.urls.length - 1;
  }

  covers(site: string | null): boolean {
    return this.site.logged.has(site ?? '');
  }

  has(url: number): boolean {
    return url > NOT_KEPT && url <= this.count;
  }

  /** The pages that pass a test, in the order of the sitemaps. */
  where(test: (url: number) => boolean): number[] {
    const pages: number[] = [];
    for (let url = NOT_KEPT + 1; url <= this.count; url++) if (test(url)) pages.push(url);
    return pages;
  }

  /** Whether the URL is no listed page, but one with parameters added at its end, such as `/shoes?sort=price`. */
  hasVariant(url: number): boolean {
    if (this.has(url)) return false;
    const { urls } = this.table;
    const { bytes, starts } = urls;
    for (let at = starts[url], separator = Char.Question; at < starts[url + 1]; at++) {
      if (bytes[at] !== separator) continue;
      if (this.has(urls.find(bytes, starts[url], at))) return true;
      separator = Char.Ampersand;
    }
    return false;
  }
}
