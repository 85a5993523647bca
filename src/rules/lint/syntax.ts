// Mistakes in one line: its key, and any value that is not a path or a crawler's name.
import { nearest, squash } from '../../base/spelling.js';
import { brief } from '../../base/words.js';
import { parseCrawlDelay, parseRequestRate, parseVisitTime } from '../robots/pace.js';
import type { Directive, Line } from '../robots/types.js';
import { atKey, atLine, atValue, type Finding } from './finding.js';

const DIRECTIVES = ['User-agent', 'Allow', 'Disallow', 'Sitemap', 'Crawl-delay', 'Request-rate', 'Visit-time'];
const SPELLINGS = new Map(DIRECTIVES.map((name) => [squash(name), name]));
/** Read by some crawlers and passed over by the rest. */
const EXTENSION =
  /^(?:content-(?:signal|usage)|host|clean-param|license|llms?(?:[-.]txt)?|schemamap|robot-version|comment|acap-.*|disallowaitraining)$/i;
const INDEXING = /^no-?(?:index|follow|archive|snippet)$/i;
const SECOND_DIRECTIVE = /(?:^|\s|\\n)(?:user-agent|allow|disallow|sitemap|crawl-delay) ?:/i;
const WHOLE_URL = /^https?:\/\/[^\s/]\S*$/i;
const ZERO = /^0+(?:\.0*)?$/;

export function spellingOf(directive: Directive): string {
  return directive[0].toUpperCase() + directive.slice(1);
}

export function keyMistake(line: Line): Finding | null {
  if (EXTENSION.test(line.key)) return null;
  if (!line.directive) return unknownKey(line);
  if (line.leniencies.length === 0) return null;
  const right = spellingOf(line.directive);
  const effect =
    line.directive === 'user-agent'
      ? 'Lenient parsers forgive it. Strict ones skip the line, and give its rules to the group above, or to nobody.'
      : 'Lenient parsers forgive it. Strict ones skip the line.';
  const fix = `Write "${right}:".`;
  return line.leniencies.includes('typo')
    ? atKey(line, 'misspelt-directive', { message: `"${brief(line.key)}" is a misspelling of ${right}.`, effect, fix })
    : atKey(line, 'missing-colon', { message: `The colon after ${right} is missing.`, effect, fix });
}

function unknownKey(line: Line): Finding {
  const key = brief(line.key);
  const effect = 'Crawlers skip the line.';
  if (INDEXING.test(key)) {
    return atKey(line, 'noindex', {
      message: `${key} does not work in robots.txt.`,
      effect: 'Search engines skip the line; Google has done so since 2019.',
      fix: 'Use a robots meta tag or an X-Robots-Tag header, and leave the page allowed so that crawlers see it.',
    });
  }
  const hasColon = line.text.includes(':');
  const word = hasColon ? key : key.split(/[\s=;]/, 1)[0];
  const meant = SPELLINGS.get(nearest(squash(word), SPELLINGS.keys()) ?? '');
  if (meant) {
    const fix = `Write "${meant}:".`;
    if (!hasColon && word.toLowerCase() === meant.toLowerCase())
      return atLine(line, 'missing-colon', { message: `The colon after ${meant} is missing.`, effect, fix });
    const message = `"${word}" is no directive. Did you mean ${meant}?`;
    return atKey(line, 'misspelt-directive', { message, effect, fix });
  }
  const fix = 'Remove it, or start it with # to make it a comment.';
  return hasColon && /^[\w-]+$/.test(key) && !line.value.startsWith('//')
    ? atKey(line, 'unknown-directive', { message: `"${key}" is not a known directive.`, effect, fix })
    : atLine(line, 'unreadable-line', { message: 'This line is not of the form "directive: value".', effect, fix });
}

export function joinedLines(line: Line): Finding | null {
  if (!line.directive || !SECOND_DIRECTIVE.test(line.value)) return null;
  return atValue(line, 'joined-lines', {
    message: 'This line holds more than one directive.',
    effect: 'Crawlers read the others as part of the value of the first.',
    fix: 'Put each directive on a line of its own.',
  });
}

export function valueMistake(line: Line): Finding | null {
  const { directive, value } = line;
  if (directive === 'sitemap' && !(WHOLE_URL.test(value) && URL.canParse(value))) {
    return atValue(line, 'bad-sitemap', {
      message: 'A Sitemap must be one whole URL.',
      effect: 'Search engines may not find the sitemap.',
      fix: `Give its scheme and host, as in https://example.com${/^\/[^/\s]\S*$/.test(value) ? brief(value) : '/sitemap.xml'}`,
    });
  }
  if (directive === 'crawl-delay' && !parseCrawlDelay(line) && !ZERO.test(value)) {
    return atValue(line, 'bad-delay', {
      message: 'A Crawl-delay must be a number of seconds.',
      effect: 'Crawlers may skip the line, and keep no delay.',
      fix: 'Write the number alone, such as 10 or 0.5.',
    });
  }
  if (directive === 'request-rate' && !parseRequestRate(line)) {
    return atValue(line, 'bad-rate', {
      message: 'A Request-rate must be a number of requests, a slash and a period.',
      effect: 'The line sets no rate.',
      fix: 'Write it as 1/10s or 30/1m.',
    });
  }
  if (directive === 'visit-time' && !parseVisitTime(line)) {
    return atValue(line, 'bad-time', {
      message: 'A Visit-time must be two times of day, in UTC.',
      effect: 'The line sets no hours.',
      fix: 'Write it as 0400-0845.',
    });
  }
  return null;
}
