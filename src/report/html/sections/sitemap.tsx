// The crawl against the pages that the site lists.
import type { ComponentChildren } from 'preact';
import type { PageChoice } from '../../../answers/urls/query.js';
import type { PageList } from '../../../audit/result.js';
import { counted, number, percent, someOf } from '../../../base/words.js';
import { readablePath } from '../../words.js';
import { Bars } from '../parts/charts.js';
import { Command } from '../parts/command.js';
import { Code, Tiles } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST = { pages: 10, crawlers: 8, rules: 2, searchable: 3000, searchableCharacters: 200_000 };

export function sitemapSection(view: View): Section | null {
  const { sitemap } = view.result;
  if (!sitemap) return null;
  const { sources, site, listed, ignored, neverCrawled, neverCrawledBy, disallowed, notListed, variants } = sitemap;
  const share = ({ count }: { count: number }) => `${percent(count, listed)} of listed pages`;
  const busiest = ({ pages }: typeof notListed) =>
    pages.slice(0, MOST.pages).map(({ path, requests }) => ({ label: <Code text={path} />, value: requests }));
  const left =
    ignored > 0 ? ` Left out: ${counted(ignored, 'entry', 'entries')} for another host or without a URL.` : '';
  return {
    id: 'sitemap',
    tab: 'Sitemap',
    title: 'The sitemap against the crawl',
    lead: `The pages that ${site ?? 'the site'} wants found, and what crawlers asked for in these logs.${left}`,
    content: (
      <>
        <Tiles
          tiles={[
            { label: 'Pages listed', value: number(listed), note: `in ${counted(sources.length, 'file')}` },
            { label: 'Never crawled', value: number(neverCrawled.count), note: share(neverCrawled) },
            {
              label: 'Listed, yet disallowed',
              value: number(disallowed.count),
              note: share(disallowed),
              alarming: disallowed.count > 0,
            },
            { label: 'Crawled, yet not listed', value: number(notListed.count), note: 'pages that were served' },
          ]}
        />
        <NeverCrawled list={neverCrawled} view={view} />
        <div class="card lists">
          <Pages
            title="Listed, yet disallowed"
            list={disallowed}
            show={({ path, rules }) => (
              <>
                <Code text={path} />
                {rules.slice(0, MOST.rules).map(({ line, crawlers }) => (
                  <small>{` robots.txt line ${line}, for ${someOf(crawlers)}`}</small>
                ))}
              </>
            )}
          />
          <Bars title="Crawled, yet not listed: requests" bars={busiest(notListed)} />
          <Bars title={`${counted(variants.count, 'variant')} of listed pages: requests`} bars={busiest(variants)} />
          <Bars
            title="Listed pages that each search engine missed"
            bars={neverCrawledBy
              .slice(0, MOST.crawlers)
              .map(({ crawler, count }) => ({ label: crawler, value: count }))}
          />
        </div>
        {notListed.count > MOST.pages && (
          <div class="callout step">
            <Command
              view={view}
              purpose={`This writes all ${number(notListed.count)} pages that are not listed:`}
              name="urls"
              options={listOptions(view, 'unlisted')}
            />
          </div>
        )}
      </>
    ),
  };
}

function NeverCrawled({ list: { count, pages }, view }: { list: PageList; view: View }) {
  if (count === 0) return null;
  let room = MOST.searchableCharacters * view.room;
  const shown = pages.slice(0, MOST.searchable * view.room).filter((path) => (room -= readablePath(path).length) >= 0);
  return (
    <div class="card" data-list>
      <h3>Never crawled</h3>
      <div class="filters" role="search" hidden>
        <input type="search" placeholder="Find a page" aria-label="Find a page that was never crawled" />
        <output />
      </div>
      <ul>
        {shown.map((path) => (
          <li>
            <Code text={path} />
          </li>
        ))}
      </ul>
      {count > shown.length && (
        <div class="callout step">
          <Command
            view={view}
            purpose={`The list and its search cover the first ${number(shown.length)} of ${number(count)} pages. This writes them all:`}
            name="urls"
            options={listOptions(view, 'never-crawled')}
          />
        </div>
      )}
    </div>
  );
}

function listOptions({ invocation }: View, part: PageChoice) {
  return { sitemap: invocation?.options.sitemap ?? [], tolerance: [], pages: [part], output: ['pages.csv'] };
}

function Pages<Page>({
  title,
  list,
  show,
}: {
  title: string;
  list: PageList<Page>;
  show: (page: Page) => ComponentChildren;
}) {
  if (list.count === 0) return null;
  const shown = list.pages.slice(0, MOST.pages);
  return (
    <div>
      <h4>{title}</h4>
      <ul>
        {shown.map((page) => (
          <li>{show(page)}</li>
        ))}
      </ul>
      {list.count > shown.length && <p class="aside">and {number(list.count - shown.length)} more</p>}
    </div>
  );
}
