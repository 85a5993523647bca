// What several reports say in the same words.
import { OFFENCES, type Offence } from '../audit/offences.js';
import type { AuditResult, CrawlerRow, RobotsFetches, RobotsSource, SiteFault } from '../audit/result.js';
import { fileName } from '../base/names.js';
import { counted, minute, moment, number } from '../base/words.js';
import type { Kind } from '../rules/crawlers/types.js';

export const TITLES: Record<Offence, string> = { disallowed: 'Disallowed', tooFast: 'Too fast', offHours: 'Off hours' };

export const KIND_NAMES: Record<Kind, string | null> = {
  search: 'search engine',
  'ai-training': 'AI training',
  'ai-search': 'AI search',
  'user-triggered': 'user-triggered',
  seo: 'SEO',
  advertising: 'advertising',
  preview: 'link preview',
  monitor: 'monitor',
  feed: 'feed reader',
  archive: 'archive',
  scanner: 'scanner',
  tool: 'HTTP tool',
  service: 'service',
  unknown: null,
};

export type Maybe<Value = string> = Value | false | null | undefined;

/** The parts that apply and are not empty. */
export function present<Part>(...parts: Maybe<Part | ''>[]): Part[] {
  return parts.filter((part): part is Part => Boolean(part));
}

/** A rate: whole from 10 up, and with two digits below. */
export function roughly(value: number): string {
  return value >= 10 ? number(Math.round(value)) : String(Number(value.toPrecision(2)));
}

/** "12 disallowed, 3 too fast". */
export function describeUnexcused({ unexcused }: Pick<CrawlerRow, 'unexcused'>): string {
  const counts = OFFENCES.map(
    (kind) => unexcused[kind] > 0 && `${number(unexcused[kind])} ${TITLES[kind].toLowerCase()}`,
  );
  return present(...counts).join(', ');
}

export function describeLines({ lines, requests, crawlerRequests, skipped }: AuditResult['input']): string {
  return `${number(lines)} read: ${counted(requests, 'request')} (${number(crawlerRequests)} from crawlers), ${number(skipped)} skipped`;
}

/** The offences that get a column. Hardly any site has a Visit-time. */
export function offencesIn(rows: readonly { offHours: number }[]): Offence[] {
  return OFFENCES.filter((offence) => offence !== 'offHours' || rows.some(({ offHours }) => offHours > 0));
}

export function describeFault({ site, message }: SiteFault): string {
  return site === null ? message : `On ${site}, ${message}`;
}

/** Closes a list that was cut short. */
export function moreInJson(count: number): string {
  return `and ${number(count)} more in --format json`;
}

/** The shortest name that tells a version of robots.txt from the site's others. */
export function versionName(all: readonly RobotsSource[], version: number): string {
  const nameOf = ({ source }: RobotsSource): string => fileName(source);
  const own = all[version];
  const others = all.filter((other) => other !== own && other.host === own.host);
  if (others.length === 0) return 'robots.txt';
  if (others.every((other) => nameOf(other) !== nameOf(own))) return nameOf(own);
  return own.from === null ? 'the first robots.txt' : `robots.txt of ${minute(own.from)}`;
}

/** Tells "read the rule at 10:02, broke it at 10:05" from "never asked". */
export function describeFetches({ fetches, last, firstOffence, beforeFirstOffence: before }: RobotsFetches): string {
  if (!last) return 'Never asked for robots.txt in these logs. It may have done so earlier, or under another name.';
  const latest = `last at ${moment(last.time)} (answered ${last.status})`;
  const summary = `${counted(fetches, 'fetch', 'fetches')} of robots.txt, ${latest}.`;
  if (firstOffence === null) return summary;
  if (!before) return `First broke it at ${moment(firstOffence)}, before it asked for it in these logs. ${summary}`;
  const sequence = `Asked for robots.txt at ${moment(before.time)} (answered ${before.status}), then broke it at ${moment(firstOffence)}.`;
  return before.time === last.time ? sequence : `${sequence} ${summary}`;
}

/** One character outside ASCII, as UTF-8 in percent escapes. */
const ESCAPED_CHARACTER = /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;
/** What leaves no mark, or could be taken for a slash. A string, so that only a run with such a path compiles it. */
const MISLEADING = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\u2044\u2215\u29f8\uff0f]`;

/** A path or URL for people: "/%D0%BA" is "/к". Escapes of ASCII, of invisible characters and of broken UTF-8 stay. */
export function readablePath(path: string): string {
  return path.replace(ESCAPED_CHARACTER, (escapes) => {
    try {
      const character = decodeURIComponent(escapes);
      return new RegExp(MISLEADING, 'u').test(character) ? escapes : character;
    } catch {
      return escapes;
    }
  });
}
