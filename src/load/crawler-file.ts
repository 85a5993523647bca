/** Reads and checks the user's file of crawlers to add or override. */
import { UserError } from '../base/errors.js';
import { readJson } from './json-file.js';
import { MAX_NAME_LENGTH } from '../rules/crawlers/guess.js';
import { KINDS, STANCES, type CrawlerEntry } from '../rules/crawlers/types.js';
import { LETTERS } from '../rules/crawlers/words.js';

/** Throws if the value is wrong. `where` names it for the user. */
type Check = (value: unknown, where: string) => void;

function must(expected: string, test: (value: unknown) => boolean): Check {
  return (value, where) => {
    if (!test(value)) throw new UserError(`${where} must be ${expected}, not ${JSON.stringify(value)?.slice(0, 80)}.`);
  };
}

const matching = (expected: string, pattern: RegExp): Check =>
  must(expected, (value) => typeof value === 'string' && pattern.test(value));

const oneOf = (choices: readonly unknown[]): Check =>
  must(`one of ${choices.join(', ')}`, (value) => choices.includes(value));

function orNull(check: Check): Check {
  return (value, where) => {
    if (value !== null) check(value, where);
  };
}

function listOf(check: Check): Check {
  return (value, where) => {
    must('a list in [ ]', Array.isArray)(value, where);
    for (const item of value as unknown[]) check(item, `${where}: each item`);
  };
}

function objectOf(checks: Record<string, Check>, required: string[] = []): Check {
  return (value, where) => {
    must('an object in { }', () => typeof value === 'object' && value !== null && !Array.isArray(value))(value, where);
    const fields = value as Record<string, unknown>;
    for (const [key, field] of Object.entries(fields)) {
      if (!Object.hasOwn(checks, key)) {
        const known = Object.keys(checks).join(', ');
        throw new UserError(`${where} has the unknown key ${JSON.stringify(key)}. The keys are ${known}.`);
      }
      checks[key](field, `${where}: "${key}"`);
    }
    for (const key of required) if (!(key in fields)) throw new UserError(`${where} needs a "${key}".`);
  };
}

const flag = must('true or false', (value) => typeof value === 'boolean');
const positive = must('a number above 0', (value) => typeof value === 'number' && value > 0);
const text = matching('a line of text', /^\P{Cc}+$/u);
const name = matching(
  `1 to ${MAX_NAME_LENGTH} characters that start with a letter or a digit`,
  new RegExp(`^[${LETTERS}][ -~${LETTERS}]{0,${MAX_NAME_LENGTH - 1}}(?<! )$`, 'u'),
);
const url = matching('a URL that starts with http:// or https://', /^https?:\/\/[!-~]+$/);
const stance = oneOf(STANCES);
const paths = listOf(matching('a robots.txt pattern that starts with / or *', /^[/*]\P{Cc}*$/u));
const rangeList = objectOf({ url, file: matching('a plain file name', /^\w[\w.-]*$/), inHtml: flag }, ['url', 'file']);

const checkEntry = objectOf(
  {
    name,
    match: listOf(name),
    operator: orNull(text),
    kind: oneOf(KINDS),
    ai: flag,
    tokens: listOf(name),
    followsWildcard: flag,
    crawls: flag,
    sharedSoftware: flag,
    personal: flag,
    page: orNull(url),
    source: orNull(text),
    policy: objectOf({
      disallow: stance,
      crawlDelay: stance,
      requestRate: stance,
      visitTime: stance,
      exception: orNull(text),
      delayCap: orNull(positive),
      delayIsWindow: flag,
      cacheHours: positive,
      alsoJustifiedBy: listOf(name),
      exemptPaths: paths,
      unpacedPaths: paths,
      summary: orNull(text),
    }),
    verification: orNull(
      objectOf({ ranges: listOf(rangeList), hostnames: listOf(matching('a host name', /^[\w*-]+(?:\.[\w*-]+)+$/)) }),
    ),
  },
  ['name'],
);

/** Empty if the user gave no file. */
export function readCrawlerFile(path: string | undefined): CrawlerEntry[] {
  return path === undefined ? [] : checkCrawlers(readJson(path), path);
}

/** `path` names them in a message. */
export function checkCrawlers(entries: unknown, path: string): CrawlerEntry[] {
  if (!Array.isArray(entries)) {
    throw new UserError(`${path} must hold a list of crawlers, such as [{ "name": "FooBot", "kind": "search" }].`);
  }
  const names = new Set<string>();
  entries.forEach((entry: CrawlerEntry, index) => {
    const where = `${path}: entry ${index + 1}`;
    checkEntry(entry, where);
    const key = entry.name.toLowerCase();
    if (names.has(key)) throw new UserError(`${where} repeats the name ${entry.name}. Merge the two entries.`);
    names.add(key);
  });
  return entries as CrawlerEntry[];
}
