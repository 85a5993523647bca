// The exact table of what crawlers requested. Times are ISO 8601 in UTC, and text from a log is raw.
import type { AuditResult, Comparison, Cost, Identity } from '../../audit/result.js';

export const GROUPINGS = ['url', 'folder', 'parameter', 'status', 'day'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface UrlReport<Rows extends Iterable<UrlRow> = UrlRow[]> extends Pick<
  AuditResult,
  'complete' | 'problems' | 'notes' | 'period' | 'input'
> {
  /** What would make the rows mislead, such as a chosen crawler that never came, in whole sentences. */
  warnings: string[];
  by: Grouping;
  /** The requests that were chosen, and the number of rows. */
  totals: { requests: number; rows: number };
  /** Null unless a list of pages was given. `site` is the host whose pages count. */
  sitemap: { site: string | null; listed: number; neverCrawled: number } | null;
  /** Absent unless it was asked for. */
  comparison?: Omit<Comparison, 'absent'>;
  /** Most requests first, and among equals the one that was crawled first. Days are in order of time. */
  rows: Rows;
}

export interface UrlCounts {
  requests: number;
  statuses: Cost['statuses'];
  bytes: number;
  /** The mean response time. Null without requests, or if the logs have none. */
  meanMillis: number | null;
}

/** One crawler's requests to one site, for one URL or one group of them. */
export interface UrlRow extends UrlCounts {
  /** The normalised path and query, or the folder. Null in the other groupings, which have a key of their own name. */
  url: string | null;
  parameter?: string;
  /** 0 if the log has none. */
  status?: number;
  day?: string;
  /** Null for pages that none of several chosen crawlers requested. */
  crawler: string | null;
  site: string | null;
  identity: Identity | null;
  /** In a group: the number of different URLs. */
  urls?: number;
  /** These three are null without requests. */
  firstSeen: string | null;
  lastSeen: string | null;
  lastStatus: number | null;
  /** The requests whose user-agent names a phone, and the others. */
  smartphone: number;
  desktop: number;
  /** The requests that robots.txt disallowed when they were made. */
  disallowed: number;
  /** Whether robots.txt allowed the last request, or now allows a page that has none. Null in a group, or without robots.txt. */
  allowed: boolean | null;
  /** With a list of pages, for single URLs: whether it is listed, and whether it is a listed page with more parameters. */
  listed?: boolean;
  variant?: boolean;
  /** Its counts in the period before, if the report has a `comparison`. */
  previous?: UrlCounts;
}
