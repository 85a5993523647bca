// The options of every command that reads logs.
import { DATE_ORDERS } from '../formats/times.js';
import type { LogOptions } from '../read/options.js';
import { UsageError, type Arguments } from './arguments.js';

const MOST_THREADS = 256;

export const LOG_OPTIONS = {
  since: 'Count only requests from this date or time on (ISO 8601, UTC), or from an age such as 7d',
  until: 'Count only requests before this time, or up to the end of this date',
  'log-format':
    'Where detection fails: an nginx log_format, an Apache LogFormat, or keys as in time=ts,agent=ua,path=uri',
  timezone: 'The zone of logged times that name none, such as Europe/Berlin or +01:00. By default UTC',
  'date-order': 'dmy or mdy: whether a logged 03/04/2026 is in April or in March',
  'trusted-proxy': "A proxy's address or CIDR range, behind which X-Forwarded-For names the client. Repeat it for more",
  threads: 'The most threads to use. By default one per core, up to 8',
  engine: 'wasm, the default, or ts: the same matcher in TypeScript',
};

export function readLogOptions(args: Arguments): LogOptions {
  if (args.operands.length === 0) throw new UsageError('No log was given. Name one, or - for standard input.');
  return {
    logs: args.operands,
    ...readPeriod(args),
    logFormat: args.text('log-format'),
    timezone: args.text('timezone'),
    dateOrder: args.choice('date-order', DATE_ORDERS),
    trustedProxies: readTrustedProxies(args),
    threads: args.integer('threads', 1, MOST_THREADS),
    engine: args.choice('engine', ['wasm', 'ts']),
  };
}

export function readPeriod(args: Arguments): Pick<LogOptions, 'since' | 'until'> {
  return { since: args.moment('since', 'start'), until: args.moment('until', 'end') };
}

export function readTrustedProxies(args: Arguments): string[] {
  return args.list('trusted-proxy').flatMap((list) => list.split(','));
}

export const COMPARE_OPTION = {
  compare: { flag: 'Set the counts beside those of the period of the same length before --since' },
};
