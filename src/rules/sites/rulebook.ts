// Which robots.txt was in force for which site, and when.
import { append, ascending, getOrAdd } from '../../base/collections.js';
import {
  findAlternativeParses,
  lastLineWithin,
  PARSED_AT_LEAST,
  type AlternativeParse,
} from '../robots/alternative-parses.js';
import { tokensNamedBy } from '../robots/directives.js';
import { lineAt } from '../robots/lines.js';
import { parseRobots } from '../robots/parse.js';
import type { RobotsFile } from '../robots/types.js';

/** One robots.txt as it stood for a time. Plain data: it passes between threads and is stored. */
export interface RobotsVersion {
  /** Null if it was given without a host. */
  host: string | null;
  /** The file's name or URL. */
  source: string;
  /** Null if the site had no robots.txt. */
  text: string | null;
  /** Of its bytes, where they are not the text in UTF-8: it had a byte order mark, or another encoding. */
  sha256?: string;
  /** When it went live at the latest, in seconds; 0 if it has always been. */
  from: number;
  /** When it went live at the earliest. Before `from` only if the moment of the change is unknown. */
  earliest: number;
  /** The first and the last nightly run that read this very text. Absent if no run found it in force. */
  seen?: { from: number; until: number };
}

/** Where a version's number is wanted and no robots.txt is known. */
export const NO_VERSION = -1;
export const END_OF_TIME = 2 ** 32 - 1;

/** A time in which one version was in force, and a crawler may have held the same others. */
export interface VersionPeriod {
  from: number;
  until: number;
  version: number;
  /** NO_VERSION among them stands for a file that allowed everything, or that we do not have. */
  alsoHeld: number[];
}

/** The numbers of a site's versions, oldest first. */
export type Timeline = readonly number[];

/** Shared by the versions that differ only in the words of their comments. */
interface Parsed {
  robots: RobotsFile;
  /** The same for versions that differ only in comments and blank lines. */
  rules: string;
  alternativeParses?: AlternativeParse[];
}

const NO_TIMELINE: Timeline = [];
const NO_RULES = parseRobots('');
const COMMENTS = /#[^\r\n]*/g;

/** Versions are known by their index, so a stored list may only grow at its end. */
export class Rulebook {
  private readonly timelines = new Map<string | null, number[]>();
  private readonly parsedByText = new Map<string, Parsed>();
  /** By version: the first that has the same rules. */
  private readonly firstOfRules: (number | undefined)[] = [];
  private readonly parsed: (Parsed | undefined)[] = [];

  /** `site` is the host that the user named as theirs. */
  constructor(
    readonly versions: readonly RobotsVersion[],
    readonly site?: string,
  ) {
    for (const [number, { host }] of versions.entries()) append(this.timelines, host, number);
    for (const timeline of this.timelines.values()) timeline.sort((a, b) => versions[a].from - versions[b].from);
  }

  /** The hosts that have a robots.txt of their own. */
  get hosts(): string[] {
    return [...this.timelines.keys()].filter((host) => host !== null);
  }

  has(host: string | null): boolean {
    return this.timelines.has(host);
  }

  /**
   * The versions that would judge a host, or lines without one. A scan cannot know yet which host is the busiest, so
   * it judges every other host by the file that was given without one. The audit then keeps or drops those rulings.
   */
  timelineOf(host: string | null): Timeline {
    const own = this.timelines.get(host) ?? this.timelines.get(null);
    if (own || host !== null) return own ?? NO_TIMELINE;
    const standIn = this.site ?? (this.timelines.size === 1 ? this.versions[0].host : null);
    return this.timelines.get(standIn) ?? NO_TIMELINE;
  }

  /** Whether two versions differ at most in comments and blank lines, which ask nothing of anyone. */
  hasSameRules(one: number, other: number): boolean {
    return this.entryOf(one)?.rules === this.entryOf(other)?.rules;
  }

