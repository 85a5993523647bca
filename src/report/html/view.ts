// What every section of the page is given, and what it gives back.
import type { Offence } from '../../audit/offences.js';
import { rankLoad, type Ranking } from '../../audit/ranking.js';
import type { AuditResult, CrawlerRow } from '../../audit/result.js';
import { fileName } from '../../base/names.js';
import { someOf } from '../../base/words.js';
import type { Invocation } from '../invocation.js';
import { labelsFor, type Labels } from '../text/labels.js';
import { offencesIn } from '../words.js';
import type { ComponentChildren } from 'preact';

const MOST_ROWS = 500;
const MOST_IN_FULL = { worst: 40, inAll: 60 };

export interface View {
  result: AuditResult;
  invocation?: Invocation;
  labels: Labels;
  ranking: Ranking;
  /** Those that get a column. */
  offences: Offence[];
  /** The sites, or else the logs. */
  subject: string;
  sites: string[];
  /** The part of their usual length that the longest lists may have. */
  room: number;
  /** The rows of the table of crawlers, each with the anchor of its profile. */
  profiles: Map<CrawlerRow, string>;
  /** The rows whose profile has charts and lists too. */
  inFull: Set<CrawlerRow>;
}

export type OfCrawler = { row: CrawlerRow; view: View };

export interface Section {
  id: string;
  /** Its name in the navigation. */
  tab: string;
  title: string;
  lead?: string;
  content: ComponentChildren;
}

export function viewOf(result: AuditResult, room: number, invocation?: Invocation): View {
  const { crawlers, input, robots } = result;
  const sites = [...new Set(crawlers.flatMap(({ site }) => site ?? []))].sort();
  const hosts = sites.length > 0 ? sites : [...new Set(robots.flatMap(({ host }) => host ?? []))];
  const logs = input.files.flatMap(({ name, passedOver }) => (passedOver === null ? fileName(name) : []));
  const busiest = crawlers.toSorted((a, b) => b.requests - a.requests);
  const inFull = new Set(
    [...new Set([...crawlers.slice(0, MOST_IN_FULL.worst * room), ...busiest])].slice(0, MOST_IN_FULL.inAll * room),
  );
  // Rows give way last.
  const mostRows = MOST_ROWS * Math.min(1, 2 * room);
  const rows = crawlers.filter((row, at) => at < mostRows || inFull.has(row));
  const profiles = new Map(rows.map((row, at) => [row, `crawler-${at + 1}`]));
  const subject = someOf(hosts.length > 0 ? hosts : logs, 2);
  const [labels, ranking, offences] = [labelsFor(result), rankLoad(result), offencesIn(crawlers)];
  return { result, invocation, labels, ranking, offences, subject, sites, room, profiles, inFull };
}
