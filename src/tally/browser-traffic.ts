// What the requests with browsers' user-agents show. It is plain data, which parts and the state keep.
import type { Refusal } from './refusal.js';

/** What some requests cost the site. */
export interface Burden {
  requests: number;
  bytes: number;
  /** Null if the log has no response times. */
  serverMillis: number | null;
  /** The requests that got a 5xx, and those that got a 401, 403, 406, 429, 444 or 451. */
  serverErrors: number;
  refused: number;
  /** The most requests in one minute of the clock. */
  peakPerMinute: number;
}

/** Requests that seem to come from a program that poses as a browser. It is an inference, and no verdict. */
export interface DisguisedFinding extends Burden {
  /** One address, one network, a fleet that is known by its user-agents, or one that is known only by its behaviour. */
  kind: 'address' | 'network' | 'agent' | 'swarm';
  site: string | null;
  /** The address or CIDR range of the first two kinds. A fleet's addresses are people's connections, and are not kept. */
  from: string | null;
  /** A few words that name it, the same in every run: "203.0.113.9", "Chrome 91" or "a swarm". */
  name: string;
  /** Half of its requests or more got a 4xx that is no refusal, so it looks for holes rather than content. */
  probing: boolean;
  /** Why it is taken for a program, in whole sentences with figures. */
  reasons: string[];
  /** The requests for paths that robots.txt disallows to `*`, and the rules that they ran into, most requests first. */
  disallowed: number;
  rules: { version: number; line: number; text: string; requests: number }[];
  /** Its commonest kinds of URL, with ids and values blanked: `/shop/*?sort`. */
  shapes: { shape: string; requests: number }[];
  /** An IPv4 address or a /64 is one client. Over several runs, this is the most in any one. */
  clients: number;
  firstSeen: string;
  lastSeen: string;
  /** When it first reached a fifth of its peak. */
  began: string;
  /** Whether it was being refused at its last request in one run. That holds for the whole if `at` is `lastSeen`. */
  ending: { at: string; refusal: Refusal | null };
  /** True if the figures are estimated: from a sample of networks, or for a part of a stored run. */
  estimate: boolean;
  /** For a fleet: what a server can know its requests by. Null if nothing in the log sets them apart from people's. */
  lookalike: Lookalike | null;
}

/** A test that a server can apply to a request. Every part that is given must hold. */
export interface Lookalike {
  /** Regular expressions for the path and query, of which one must match. */
  urls?: string[];
  /** `none`: there is no referrer. `noPath`: there is none, or it names only a host. */
  referrer?: 'none' | 'noPath';
  /** Regular expressions for the user-agent, of which one must match. */
  agents?: string[];
  /** The requests in the logs that pass it: the finding's own, and those of browsers that are in no finding. */
  own: number;
  others: number;
  /** A rate that leaves room for the others, and how many of each a limit at that rate would have refused. */
  limit: { perMinute: number; own: number; others: number };
}

/** The pages that browsers opened from operators' services. */
export interface Referrals {
  /** False if no browser's request has a referrer. Then only tagged links were counted. */
  hasReferrers: boolean;
  /** Those that sent any. */
  byOperator: { operator: string; hours: HourCount[] }[];
}

export interface BrowserTraffic {
  findings: DisguisedFinding[];
  /** The requests that are in no finding. */
  browsers: Burden;
  /** Absent if no browser came, or if some requests were stored before visits were counted. */
  referrals?: Referrals;
  /** False if the log lacks what the rules need. */
  canTell: boolean;
  /** What could not be looked for, and why, in whole sentences. */
  blindSpots: string[];
  /** By these, a stored scan is narrowed to a period. */
  hours: TrafficCounts;
  /** The same by the minute, for the chart of a few days. It is never stored. */
  minutes?: TrafficCounts;
}

export interface TrafficCounts {
  browsers: HourCount[];
  /** In the order of the findings. */
  findings: HourCount[][];
}

/** What parts and the state keep of a scan. */
export const withoutMinutes = (traffic: BrowserTraffic): BrowserTraffic => ({ ...traffic, minutes: undefined });

/** The lists of one scan are in order of time. Where scans were joined, an hour may come once for each. */
export type HourCount = [start: number, requests: number, peakPerMinute: number];
