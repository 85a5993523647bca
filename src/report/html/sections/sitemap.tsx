// The crawl against the pages that the site lists.
import type { PageChoice } from '../../../answers/urls/query.js';
import type { PageList, SitemapCoverage } from '../../../audit/result.js';
import { counted, number, percent, someOf } from '../../../base/words.js';
import { readablePath } from '../../words.js';
import { Bars } from '../parts/charts.js';
import { Command } from '../parts/command.js';
import { Code, List, Tiles } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST = { pages: 10, crawlers: 8, rules: 2, searchable: 3000, searchableCharacters: 200_000 };

export function sitemapSection(view: View): Section | null {
  const { sitemap } = view.result;
  if (!sitemap) return null;
  const { sources, site, listed, ignored, neverCrawled, neverCrawledBy, disallowed, notListed, variants } = sitemap;
  const share = ({ count }: { count: number }) => ({
    value: number(count),
    note: `${percent(count, listed)} of listed pages`,
  });
  const busiest = ({ pages }: typeof notListed) =>
    pages.slice(0, MOST.pages).map(({ path, requests }) => ({ label: <Code text={path} />, value: requests }));
  const left =
    ignored > 0 ? ` Left out: ${counted(ignored, 'entry', 'entries')} for another host or without a URL.` : '';
  const tiles = [
    { label: 'Pages listed', value: number(listed), note: `in ${counted(sources.length, 'file')}` },
    { label: 'Never crawled', ...share(neverCrawled) },
    { label: 'Listed, yet disallowed', ...share(disallowed), alarming: disallowed.count > 0 },
    { label: 'Crawled, yet not listed', value: number(notListed.count), note: 'pages that were served' },
  ];
  const missed = neverCrawledBy.slice(0, MOST.crawlers).map(({ crawler, count }) => ({ label: crawler, value: count }));
  return {
    id: 'sitemap',
    tab: 'Sitemap',
    title: 'The sitemap against the crawl',
    lead: `The pages that ${site ?? 'the site'} wants found, and what crawlers asked for in these logs.${left}`,
    content: (
      <>
        <Tiles tiles={tiles} />
        <NeverCrawled list={neverCrawled} view={view} />
        <div class="card lists">
          <Disallowed list={disallowed} />
          <Bars title="Crawled, yet not listed: requests" bars={busiest(notListed)} />
          <Bars title={`${counted(variants.count, 'variant')} of listed pages: requests`} bars={busiest(variants)} />
          <Bars title="Listed pages that each search engine missed" bars={missed} />
        </div>
        {notListed.count > MOST.pages &&
          listCommand(view, 'unlisted', `This writes all ${number(notListed.count)} pages that are not listed:`)}
      </>
    ),
  };
}

function NeverCrawled({ list: { count, pages }, view }: { list: PageList; view: View }) {
  if (count === 0) return null;
  let room = MOST.searchableCharacters * view.room;
  const shown = pages.slice(0, MOST.searchable * view.room).filter((path) => (room -= readablePath(path).length) >= 0);
  const items = shown.map((path) => <Code text={path} />);
  const covered = `The list and its search cover the first ${number(shown.length)} of ${number(count)} pages.`;
  return (
    <div class="card" data-list>
      <h3>Never crawled</h3>
      <div class="filters" role="search" hidden>
        <input type="search" placeholder="Find a page" aria-label="Find a page that was never crawled" />
        <output />
      </div>
      <List items={items} />
      {count > shown.length && listCommand(view, 'never-crawled', `${covered} This writes them all:`)}
    </div>
  );
}

function listCommand(view: View, part: PageChoice, purpose: string) {
  const options = {
    sitemap: view.invocation?.options.sitemap ?? [],
    tolerance: [],
    pages: [part],
    output: ['pages.csv'],
  };
  return (
    <div class="callout step">
      <Command view={view} name="urls" options={options}>
        {purpose}
      </Command>
    </div>
  );
}

function Disallowed({ list: { count, pages } }: { list: SitemapCoverage['disallowed'] }) {
  if (count === 0) return null;
  const ruleOf = ({ line, crawlers }: (typeof pages)[number]['rules'][number]) => (
    <small>{` robots.txt line ${line}, for ${someOf(crawlers)}`}</small>
  );
  const shown = pages
    .slice(0, MOST.pages)
    .map(({ path, rules }) => [<Code text={path} />, rules.slice(0, MOST.rules).map(ruleOf)]);
  return (
    <div>
      <h4>Listed, yet disallowed</h4>
      <List items={shown} />
      {count > shown.length && <p class="aside">and {number(count - shown.length)} more</p>}
    </div>
  );
}
