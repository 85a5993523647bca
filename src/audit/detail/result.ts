// The parts of the result that charts and the crawl budget need. They are worked out only for reports that show them.
import type { Citation } from '../../rules/robots/types.js';

export interface AuditDetail {
  /** The slots of every crawler's timeline. Null without requests. */
  axis: TimeAxis | null;
  /** In the order of the result's `robots`. */
  robots: RobotsDetail[];
  /** The versions of robots.txt that changed a rule during the period, oldest first. */
  ruleChanges: RuleChange[];
  /** Null without requests. */
  load: LoadTimelines | null;
}

export interface RuleChange {
  /** An index into the result's `robots`. */
  version: number;
  time: string;
  /** False if a nightly run found the edit at `time`, so that it was made since the run before. */
  isExact: boolean;
  /** The sites in the logs that it judges. */
  sites: (string | null)[];
}

/** When the requests with browsers' user-agents came: a count for each slot. */
export interface LoadTimelines {
  /** Parts and the state keep these requests by the hour, so no slot of theirs is shorter. */
  axis: TimeAxis;
  browsers: number[];
  /** In the order of the result's `disguised`. */
  disguised: number[][];
}

export interface TimeAxis {
  start: string;
  /** The length of a slot. */
  seconds: number;
  slots: number;
}

export interface RobotsDetail {
  /** Null if the site had none, or it is too long to show whole. */
  text: string | null;
  tooLong: boolean;
  /** The Allow and Disallow lines that decided a request, in order. */
  hits: RuleHits[];
}

export interface RuleHits extends Citation {
  requests: number;
}

export interface RowDetail {
  timeline: Timeline;
  /** How long it waited between requests. Empty if no delay was asked of it. */
  gaps: GapBin[];
  addresses: { distinct: number; top: { address: string; requests: number }[] };
  /** Null if its paths were not kept. */
  budget: CrawlBudget | null;
}

/** A count for each slot of the axis. */
export type Timeline = Record<'requests' | 'disallowed' | 'tooFast' | 'offHours' | 'robotsFetches', number[]>;

/** Gaps of at least `seconds`, and shorter than the next bin's. The delay that was asked begins a bin. */
export interface GapBin {
  seconds: number;
  count: number;
}

/** Where a crawl went. */
export interface CrawlBudget {
  paths: TopList;
  /** `/` is what lies in no folder. A folder with over half of the requests gives way to the folders in it. */
  folders: TopList;
  /** By the name of a query parameter. A request counts for each that it has. */
  parameters: TopList;
  traps: ParameterTrap[];
}

export interface TopList {
  /** True if the figures are scaled up from a sample. */
  estimate: boolean;
  /** Most requests first. An estimate lists only the first ranks, as far as they are certain. */
  items: TopItem[];
  /** What else an estimate shows to be busy, in the order of the alphabet. */
  unranked: TopItem[];
}

export interface TopItem {
  text: string;
  requests: number;
  bytes: number;
  disallowed: number;
  /** Those answered with a redirect, a 4xx or a 5xx. */
  wasted: number;
}

/** A parameter that makes ever new URLs of the same few pages. */
export interface ParameterTrap {
  parameter: string;
  requests: number;
  estimate: boolean;
  /** A path with its query. */
  example: string;
  /** The two Disallow patterns that together would close it. Empty if robots.txt does already. */
  fixes: string[];
}