  /** The same for a line in all the versions that differ only in comments, as long as the line keeps its number. */
  keyOfLine(version: number, line: number): string {
    const first = (this.firstOfRules[version] ??= this.versions.findIndex((_, other) =>
      this.hasSameRules(other, version),
    ));
    return `${first} ${line} ${this.textOf(version, line)}`;
  }

  /** The first version, and those that changed its rules. */
  editsOf(timeline: Timeline): Timeline {
    return timeline.filter((number, index) => index === 0 || !this.hasSameRules(timeline[index - 1], number));
  }

  /** They cover all time, in order. `cacheSeconds` is how long the crawler may hold a file that has been replaced. */
  periodsOf(timeline: Timeline, cacheSeconds: number): VersionPeriod[] {
    const { versions } = this;
    const edits = this.editsOf(timeline);
    const all = edits.map((number) => versions[number]);
    const changes = [
      ...timeline.map((number) => versions[number].from),
      ...all.flatMap(({ earliest, from }) => (from > 0 ? [earliest, from + cacheSeconds] : [])),
    ];
    const starts = ascending([0, ...changes]).filter((time) => time < END_OF_TIME);
    const numberAt = (numbers: Timeline, index: number): number =>
      index < 0 || versions[numbers[index]].text === null ? NO_VERSION : numbers[index];
    let inForce = -1;
    return starts.map((from, period) => {
      while (inForce + 1 < timeline.length && versions[timeline[inForce + 1]].from <= from) inForce++;
      const current = all.findLastIndex((version) => version.from <= from);
      const alsoHeld = [];
      for (let next = current; next >= 0 && all[next].from > 0 && from < all[next].from + cacheSeconds; next--) {
        alsoHeld.push(numberAt(edits, next - 1));
      }
      for (let next = current + 1; next < all.length && all[next].earliest <= from; next++)
        alsoHeld.push(numberAt(edits, next));
      return { from, until: starts[period + 1] ?? END_OF_TIME, version: numberAt(timeline, inForce), alsoHeld };
    });
  }

  robots(version: number): RobotsFile {
    return this.entryOf(version)?.robots ?? NO_RULES;
  }

  /** How other correct parsers read the version, where that differs. */
  alternativeParses(version: number): readonly AlternativeParse[] {
    const entry = this.entryOf(version);
    return entry
      ? (entry.alternativeParses ??= findAlternativeParses(entry.robots, this.versions[version].text ?? ''))
      : [];
  }

  /** Every name that any version lists. */
  agentNames(): string[] {
    const files = new Set(this.versions.map((_, version) => this.robots(version)));
    return [...new Set([...files].flatMap(({ agentNames }) => agentNames))].sort();
  }

  /** Every token, in lower case, by which any version chooses a group. */
  tokens(): Set<string> {
    const tokens = this.agentNames().flatMap(tokensNamedBy);
    return new Set(tokens.map((token) => token.toLowerCase()));
  }

  /** A line of a version, as findings cite it. */
  textOf(version: number, line: number): string {
    return lineAt(this.robots(version), line)?.text ?? '';
  }

  private entryOf(version: number): Parsed | undefined {
    const text = version === NO_VERSION ? null : this.versions[version].text;
    if (text === null) return undefined;
    return (this.parsed[version] ??= this.parse(text));
  }

  private parse(text: string): Parsed {
    // A longer comment can push a rule past the point at which parsers may stop.
    const lastRead = lastLineWithin(text, PARSED_AT_LEAST) ?? Infinity;
    const key = `${lastRead} ${text.replace(COMMENTS, '#')}`;
    return getOrAdd(this.parsedByText, key, () => {
      const robots = parseRobots(text);
      const rules = robots.lines.map((each) => (each.line > lastRead ? `#${each.text}` : each.text)).join('\n');
      return { robots, rules };
    });
  }
}

/** A robots.txt that has no host and has always been in force. */
export function soleVersion(text: string, source = 'robots.txt'): RobotsVersion {
  return { host: null, source, text, from: 0, earliest: 0 };
}

const WWW = 'www.';

export function twinOf(host: string): string {
  return host.startsWith(WWW) ? host.slice(WWW.length) : WWW + host;
}
