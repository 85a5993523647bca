// What a report is told of the command line: its title, and what other commands need to read the same input.
import { parseAgo } from '../base/moments.js';
import { shownName } from '../base/names.js';
import { isoTime } from '../base/time.js';
import { SOME_FILE, type Invocation, type Options } from '../report/invocation.js';
import type { Arguments } from './arguments.js';
import { ONLY_FOR_LOGS } from './options.js';

const FOR_ANY_SOURCE = ['site', 'since', 'until', 'trusted-proxy', 'ip-ranges', 'dns-server', 'tolerance'];
const READ_ONCE = /(?:^|=)(?:-$|\/dev\/|\/proc\/)/;
const MOST_LOG_CHARACTERS = 2000;

export function invocationOf(args: Arguments, source: Invocation['source']): Invocation {
  const names = [...(source === 'state' ? ['state'] : [...ONLY_FOR_LOGS, 'sitemap']), ...FOR_ANY_SOURCE];
  const options: Options = Object.fromEntries(
    names.map((name) => [name, args.list(name).map(name === 'since' || name === 'until' ? fixAge : nameAgain)]),
  );
  if (args.flag('verify-dns')) options['verify-dns'] = true;
  const { operands } = args;
  const canName =
    source === 'logs' &&
    operands.join(' ').length <= MOST_LOG_CHARACTERS &&
    !operands.some((log) => READ_ONCE.test(log));
  return { title: args.text('title'), source, options, logs: source === 'state' ? [] : canName ? operands : null };
}

/** By the time that a reader runs the command, "7d" would be another week. */
function fixAge(value: string): string {
  const moment = parseAgo(value);
  return moment ? isoTime(Math.floor(moment.getTime() / 1000)) : value;
}

/** A pipe cannot be read twice. A page gets forwarded, so the URL in [HOST=]URL[@TIME] loses its password and query. */
function nameAgain(value: string): string {
  if (READ_ONCE.test(value)) return SOME_FILE;
  return value.replace(/https?:\/\/.*?(?=(?:@\d{4}-[^/@]*)?$)/is, shownName);
}
