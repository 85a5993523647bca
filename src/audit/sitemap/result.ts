// How a crawl compares with the pages that a site lists in its sitemaps. Paths are normalised, and have their query.
import type { Citation } from '../../rules/robots/types.js';

/** Formats without detail show no more pages of any list. */
export const MOST_PAGES_SHOWN = 5;

export interface SitemapCoverage {
  /** Every file or URL that was read, and the number of URLs or further sitemaps in it. */
  sources: { source: string; entries: number }[];
  /** The host whose pages were compared, with its `www.` twin. Null if neither logs nor sitemaps name one. */
  site: string | null;
  /** The number of different pages listed for it. */
  listed: number;
  /** Entries that were left out: those of other hosts, an export's assets, redirects and missing pages, and what is no URL. */
  ignored: number;
  /** Listed pages that no crawler asked for. */
  neverCrawled: PageList;
  /** The same for each search engine's crawler that came, busiest first. Impostors do not count. */
  neverCrawledBy: (PageList & { crawler: string })[];
  /** Listed pages that the latest robots.txt disallows to `*`, Googlebot, bingbot or a search crawler that came. */
  disallowed: PageList<DisallowedPage>;
  /** Pages that a crawler got with a 200 and that are not listed, most requested first. Assets and `variants` are left out. It is never an estimate. */
  notListed: PageList<{ path: string; requests: number }> & { estimate: boolean };
  /** The same for listed pages with more parameters, such as `/shoes?sort=price` where `/shoes` is listed. */
  variants: SitemapCoverage['notListed'];
}

export interface PageList<Page = string> {
  count: number;
  pages: Page[];
}

export interface DisallowedPage {
  path: string;
  /** Each line that keeps crawlers from it. `*` stands for all that have no group of their own. */
  rules: (Citation & { crawlers: string[] })[];
}
