// From `--robots [HOST=]FILE[@TIME]` to versions. FILE may be a URL, or a folder of files named by host.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compareText } from '../base/collections.js';
import { isUrl, shownName } from '../base/names.js';
import { typedHost } from '../base/endpoints.js';
import { describeCause, UserError } from '../base/errors.js';
import { parseMoment } from '../base/moments.js';
import { inspect, isFolder } from '../input/folders.js';
import { splitHost } from '../input/host-prefix.js';
import { loadRobots, robotsUrl } from './robots-url.js';
import type { RobotsVersion } from '../rules/sites/rulebook.js';

/** Where a version is to be read from. */
export type VersionSource = Pick<RobotsVersion, 'host' | 'source' | 'from'> & {
  /** The whole URL, which may hold a secret. `source` is the part that may be shown. */
  url?: string;
};

const TIMED = /^(.+)@(\d{4}[^/@]*)$/;
/** `shop.example.txt`, `shop.example.robots.txt`, or the bare host. */
const NAMED_BY_HOST = /^((?:[\w\u00a1-\uffff-]+\.)+?[\w\u00a1-\uffff-]+?|localhost)(?:[._-]robots)?(?:\.txt)?$/i;
const NO_ROBOTS_FILE = /^(readme|licen[cs]e|notes)\b|\.(md|html?|json|xml|log|gz|bak|old|orig|tmp|swp)$/i;
const ROBOTS_NAME = 'robots.txt';

/** `read` may return null to leave a source out. */
export async function readVersions(
  given: readonly string[],
  read: (source: VersionSource) => Promise<RobotsVersion | null> = readVersion,
): Promise<RobotsVersion[]> {
  if (given.length === 0) throw new UserError('Name at least one robots.txt.');
  const versions: RobotsVersion[] = [];
  for (const source of listSources(given)) {
    const version = await read(source);
    if (!version) continue;
    const rival = versions.find(({ host, from }) => host === version.host && from === version.from);
    if (!rival) versions.push(version);
    else if (rival.text !== version.text) {
      throw new UserError(
        `${rival.source} and ${version.source} are both given for the same site and time. ` +
          'Say which site each belongs to (--robots HOST=FILE), or when the later went live (--robots FILE@TIME).',
      );
    }
  }
  return versions;
}

export async function readVersion({ host, source, url, from }: VersionSource): Promise<RobotsVersion> {
  return { host, source, ...(await loadRobots(url ?? source)), from, earliest: from };
}

/** In order of host and time, so that the order given changes nothing. */
function listSources(given: readonly string[]): VersionSource[] {
  const sources = given
    .map(parseSource)
    .flatMap((source) => (isFolder(inspect(source.source)) ? listFolder(source) : source));
  // One URL without a host stands for the site, under whatever name the logs know it. Several must speak for themselves.
  const urls = sources.filter(({ host, source }) => host === null && isUrl(source));
  if (new Set(urls.map(({ source }) => typedHost(source))).size > 1)
    for (const url of urls) url.host = typedHost(url.source);
  return sources.sort((a, b) => compareText(a.host ?? '', b.host ?? '') || a.from - b.from);
}

function parseSource(given: string): VersionSource {
  const { host, path } = splitHost(given);
  // A file may have the time in its own name, as in a folder.
  if (existsSync(path)) return { host: host ?? null, source: path, from: splitOwnTime(basename(path)).from };
  const { name, from } = splitTime(path);
  const url = isUrl(name) ? robotsUrl(name) : undefined;
  return { host: host ?? null, source: shownName(url ?? name), url, from };
}

function splitTime(given: string): { name: string; from: number } {
  const [, name = given, time] = (TIMED.exec(given) ?? []) as (string | undefined)[];
  if (time === undefined) return { name, from: 0 };
  const moment = parseMoment(time);
  if (moment && moment.getTime() >= 0) return { name, from: Math.floor(moment.getTime() / 1000) };
  const fault = shownName(given) === given ? `"${time}"` : 'what follows the last @';
  throw new UserError(`In ${shownName(given)}, ${fault} is no time. Write it as 2026-03-02 or 2026-03-02T10:00:00Z.`);
}

function splitOwnTime(fileName: string): { name: string; from: number } {
  return splitTime(fileName.replace(/(@.*)\.txt$/, '$1'));
}

function listFolder({ host, source: folder, from }: VersionSource): VersionSource[] {
  const sources: VersionSource[] = [];
  for (const entry of namesIn(folder)) {
    const path = join(folder, entry);
    const { name, from: own } = splitOwnTime(entry);
    const named = name === ROBOTS_NAME || NO_ROBOTS_FILE.test(name) ? undefined : NAMED_BY_HOST.exec(name)?.[1];
    const source = isFolder(inspect(path)) ? join(path, ROBOTS_NAME) : path;
    if (name === ROBOTS_NAME) sources.push({ host, source, from: own || from });
    else if (named && !named.endsWith('.txt') && host === null && (source === path || existsSync(source))) {
      sources.push({ host: typedHost(named), source, from: own || from });
    }
  }
  if (sources.length > 0) return sources;
  throw new UserError(
    `The folder ${folder} holds no robots.txt. Name each file by its host: shop.example.txt, or shop.example/robots.txt.`,
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw new UserError(`Cannot read ${folder}: ${describeCause(error)}`);
  }
}
