// Anyone can send any Host header or bot name. Past a limit, the least busy fold into one row. They are chosen by
// their number of requests and then by name, so the order of lines does not matter.
import { Char } from '../base/ascii.js';
import { sumBy } from '../base/collections.js';
import { busiest } from './busiest.js';
import { ColumnWriter } from './column-writer.js';
import { ExampleKeeper } from './examples.js';
import { KEY_WORDS, KeyTable } from './key-table.js';
import { OTHER_CRAWLERS, OTHER_HOSTS } from './tally.js';
import { Texts, TextTable, type PackedTexts } from './texts.js';
import { GroupKey, type ThreadTally } from './thread-tally.js';

export const MOST_HOSTS = 500;
export const MOST_NAMES = 1000;

/** The hosts and crawlers that never fold, and do not count towards the limits. */
export interface Unfolded {
  hosts: () => Iterable<string>;
  crawlers: () => Iterable<string>;
}

/** Hosts or names, and the number of requests of each. One may be listed many times. */
type Counted = readonly [texts: PackedTexts, requests: ArrayLike<number>];

interface Fold {
  /** Whether this host or name folds. */
  has(text: string): boolean;
  /** The same for a text by its place among those that were counted. */
  hasListed(list: number, number: number): boolean;
}

/** Null where nothing folds. What was folded before stays so, and takes no place among those that are kept. */
export function planFolds(
  hosts: readonly Counted[],
  names: readonly Counted[],
  unfolded: Unfolded,
): { hostFold: Fold | null; nameFold: Fold | null } {
  return {
    hostFold: planFold(hosts, MOST_HOSTS, () => ['', OTHER_HOSTS, ...unfolded.hosts()]),
    nameFold: planFold(names, MOST_NAMES, () => [OTHER_CRAWLERS, ...unfolded.crawlers()]),
  };
}

/** It uses up the tallies' blocks. */
export function foldThreadTallies(tallies: readonly ThreadTally[], unfolded: Unfolded): readonly ThreadTally[] {
  const { hostFold, nameFold } = planFolds(
    tallies.map(({ sites, siteRequests }) => [sites, siteRequests]),
    tallies.map((tally) => [tally.crawlers, requestsByCrawler(tally)]),
    unfolded,
  );
  if (!hostFold && !nameFold) return tallies;
  return tallies.map((tally, list) =>
    regroup(
      tally,
      renumber(tally.sites, (site) => hostFold?.hasListed(list, site), OTHER_HOSTS),
      renumber(tally.crawlers, (crawler) => nameFold?.hasListed(list, crawler), OTHER_CRAWLERS),
    ),
  );
}

function planFold(lists: readonly Counted[], most: number, listExempt: () => string[]): Fold | null {
  const listed = sumBy(lists, ([texts]) => texts.length);
  if (listed <= most) return null;
  const all = new TextTable();
  const numberOf = (text: string): number => all.adopt(inLowerCase(Texts.of([text])), 0);
  for (const text of listExempt()) numberOf(text);
  const exempt = all.length;
  const totals = new Float64Array(exempt + listed);
  const numbers = lists.map(([texts, requests]) => {
    const own = all.adoptAll(inLowerCase(texts));
    for (let i = 0; i < own.length; i++) totals[own[i]] += requests[i] ?? 0;
    return own;
  });

  totals.fill(0, 0, exempt);
  const ranked = busiest(all, (number) => totals[number], most + 1);
  if (ranked.length <= most) return null;
  const isKept = new Uint8Array(all.length).fill(1, 0, exempt);
  for (const number of ranked.slice(0, most)) isKept[number] = 1;
  return { has: (text) => !isKept[numberOf(text)], hasListed: (list, number) => !isKept[numbers[list][number]] };
}

/** Of ASCII letters. */
function inLowerCase({ length, starts, bytes }: PackedTexts): PackedTexts {
  const lower = bytes.slice(0, starts[length]);
  for (let at = 0; at < lower.length; at++)
    if (lower[at] >= Char.UpperA && lower[at] <= Char.UpperZ) lower[at] |= Char.CaseBit;
  return { length, starts, bytes: lower };
}

function requestsByCrawler({ crawlers, groups: keys, blocks }: ThreadTally): Float64Array {
  const requests = new Float64Array(crawlers.length);
  for (const { groups, ends } of blocks) {
    for (let run = 0, start = 0; run < groups.length; start = ends[run++])
      requests[keys[groups[run] * KEY_WORDS + GroupKey.Crawler]] += ends[run] - start;
  }
  return requests;
}

interface Renumbering {
  texts: PackedTexts;
  /** By old number. */
  numbers: Int32Array;
}

function renumber(old: PackedTexts, folds: (number: number) => boolean | undefined, other: string): Renumbering {
  const texts = new TextTable();
  const numbers = new Int32Array(old.length);
  let otherNumber: number | undefined;
  for (let i = 0; i < old.length; i++)
    numbers[i] = folds(i) ? (otherNumber ??= texts.numberOf(other)) : texts.adopt(old, i);
  return { texts: texts.pack(), numbers };
}

/** Packs the requests again, since the runs of the groups that fold would each hold a request or two. */
function regroup(tally: ThreadTally, sites: Renumbering, crawlers: Renumbering): ThreadTally {
  const groups = new KeyTable();
  const keys = tally.groups;
  /** By old group. */
  const numbers = new Int32Array(keys.length / KEY_WORDS);
  for (let old = 0, key = 0; key < keys.length; key += KEY_WORDS) {
    const site = sites.numbers[keys[key + GroupKey.Site]];
    const crawler = crawlers.numbers[keys[key + GroupKey.Crawler]];
    numbers[old++] = groups.numberOf(site, crawler, keys[key + GroupKey.Ruling], keys[key + GroupKey.Traits]);
  }
  const writer = new ColumnWriter(tally.columns);
  for (let block = tally.blocks.shift(); block; block = tally.blocks.shift()) writer.addBlock(block, numbers);
  const examples = new ExampleKeeper();
  tally.examples.forEach((drafts, old) => {
    for (const draft of drafts ?? [])
      if (examples.wants(numbers[old], draft.priority, draft.time)) examples.keep(numbers[old], draft);
  });
  const siteRequests = new Float64Array(sites.texts.length);
  sites.numbers.forEach((site, old) => (siteRequests[site] += tally.siteRequests[old]));
  return {
    ...tally,
    sites: sites.texts,
    siteRequests,
    crawlers: crawlers.texts,
    groups: groups.toArray(),
    blocks: writer.drain(),
    examples: examples.kept,
  };
}
