/** The crawlers that a site's robots.txt files name, which count as crawlers even if no list knows them. */
import { encodeUtf8 } from '../../base/utf8.js';
import { isBrowserWord } from './browsers.js';
import { isGenericWord, MAX_NAME_LENGTH } from './guess.js';
import { buildPrefilter, MAX_STATES } from './prefilter.js';
import type { Prefilter } from './types.js';
import { LETTERS } from './words.js';

export interface SiteName {
  /** What to look for in a user-agent. */
  phrase: string;
  /** A name to which the group applies: the value's leading name, or the whole value. */
  name: string;
}

const IN_NAME = `${LETTERS}_ .!'-`;
const BEFORE_VERSION = new RegExp(`^[${LETTERS}_][${IN_NAME}]*?(?= v?\\d[\\d.]*(?: |$)|[^${IN_NAME}]|$)`, 'u');
/** With this many bytes of each name, a prefilter fits however many names there are. */
const SHORTEST_CUT = 4;

/** Of several spellings the same one comes last, whatever the order of `values`. */
export function readSiteNames(values: readonly string[]): SiteName[] {
  const names: SiteName[] = [];
  for (const value of [...new Set(values.map((text) => text.trim()))].sort().reverse()) {
    const phrase = BEFORE_VERSION.exec(value)?.[0].trimEnd() ?? '';
    const words = phrase.toLowerCase().split(' ');
    if (phrase.length < 2 || words.every((word) => isBrowserWord(word) || isGenericWord(word))) continue;
    const name = words.length === 1 ? phrase : value;
    if (name.length <= MAX_NAME_LENGTH) names.push({ phrase, name });
  }
  return names;
}

/** Where a long list would not fit, the names are cut short, which only makes the prefilter suspect more. */
export function prefilterForNames(names: readonly string[]): Prefilter {
  const length = Math.max(SHORTEST_CUT, Math.floor(MAX_STATES / (names.length + 1)));
  // A prefilter reads bytes, and takes each byte beyond ASCII for a separator.
  const bytesOf = (name: string) => encodeUtf8(` ${name} `).subarray(0, length);
  return buildPrefilter(names.map((name) => String.fromCharCode(...bytesOf(name))));
}
