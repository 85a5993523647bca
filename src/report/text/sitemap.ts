// How the crawl compares with the sitemaps.
import type { PageList, SitemapCoverage } from '../../audit/result.js';
import { MOST_PAGES_SHOWN as MOST_SHOWN } from '../../audit/sitemap/result.js';
import { allOf, counted, number } from '../../base/words.js';
import { urlsCommandLine } from '../health.js';
import { SOME_FILE } from '../invocation.js';
import { cite } from './labels.js';
import type { TextPage } from './page.js';

export function addSitemap(page: TextPage, sitemap: SitemapCoverage | null): void {
  if (!sitemap) return;
  const { sources, site, listed, ignored, neverCrawled, neverCrawledBy, disallowed, notListed, variants } = sitemap;
  const addList = <Item>(title: string, { count, pages }: PageList<Item>, add: (item: Item) => void) => {
    page.line([{ text: title, tone: 'strong' }, `: ${number(count)}`]);
    for (const item of pages.slice(0, MOST_SHOWN)) add(item);
  };
  page.heading('Sitemap');
  page.paragraph(
    `${counted(listed, 'page')}${site === null ? '' : ` of ${site}`} listed in ${counted(sources.length, 'file')}.` +
      (ignored > 0 ? ` Left out, as of another host or no page: ${number(ignored)}.` : ''),
  );
  // Three lists of nothing would read as a clean result.
  if (listed === 0) return page.paragraph('Nothing was compared. Check --site and the hosts in the sitemaps.');
  addList('Listed, but never crawled in these logs', neverCrawled, (path) => page.line([path], 2));
  const missed = neverCrawledBy.slice(0, MOST_SHOWN).map(({ crawler, count }) => `${crawler} ${number(count)}`);
  if (neverCrawledBy.length > MOST_SHOWN) missed.push(`and ${number(neverCrawledBy.length - MOST_SHOWN)} more`);
  if (missed.length > 0) page.paragraph(`Missed by each search crawler: ${missed.join(', ')}`, 2);
  addList('Listed, but disallowed', disallowed, ({ path, rules }) => {
    page.line([path], 2);
    for (const rule of rules) page.paragraph(`${cite(rule)} for ${allOf(rule.crawlers)}`, 4);
  });
  const addCrawled = ({ path, requests }: (typeof notListed.pages)[number]) =>
    page.line([`${path} (${counted(requests, 'request')})`], 2);
  addList('Crawled, but not listed', notListed, addCrawled);
  if (variants.count > 0) addList('Listed pages crawled with more parameters', variants, addCrawled);
  if (disallowed.count > MOST_SHOWN) page.aside('Every disallowed page is in --format json.');
  const cut = Object.entries({ 'never-crawled': neverCrawled, unlisted: notListed, variants }).filter(
    ([, { count }]) => count > MOST_SHOWN,
  );
  if (cut.length > 0) page.aside('For the whole lists:');
  for (const [name] of cut) page.aside(urlsCommandLine({ sitemap: [SOME_FILE], pages: [name] }), 2);
}
