// Finds the URLs in a sitemap: XML, an index of further sitemaps, a feed, a CSV export, or a list with one URL on each line.
import sax from 'sax';
import { isPageUrl } from '../audit/sitemap/listing.js';
import { UserError } from '../base/errors.js';
import { readTable } from './sitemap-table.js';

export interface ParsedSitemap {
  /** Its URLs are those of further sitemaps. */
  isIndex: boolean;
  /** An entry that is no page is ''. */
  urls: string[];
}

/** By the root element: the elements that lead from it to an entry's URL. Images and videos have theirs deeper. */
const URL_PATHS = new Map([
  ['urlset', ['url', 'loc']],
  ['sitemapindex', ['sitemap', 'loc']],
  ['rss', ['channel', 'item', 'link']],
  ['rdf', ['item', 'link']],
  ['feed', ['entry', 'link']],
]);
/** A page's URL and dates, with no entity, attribute or other element, and the white space after it. */
const PLAIN_ENTRY =
  /<url>\s*<loc>([^<>&]*)<\/loc>\s*(?:<(lastmod|changefreq|priority)>[^<>&]*<\/\2>\s*){0,3}<\/url>\s*/g;
const NO_COMMENT = /^[ \t]*[^#\s].*/m;
const DEEPEST = 64;
const MOST_URLS = 5_000_000;

export function checkCount(urls: number): void {
  if (urls > MOST_URLS) throw new UserError(`the limit is ${MOST_URLS / 1e6} million URLs in all.`);
}

/** Throws a UserError whose message follows a colon. */
export function parseSitemap(text: string): ParsedSitemap {
  if (/^\s*</.test(text)) return parseXml(text);
  const first = NO_COMMENT.exec(text)?.[0].trim();
  if (first === undefined) throw new UserError('it is empty.');
  const urls: string[] = [];
  const add = (url: string): void => checkCount(urls.push(url));
  // A URL may hold commas and semicolons, so only a heading, a quote or a tab shows a table.
  if ((!isPageUrl(first) || first.includes('\t')) && readTable(text, add)) return { isIndex: false, urls };
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) if (!line.startsWith('#')) add(line.trimEnd());
  if (urls.filter(isPageUrl).length * 2 < urls.length)
    throw new UserError('it is neither XML nor a list with one URL on each line, nor CSV with a column of URLs.');
  return { isIndex: false, urls };
}

/** Loose parsing keeps a bare `&`, and never expands an entity that the file defines. */
function parseXml(text: string): ParsedSitemap {
  const parser = sax.parser(false, { lowercase: true, position: false });
  const open: string[] = [];
  const urls: string[] = [];
  let root = '';
  let path: string[] = [];
  let url = '';
  const isInUrl = (): boolean =>
    open.length === path.length + 1 && path.every((name, depth) => name === open[depth + 1]);
  parser.onopentag = ({ name, attributes }) => {
    open.push(name.slice(name.indexOf(':') + 1));
    root ||= open[0];
    if (!URL_PATHS.has(root)) throw new UserError(describeRoot(root));
    path = URL_PATHS.get(root)!;
    if (open.length > DEEPEST) throw new UserError(`its XML is nested more than ${DEEPEST} deep. Save it again.`);
    // Atom's other links lead to comments, enclosures and editors.
    const { href = '', rel = 'alternate' } = attributes as Partial<Record<string, string>>;
    if (root === 'feed' && rel === 'alternate' && isInUrl()) url = href;
  };
  parser.ontext = parser.oncdata = (part) => {
    if (isInUrl()) url += part;
  };
  parser.onclosetag = () => {
    if (isInUrl() && open.at(-1) === 'loc') checkCount(urls.push(url.trim()));
    else if (isInUrl() && url.trim() !== '') checkCount(urls.push(withoutTracking(url.trim())));
    url = '';
    open.pop();
  };
  parser.onerror = () => {
    throw new UserError('its XML is damaged or cut off. Save it again.');
  };
  let at = 0;
  let isBetweenEntries = false;
  // The library takes a character at a time, so it is spared the plain entries that follow one that it has closed.
  for (const { 0: entry, 1: plain, index } of text.matchAll(PLAIN_ENTRY)) {
    if (index === at && isBetweenEntries) checkCount(urls.push(plain.trim()));
    else {
      parser.write(text.slice(at, index));
      const before = urls.length;
      parser.write(entry);
      isBetweenEntries = root === 'urlset' && open.length === 1 && urls.length > before;
    }
    at = index + entry.length;
  }
  parser.write(text.slice(at)).close();
  if (root === '' || open.length > 0) throw new UserError('it is cut off. Save it again.');
  return { isIndex: root === 'sitemapindex', urls };
}

/** Feeds tag their links, so that a site can tell its readers. The page itself has no such parameters. */
function withoutTracking(url: string): string {
  return url.replace(/(?<=[?&])utm_[^&#]*&?/g, '').replace(/[?&](?=#|$)/, '');
}

function describeRoot(name: string): string {
  return name === 'html'
    ? 'it is a web page, not a sitemap. Save the XML itself, as curl does.'
    : 'it is no sitemap or feed, which begins with <urlset>, <sitemapindex>, <rss> or <feed>.';
}
