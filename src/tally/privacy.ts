// The one place where people's data is kept out of results and of storage. The audit, every answer and the store read
// their texts through these series, so a history that an earlier release stored whole is covered too.
import { parseAddress } from '../base/addresses.js';
import { getOrAdd } from '../base/collections.js';
import { aliasOf, maskAddress, maskEmails, maskUrl } from '../base/masks.js';
import { Catalog } from '../rules/crawlers/catalog.js';
import { isBotWord } from '../rules/crawlers/guess.js';
import type { Crawler } from '../rules/crawlers/types.js';
import { directivesFor } from '../rules/robots/directives.js';
import { Rulebook } from '../rules/sites/rulebook.js';
import { GroupBy } from './group-by.js';
import { needsMasking } from './mask-test.js';
import type { Origin, Run } from './runs.js';
import { OTHER_ADDRESSES, OTHER_CRAWLERS, type Series, type SeriesName } from './tally.js';
import { Texts, type TextList } from './texts.js';

/** An address that made this many requests is a machine's, and is shown. */
const HEAVY_CLIENT = 1000;

/** A series' crawler, under the name that the logs give it. */
export function crawlerOf({ crawler: name }: SeriesName, catalog: Catalog): Crawler {
  const crawler = { ...catalog.describe(name), name };
  // The folded row holds many crawlers, so they cannot share one pace.
  return name === OTHER_CRAWLERS ? { ...crawler, sharedSoftware: true } : crawler;
}

/** A tool, an app, an unknown client or no user-agent: anything that is neither a crawler nor an operator's service. */
export function mayBePerson(crawler: Crawler): boolean {
  const { name, kind, catalogued, crawls, personal, sharedSoftware, source, verification } = crawler;
  if (verification) return false;
  if (personal || sharedSoftware) return true;
  return !catalogued && (!crawls || (kind === 'unknown' && source === null && !isBotWord(name.toLowerCase())));
}

export function maskForShowing(series: Series, catalog: Catalog): Series {
  return mask(series, crawlerOf(series, catalog), maskAddress);
}

/** Where each address is held to a delay alone, an alias takes its place. */
export function maskForStoring(series: Series, catalog: Catalog, rulebook: Rulebook): Series {
  const crawler = crawlerOf(series, catalog);
  const hasDelay = (version: number): boolean => {
    const { crawlDelay, requestRate } = directivesFor(rulebook.robots(version), crawler);
    return (crawlDelay ?? requestRate) !== null;
  };
  const isPacedApart = crawler.sharedSoftware && rulebook.timelineOf(series.site).some(hasDelay);
  return mask(series, crawler, isPacedApart ? aliasOf : maskAddress);
}

function mask(series: Series, crawler: Crawler, hideAddress: (address: string) => string): Series {
  const isPerson = mayBePerson(crawler);
  let heavy: Set<string> | undefined;
  const address = (text: string): string =>
    !isPerson || text === OTHER_ADDRESSES || (heavy ??= heavyAddresses(series)).has(text) ? text : hideAddress(text);
  const url = (text: string, tagsValues?: boolean): string => maskUrl(text, { hidesAllValues: isPerson, tagsValues });
  // A crawler's user-agent may give its operator's e-mail address, which is there to be seen.
  const userAgent = (text: string): string => (isPerson ? maskEmails(text) : text);

  const origins = new WeakMap<Origin, Origin>();
  const maskOrigin = (origin: Origin): Origin => {
    const { texts } = origin;
    const masked = (list: TextList, show: (text: string) => string, unmasked = list.unmasked): TextList => {
      return { unmasked, at: (number) => show(list.at(number)) };
    };
    const maskedUrls = (list: TextList): TextList => {
      const { unmasked } = list;
      return {
        unmasked,
        at: (number) => (needsMask(unmasked, number, isPerson) ? url(list.at(number)) : list.at(number)),
      };
    };
    const clients = origin.isStored && crawler.sharedSoftware ? asAliases(texts.address) : undefined;
    return {
      ...origin,
      texts: {
        address: isPerson ? masked(texts.address, address, clients) : texts.address,
        url: maskedUrls(texts.url),
        outline: texts.outline,
        method: texts.method,
        target: maskedUrls(texts.target),
        userAgent: masked(texts.userAgent, userAgent),
      },
    };
  };
  const maskRun = (run: Run): Run => {
    const origin = getOrAdd(origins, run.origin, () => maskOrigin(run.origin));
    // Written out, so that all runs have one shape for V8.
    const { ruling, traits, requests, start, end, from, until } = run;
    return { ruling, traits, requests, start, end, origin, from, until };
  };

  return {
    site: series.site,
    crawler: series.crawler,
    *batches() {
      for (const batch of series.batches()) yield batch.map(maskRun);
    },
    fetches: () => series.fetches().map(maskRun),
    examples: () =>
      series.examples().map((example) => ({
        ...example,
        address: address(example.address),
        path: url(example.path),
        userAgent: userAgent(example.userAgent),
      })),
    sample() {
      const sample = series.sample();
      const requests = sample?.requests.map((each) => ({
        ...each,
        address: address(each.address),
        path: url(each.path, true),
      }));
      return sample && requests ? { ...sample, requests } : null;
    },
  };
}

function needsMask({ bytes, starts }: Texts, number: number, isPerson: boolean): boolean {
  return needsMasking(bytes, starts[number], starts[number + 1], isPerson);
}

function heavyAddresses(series: Series): Set<string> {
  const addresses = new GroupBy('address');
  for (const batch of series.batches()) addresses.add(batch);
  const heavy = addresses.busiest(Infinity, (number) => addresses.requestsOf(number) >= HEAVY_CLIENT);
  return new Set(heavy.map(({ key }) => key).filter((text) => parseAddress(text) !== null));
}

/** One client may be stored whole on one day and under its alias on another. */
function asAliases({ unmasked }: TextList): Texts {
  return Texts.of(Array.from({ length: unmasked.length }, (_, number) => aliasOf(unmasked.at(number))));
}
