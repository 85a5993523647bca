// Where a crawl went: its paths, folders, parameters and traps.
import type { CrawlBudget, ParameterTrap, TopList } from '../../../audit/result.js';
import { counted, percent } from '../../../base/words.js';
import { listedOf } from '../../cost.js';
import { Bars } from './charts.js';
import { Code, More } from './text.js';

const MOST = { items: 6, traps: 3 };

export function budgetLists({ paths, folders, parameters }: CrawlBudget) {
  return Object.entries({ paths, folders, 'query parameters': parameters }).map(([noun, list]) => topList(noun, list));
}

function topList(noun: string, list: TopList) {
  const { items, isRanked } = listedOf(list, MOST.items);
  const bars = items.map(({ text, requests, disallowed, wasted }) => ({
    label: <Code text={text} />,
    value: requests,
    tone: disallowed === requests ? ('red' as const) : undefined,
    note: Object.entries({ disallowed, wasted })
      .flatMap(([what, part]) => (part === 0 ? [] : part === requests ? what : `${percent(part, requests)} ${what}`))
      .join(', '),
  }));
  const title = isRanked ? `Top ${noun}` : `Busy ${noun}, in no certain order`;
  return <Bars title={title} estimate={list.estimate} bars={bars} />;
}

/** Those that robots.txt leaves open come first. */
export function Traps({ traps }: { traps: ParameterTrap[] }) {
  if (traps.length === 0) return null;
  const ranked = traps.toSorted((a, b) => b.fixes.length - a.fixes.length);
  return (
    <div class={`callout ${ranked[0].fixes.length > 0 ? 'caution' : 'note'}`}>
      <strong>Crawl traps: parameters that make ever new URLs of the same few pages</strong>
      {ranked.slice(0, MOST.traps).map(({ parameter, requests, estimate, example, fixes }) => (
        <p>
          <b>
            <Code text={parameter} />
          </b>{' '}
          drew {estimate && 'an estimated '}
          {counted(requests, 'request')}, such as <Code text={example} />.{' '}
          {fixes.length === 0 ? (
            'robots.txt already disallows it.'
          ) : (
            <>
              To close it, add <Code text={`Disallow: ${fixes[0]}`} /> and <Code text={`Disallow: ${fixes[1]}`} /> to
              the group of robots.txt that the crawler falls under.
            </>
          )}
        </p>
      ))}
      <More count={traps.length - MOST.traps} noun="trap" />
    </div>
  );
}
