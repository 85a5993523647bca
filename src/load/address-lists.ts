// Operators' address lists: as they publish them, and as `ranges` saves them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isIpv4, parseRange } from '../base/addresses.js';
import { describeCause, UserError } from '../base/errors.js';
import { decodeJson } from './json-file.js';
import { parseMoment } from '../base/moments.js';
import type { Catalog } from '../rules/crawlers/catalog.js';
import type { Verification } from '../rules/crawlers/types.js';

export type ListSource = Verification['ranges'][number];

export interface AddressList {
  /** In seconds: when it was downloaded, else when it says that it was made. 0 if it says neither. */
  date: number;
  prefixes: string[];
}

/** No operator crawls from more than an IPv4 /8 or an IPv6 /16. */
const WIDEST = { ipv4: 1n << 24n, ipv6: 1n << 112n };
const PREFIX_IN_PAGE = /"ip\w*prefix"\s*:\s*"([^"]*)"/gi;
const FORMER_NAMES: Partial<Record<string, string>> = { 'common-crawlers.json': 'googlebot.json' };

/** The lists of the named crawlers, or of all, each once. */
export function listSources(catalog: Catalog, names = [...catalog.entries()].map(({ name }) => name)): ListSource[] {
  const sources = names.flatMap((name) => catalog.describe(name).verification?.ranges ?? []);
  return [...new Map(sources.map((source) => [source.file, source])).values()];
}

/** Refuses a list with any unreadable entry, since the gap would make impostors. Messages follow a colon. */
export function parseList(bytes: Uint8Array, inHtml = false): AddressList {
  const text = decodeJson(bytes);
  const list = inHtml ? listInPage(text) : listInJson(text);
  const entries = [list.prefixes, list.ipv6_prefixes].flatMap((part) =>
    Array.isArray(part) ? (part as unknown[]) : [],
  );
  if (entries.length === 0) throw new UserError('it holds no "prefixes".');
  const written = list.downloadedAt ?? list.creationTime;
  const date = typeof written === 'string' ? parseMoment(written) : null;
  return { date: Math.floor((date?.getTime() ?? 0) / 1000), prefixes: entries.flatMap(prefixesOf) };
}

function listInJson(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    throw new UserError(/^\s*</.test(text) ? 'it is a web page, not an address list.' : 'it is not valid JSON.');
  }
}

function listInPage(html: string): Record<string, unknown> {
  const text = html.replace(/<[^<>]*>|&nbsp;/g, '').replace(/&quot;|&#34;|&#x22;|\\"/g, '"');
  return { prefixes: [...text.matchAll(PREFIX_IN_PAGE)].map(([, prefix]) => prefix) };
}

function prefixesOf(entry: unknown, index: number): string[] {
  const values: unknown[] = typeof entry === 'object' && entry !== null ? Object.values(entry) : [entry];
  const prefixes = values.flatMap((value) => {
    const range = typeof value === 'string' && parseRange(value);
    if (!range) return [];
    if (range.last - range.first >= (isIpv4(range.first) ? WIDEST.ipv4 : WIDEST.ipv6))
      throw new UserError(`its range ${value} is too wide to be a crawler's.`);
    return [value.trim()];
  });
  if (prefixes.length === 0) throw new UserError(`its entry ${index + 1} is not an address range.`);
  return prefixes;
}

/** The operators' usual shape, with the date inside, where copying the file cannot change it. */
export function formatList({ date, prefixes }: AddressList): string {
  const entries = prefixes.map((prefix) => ({ [prefix.includes(':') ? 'ipv6Prefix' : 'ipv4Prefix']: prefix }));
  return `${JSON.stringify({ downloadedAt: new Date(date * 1000), prefixes: entries }, null, 2)}\n`;
}

/** The lists in a folder, by their published names. Other files are passed over. */
export function readLists(folder: string, catalog: Catalog): Map<string, AddressList> {
  const fix = `Run "crawlwatch ranges --output ${folder}" to download the lists.`;
  const reading = <Result>(path: string, read: (path: string) => Result): Result => {
    try {
      return read(path);
    } catch (error) {
      throw new UserError(`Cannot use ${path} for --ip-ranges: ${describeCause(error)} ${fix}`);
    }
  };
  const names = reading(folder, (path) => readdirSync(path));
  const lists = new Map<string, AddressList>();
  for (const { file } of listSources(catalog)) {
    const name = [file, FORMER_NAMES[file]].find((name) => name !== undefined && names.includes(name));
    const list = name && reading(join(folder, name), (path) => parseList(readFileSync(path)));
    if (list) lists.set(file, list);
  }
  if (lists.size === 0) throw new UserError(`${folder} holds no list with a known name, such as gptbot.json. ${fix}`);
  return lists;
}
