// Compares the pages that sitemaps list with those that crawlers asked for.
import { addTo, groupBy, mostFirst } from '../../base/collections.js';
import { maskUrl } from '../../base/masks.js';
import type { Identities } from '../../identity/types.js';
import type { Catalog } from '../../rules/crawlers/catalog.js';
import { NO_VERSION, twinOf, type Rulebook } from '../../rules/sites/rulebook.js';
import { GroupBy, type Group } from '../../tally/group-by.js';
import { crawlerOf, mayBePerson } from '../../tally/privacy.js';
import { filterRuns, type Run } from '../../tally/runs.js';
import type { Tally } from '../../tally/tally.js';
import { IdentitySorter } from '../claims.js';
import type { CrawlerRow } from '../result.js';
import { disallowingRules } from './disallowed.js';
import type { SitemapPages } from './listing.js';
import type { PageList, SitemapCoverage } from './result.js';
import { isServedPage } from './served.js';
import { chooseSite, type Site } from './site.js';
import { isVariant } from './variants.js';

/** Minor crawlers, such as those for images, miss nearly every page, and each whole list would repeat the sitemap. */
const MOST_FOR_MINOR = 100;
/** Their rules matter even if they never came: the rules may be why. */
const MAIN_SEARCHERS = ['Googlebot', 'bingbot'];

export function compareWithSitemaps(
  listing: SitemapPages,
  { hosts, series }: Tally,
  rows: readonly CrawlerRow[],
  { rulebook, catalog, identities }: { rulebook: Rulebook; catalog: Catalog; identities?: Identities },
): SitemapCoverage {
  const site = chooseSite(listing, hosts, rulebook);
  const entries = [...listing.hosts]
    .filter(([host]) => host === '' || host === site.host || twinOf(host) === site.host)
    .flatMap(([, pages]) => pages);
  const listed = new Set(entries);
  const paths = listing.paths.texts;
  const searchers = searchCrawlersOf(rows, site);
  const crawled = new Uint8Array(paths.length);
  const crawledBy = new Map(searchers.map((name) => [name, new Uint8Array(paths.length)]));
  // The listed pages get the first numbers, so that a URL's number is that of its page.
  const urls = new GroupBy('url', true);
  for (const path of paths) urls.keys.numberOf(path);
  const markIn = (pages: Uint8Array, runs: readonly Run[]): void => {
    for (const url of urls.numbersOf(runs)) if (url < pages.length) pages[url] = 1;
  };
  for (const each of series.filter((each) => site.logged.has(each.site ?? ''))) {
    const own = crawledBy.get(each.crawler);
    const sorter = new IdentitySorter(each.crawler, identities);
    const isCrawler = !mayBePerson(crawlerOf(each, catalog));
    for (const batch of each.batches()) {
      markIn(crawled, batch);
      if (own) for (const [identity, runs] of sorter.sort(batch)) if (identity !== 'impostor') markIn(own, runs);
      if (isCrawler) urls.add(filterRuns(batch, isServedPage));
    }
  }
  const listedPaths = new Set(Array.from(listed, (page) => paths[page]));
  const unlisted = groupBy(
    urls.busiest(Infinity, (url) => !listed.has(url)),
    ({ key }) => isVariant(key, listedPaths),
  );

  const listedWhere = (test: (page: number) => boolean, most = Infinity): PageList => {
    const list: PageList = { count: 0, pages: [] };
    for (const page of listed) if (test(page) && list.count++ < most) list.pages.push(paths[page]);
    return list;
  };
  const robots = rulebook.robots(site.timeline.at(-1) ?? NO_VERSION);
  const rulesAgainst = disallowingRules(
    robots,
    [...new Set([...searchers, ...MAIN_SEARCHERS])].map((name) => catalog.describe(name)),
  );
  const disallowed = listedWhere((page) => rulesAgainst(paths[page]).length > 0);
  return {
    sources: listing.sources,
    site: site.host,
    listed: listed.size,
    ignored: listing.entries - entries.length,
    neverCrawled: listedWhere((page) => crawled[page] === 0),
    neverCrawledBy: [...crawledBy].map(([crawler, own]) => ({
      crawler,
      ...listedWhere((page) => own[page] === 0, MAIN_SEARCHERS.includes(crawler) ? Infinity : MOST_FOR_MINOR),
    })),
    disallowed: { ...disallowed, pages: disallowed.pages.map((path) => ({ path, rules: rulesAgainst(path) })) },
    notListed: crawledList(unlisted.get(false)),
    variants: crawledList(unlisted.get(true)),
  };
}

function crawledList(urls: readonly Group[] = []): SitemapCoverage['notListed'] {
  const pages = urls.map(({ key, requests }) => ({ path: maskUrl(key, { hidesAllValues: false }), requests }));
  return { count: pages.length, pages, estimate: false };
}

/** Busiest first. */
function searchCrawlersOf(rows: readonly CrawlerRow[], { logged }: Site): string[] {
  const totals = new Map<string, number>();
  for (const { name, kind, identity, site, requests } of rows) {
    if (kind === 'search' && identity !== 'impostor' && logged.has(site ?? '')) addTo(totals, name, requests);
  }
  return mostFirst(totals);
}
