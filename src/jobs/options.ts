// The options that several jobs share.
import type { IdentityOptions } from '../identity/types.js';
import type { LogOptions } from '../read/options.js';

/** Which robots.txt judges which site, and when. */
export interface RuleOptions {
  /**
   * One or more of `[HOST=]FILE[@TIME]`. FILE may be a URL, or a folder of files named by host.
   * Without it every crawler is `unjudged`, and the result shows only the load.
   */
  robots?: string | readonly string[];
  /** The host that a robots.txt without one belongs to. By default the busiest in the logs. */
  site?: string;
  /** The path of a JSON file that adds crawlers to the catalogue or overrides them. */
  crawlers?: string;
}

/** How counts become verdicts. */
export interface AuditOptions extends IdentityOptions {
  /** Seconds by which a request may come early without counting as too fast. 2 by default. */
  tolerance?: number;
  /** Whether to work out the result's `detail`: timelines, addresses and the crawl budget. True by default. */
  detail?: boolean;
}

export interface AnalyzeOptions extends LogOptions, RuleOptions, AuditOptions {}

export interface CompareOptions {
  /** Gives each row a `previous`: its counts in the period of the same length before `since`. */
  compare?: boolean;
}

export interface SitemapOptions {
  /** Paths or URLs of sitemaps to compare the crawl with. */
  sitemaps?: readonly string[];
}

export interface NightlyOptions extends Omit<AnalyzeOptions, 'since' | 'until'> {
  robots: string | readonly string[];
  /** The folder in which history is kept. */
  state: string;
  /** Deletes the history of days that ended more than this many days ago. By default nothing is deleted. */
  keepDays?: number;
  /** The URL of a Slack incoming webhook, to which an eventful digest is posted. */
  webhook?: string;
}

/** Which stored history to audit. What is not given is as the latest nightly run had it. */
export interface HistoryOptions extends AuditOptions, Pick<LogOptions, 'since' | 'until'>, Pick<RuleOptions, 'site'> {
  state: string;
}
