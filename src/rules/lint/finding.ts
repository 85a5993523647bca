// What a mistake in a robots.txt looks like. Text from the file is raw, so a renderer must escape it.
import { brief } from '../../base/words.js';
import { Catalog } from '../crawlers/catalog.js';
import type { Crawler } from '../crawlers/types.js';
import type { Line, RobotsFile } from '../robots/types.js';

/** An error does not do what it says. A warning works, but probably not as meant. A note is worth knowing. */
export type Severity = 'error' | 'warning' | 'note';

const SEVERITIES = {
  'not-robots-txt': 'error',
  'no-robots-txt': 'warning',
  'file-name': 'error',
  'utf-16': 'error',
  'too-large': 'error',
  'misspelt-directive': 'error',
  'missing-colon': 'error',
  'unreadable-line': 'warning',
  'unknown-directive': 'warning',
  'joined-lines': 'error',
  noindex: 'warning',
  'bad-sitemap': 'error',
  'bad-delay': 'error',
  'bad-rate': 'error',
  'bad-time': 'error',
  'absolute-url': 'error',
  'no-leading-slash': 'error',
  'several-paths': 'error',
  'cut-by-comment': 'warning',
  'needless-escape': 'warning',
  'private-path': 'note',
  'outside-group': 'error',
  'run-on-group': 'warning',
  'bad-agent': 'error',
  'misspelt-agent': 'warning',
  'retired-agent': 'warning',
  'ignored-directive': 'warning',
  'capped-delay': 'note',
  'drops-wildcard-rules': 'warning',
  'blocks-everything': 'warning',
  'blocks-assets': 'warning',
  'never-wins': 'warning',
} satisfies Record<string, Severity>;

export type FindingCode = keyof typeof SEVERITIES;

/** A robots.txt, and the crawlers on whose behalf it is examined. */
export interface LintContext {
  robots: RobotsFile;
  catalog: Catalog;
  crawlers: readonly Crawler[];
}

export interface Wording {
  /** What is wrong. */
  message: string;
  /** What crawlers do because of it. */
  effect: string;
  fix: string;
}

export interface Finding extends Wording {
  /** Counted from 1. A finding about the whole file is on line 1. */
  line: number;
  severity: Severity;
  code: FindingCode;
  /** Where the mistake starts in its line, counted from 1, and its length, in UTF-16 code units. */
  column: number;
  length: number;
  /** The mistake and what stands around it, each cut if it is long. Null for a finding about the whole file. */
  excerpt: { before: string; marked: string; after: string } | null;
  /** The crawlers that it concerns, if it is about some in particular. */
  crawlers: string[];
  /** How many later findings with this code are not listed. */
  unlisted?: number;
}

interface Details extends Wording {
  severity?: Severity;
  crawlers?: string[];
}

const LONGEST_EXCERPT = 200;

export function inFile(code: FindingCode, details: Details): Finding {
  const { severity = SEVERITIES[code], message, effect, fix, crawlers = [] } = details;
  return { line: 1, severity, code, message, effect, fix, column: 1, length: 0, excerpt: null, crawlers };
}

export function atKey(line: Line, code: FindingCode, details: Details): Finding {
  return at(line, line.keyColumn, line.key.length, code, details);
}

export function atValue(line: Line, code: FindingCode, details: Details): Finding {
  return at(line, line.valueColumn, line.value.length, code, details);
}

export function atLine(line: Line, code: FindingCode, details: Details): Finding {
  return at(line, line.keyColumn, line.text.length, code, details);
}

function at({ line, text, keyColumn }: Line, column: number, length: number, code: FindingCode, details: Details) {
  const start = column - keyColumn;
  const excerpt = {
    before: start > LONGEST_EXCERPT ? `…${text.slice(start - LONGEST_EXCERPT, start)}` : text.slice(0, start),
    marked: brief(text.slice(start, start + length), LONGEST_EXCERPT),
    after: brief(text.slice(start + length), LONGEST_EXCERPT),
  };
  return Object.assign(inFile(code, details), { line, column, length, excerpt });
}
