// One crawler's file. It leaves the house, so it holds only what is listed here. Text is raw: a renderer must escape it.
import type { CrawlerRow, ExampleRequest, LoggedAt, RobotsCitation, RobotsFetch, Verdict } from '../../audit/result.js';
import type { Verification } from '../../rules/crawlers/types.js';
import type { Citation } from '../../rules/robots/types.js';

export interface EvidenceResult {
  /** What is sent. */
  file: EvidenceFile;
  /** For the sender alone: the input that could not be read, and what to know before sending. */
  problems: string[];
  notes: string[];
}

export interface EvidenceFile {
  evidenceFor: string;
  operator: string | null;
  /** The worst of its cases. Null if every request under its name came from an impostor. */
  verdict: Verdict | null;
  /** False if some input could not be read. */
  complete: boolean;
  /** The first and last request in the logs. */
  period: { from: string; until: string };
  /** The zones in which logged times that name none were read. */
  assumedZones: string[];
  redacted: boolean;
  /** Many unrelated people run it, so its maker may have sent none of the requests. */
  sharedSoftware: boolean;
  declared: CrawlerRow['declared'];
  /** How its operator says that its requests can be told. */
  verification: { lists: string[]; hostnames: Verification['hostnames'] } | null;
  /** Requests under its name that were shown not to be the operator's. They count nowhere else. */
  impostorRequests: number;
  /** Worst first. */
  cases: EvidenceCase[];
  /** Citations name one by its `version`. */
  robots: CitedRobots[];
}

/** Its requests to one site, under one identity. */
export interface EvidenceCase extends Pick<
  CrawlerRow,
  'site' | 'verdict' | 'requests' | 'firstSeen' | 'lastSeen' | 'userAgents' | 'explanations'
> {
  identity: 'verified' | 'unchecked';
  /** The size of the responses to all its requests, as logged, and the most requests in one minute of the clock. */
  bytes: number;
  peakPerMinute: number;
  charged: CrawlerRow['unexcused'];
  excused: CrawlerRow['unexcused'];
  /** The versions of robots.txt that were in force for its requests, oldest first. */
  versions: number[];
  /** The rules with most charged requests. */
  rules: BrokenRule[];
  pace: BrokenPace | null;
  hours: (RobotsCitation & { first: LoggedAt }) | null;
  /** Its GETs of robots.txt: how many, and the latest few. */
  fetches: { count: number; latest: RobotsFetch[] };
  /** The earliest cited request that came after it had been served robots.txt, and its last such fetch before that. */
  afterReading: { fetch: RobotsFetch; request: LoggedAt } | null;
  addresses: { listed: AddressUse[]; others: number; otherRequests: number };
}

export interface BrokenRule extends RobotsCitation {
  charged: number;
  first: LoggedAt;
  samples: ExampleRequest[];
}

/** Consecutive requests that break the delay by themselves, whatever came before them. */
export interface BrokenPace extends RobotsCitation {
  /** In seconds: the mildest that it could go by, which may be less than the line asks. */
  delay: number;
  tolerance: number;
  requests: number;
  seconds: number;
  /** The most requests that the delay and the tolerance allow in that time. */
  allowed: number;
  /** All of them, or the first and the last few. */
  run: PacedRequest[];
}

export interface PacedRequest extends LoggedAt {
  address: string;
  status: number;
}

export interface AddressUse {
  address: string;
  requests: number;
  first: string;
  last: string;
  /** Empty if it was not verified. */
  verifiedBy: string[];
}

export interface CitedRobots {
  version: number;
  /** When it went live at the latest; null if that was not given. */
  from: string | null;
  /** Of the file's bytes. */
  sha256: string;
  /** The lines that address the crawler, without comments. Empty if no group does. */
  lines: Citation[];
  otherLines: number;
}
