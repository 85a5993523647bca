import type { AgentTokens } from '../robots/types.js';

export const KINDS = [
  'search',
  'ai-training',
  'ai-search',
  'user-triggered',
  'seo',
  'advertising',
  'preview',
  'monitor',
  'feed',
  'archive',
  'scanner',
  'tool',
  'service',
  'unknown',
] as const;
export type Kind = (typeof KINDS)[number];

export const STANCES = ['obeys', 'ignores', 'mayIgnore', 'unknown'] as const;
/** What an operator says about one directive: that it follows it, that it does not, that it may not, or nothing. */
export type Stance = (typeof STANCES)[number];

/** Whether the operator says that it does not, or may not, follow the directive. */
export const disclaims = (stance: Stance): boolean => stance === 'ignores' || stance === 'mayIgnore';

/** A crawler's behaviour as its operator declares it. */
export interface Policy {
  disallow: Stance;
  crawlDelay: Stance;
  requestRate: Stance;
  visitTime: Stance;
  /**
   * The operator's own reservation, as a clause that completes "<Operator> says that". Reports give it for a `mayIgnore`
   * stance, in place of "it may not follow" and the directive's name.
   */
  exception: string | null;
  /** The longest delay that it keeps, in seconds. */
  delayCap: number | null;
  /** It reads a delay as one request per window, so two requests may nearly touch. */
  delayIsWindow: boolean;
  /** How long it may hold an old robots.txt: 24, or the longer time that its operator states. */
  cacheHours: number;
  /** Tokens whose group, where the file has one, may justify a request too (Googlebot-News for Googlebot). */
  alsoJustifiedBy: readonly string[];
  /** robots.txt patterns of paths that it may fetch although they are disallowed. */
  exemptPaths: readonly string[];
  /** robots.txt patterns of paths to which it does not apply the delay. */
  unpacedPaths: readonly string[];
  /** The declared policy in a sentence or two of our own, or null if none is known. */
  summary: string | null;
}

/** How to tell the operator's own requests from an impostor's. */
export interface Verification {
  /** The operator's address lists, with the names under which they are saved. `inHtml`: the JSON sits inside a page. */
  ranges: readonly { url: string; file: string; inHtml?: boolean }[];
  /** Reverse DNS names: a suffix to match on a label boundary, or a whole name in which `*` stands for part of a label. */
  hostnames: readonly string[];
}

export interface Crawler extends AgentTokens {
  /** Its own robots.txt token, spelled as its operator spells it. */
  name: string;
  operator: string | null;
  kind: Kind;
  /** It gathers pages for an AI product: for training, for search, or when a user asks. */
  ai: boolean;
  /** From our own table or the user's file, as opposed to the long tail or a guess. */
  catalogued: boolean;
  /** False for what `*` is not written for: monitors, feed readers, previews, HTTP libraries, services, no user-agent. */
  crawls: boolean;
  /** Software that many unrelated people run, so it is paced per address. */
  sharedSoftware: boolean;
  /** An app on people's own devices, so its address is a person's and only its network is kept. */
  personal: boolean;
  policy: Policy;
  /** The operator's page about the crawler, where it can be contacted. */
  page: string | null;
  /** Where the claims about it come from. */
  source: string | null;
  /** Null if its operator documents no check, or it runs on its users' computers. */
  verification: Verification | null;
}

/** A crawler as data/crawlers.json and the user's file write it. */
export interface CrawlerEntry extends Partial<Omit<Crawler, 'name' | 'catalogued' | 'policy' | 'verification'>> {
  name: string;
  /** The names that it sends in its user-agent. By default, its own name. */
  match?: readonly string[];
  policy?: Partial<Policy>;
  verification?: Partial<Verification> | null;
}

/** The name of the row for requests without a user-agent. */
export const NO_AGENT = '(no user-agent)';

/**
 * A byte automaton that clears ordinary browsers, so that only suspects cost a full classification.
 *
 *     state = start
 *     for each byte:  state = transitions[state * classCount + byteClasses[byte]]
 *     at the end:     state = transitions[state * classCount + END_CLASS]
 *
 * The user-agent is cleared unless the state is then SUSPECT, which no byte leaves.
 * All digits share one class, so that matchers can remember one answer for every version of a browser.
 */
export interface Prefilter {
  byteClasses: Uint8Array;
  transitions: Uint16Array;
  classCount: number;
  start: number;
}
export const SUSPECT = 0;
export const END_CLASS = 0;
