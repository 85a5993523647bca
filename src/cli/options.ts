// The options that several commands share: their help, and how they are read.
import { DATE_ORDERS } from '../formats/times.js';
import type { AnalyzeOptions, CompareOptions, HistoryOptions, SitemapOptions } from '../jobs/options.js';
import type { SourceOptions } from '../jobs/source.js';
import { UsageError, type Arguments } from './arguments.js';
import type { Command } from './command.js';

const MOST_THREADS = 256;
const ROBOTS =
  '[HOST=]FILE[@TIME]: the robots.txt (required). Repeat it for other sites, and for versions with the time at ' +
  'which each went live. FILE may be a URL, or a folder of files named by host';

export const RULE_OPTIONS = {
  robots: ROBOTS,
  site: 'The host that a robots.txt without one belongs to. By default the busiest in the logs',
  crawlers: 'A JSON file that adds crawlers to the catalogue, or overrides them',
};

/** For the commands that can show the load alone. */
export const OPTIONAL_RULES = {
  ...RULE_OPTIONS,
  robots: `${ROBOTS.replace(' (required)', '')}. Without it nobody is judged`,
};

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

export const AUDIT_OPTIONS = {
  'ip-ranges': 'Tell real crawlers from impostors by the address lists in this folder, which "ranges" downloads',
  'verify-dns': { flag: 'Tell real crawlers from impostors by reverse and forward DNS' },
  'dns-server': "The resolver for --verify-dns, as ADDRESS[:PORT]. By default the system's",
  tolerance: 'Seconds by which a request may come early without counting as too fast. By default 2',
};

/** For the commands that take either logs or stored history. */
export const SOURCE_OPTIONS = {
  ...RULE_OPTIONS,
  robots: ROBOTS.replace('(required)', '(required with logs)'),
  state: 'In place of logs: the folder in which "nightly" keeps its history',
  ...AUDIT_OPTIONS,
  ...LOG_OPTIONS,
};

const SHARED = {
  ...SOURCE_OPTIONS,
  title: "The title of the page and of the Markdown report, such as a client's name",
  requests: 'Also write every offending request to this file: .csv or .jsonl',
  budget: { flag: 'Add to the text report where crawlers went: folders, query parameters and parameter traps' },
  compare: { flag: 'Set the counts beside those of the period of the same length before --since' },
  'fail-on': 'violator: exit with status 1 if there is one',
};

/** The help of single options. */
export function shared(...names: (keyof typeof SHARED)[]): Command['options'] {
  return Object.fromEntries(names.map((name) => [name, SHARED[name]]));
}

/** History was read and judged when it was stored. */
export const ONLY_FOR_LOGS = ['robots', 'crawlers', 'log-format', 'timezone', 'date-order'];

/** What applies to any source: logs, parts or history. An option that the command lacks reads as not given. */
export function readAuditOptions(args: Arguments): Omit<HistoryOptions, 'state'> & CompareOptions {
  return {
    site: args.text('site'),
    since: args.moment('since', 'start'),
    until: args.moment('until', 'end'),
    compare: args.flag('compare'),
    trustedProxies: args.list('trusted-proxy').flatMap((list) => list.split(',')),
    tolerance: args.seconds('tolerance'),
    ipRanges: args.text('ip-ranges'),
    verifyDns: args.flag('verify-dns'),
    dnsServer: args.text('dns-server'),
  };
}

export function readLogOptions(args: Arguments): AnalyzeOptions & SitemapOptions {
  if (args.operands.length === 0) throw new UsageError('No log was given. Name one, or - for standard input.');
  const robots = args.list('robots');
  return {
    ...readAuditOptions(args),
    logs: args.operands,
    robots: robots.length > 0 ? robots : undefined,
    crawlers: args.text('crawlers'),
    sitemaps: args.list('sitemap'),
    logFormat: args.text('log-format'),
    timezone: args.text('timezone'),
    dateOrder: args.choice('date-order', DATE_ORDERS),
    threads: args.integer('threads', 1, MOST_THREADS),
    engine: args.choice('engine', ['wasm', 'ts']),
  };
}

/** For the commands that have nothing to say without a robots.txt. */
export function readLogsAndRobots(args: Arguments): AnalyzeOptions & { robots: string[] } {
  return { ...readLogOptions(args), robots: args.requiredList('robots', "the path of the site's robots.txt") };
}

/** The history if --state is given, and else the logs. */
export function readSource(args: Arguments, readLogs: (args: Arguments) => AnalyzeOptions): SourceOptions {
  const state = args.text('state');
  const hasLogs = args.operands.length > 0;
  if (state === undefined && !hasLogs) throw new UsageError('No log was given. Name one, or give --state DIR.');
  if (state === undefined) return readLogs(args);
  // A shared configuration names the logs and the robots.txt beside the state.
  if (hasLogs && args.isTyped('logs')) throw new UsageError('Give logs or --state, not both.');
  const idle = ONLY_FOR_LOGS.find((name) => args.list(name).length > 0 && args.isTyped(name));
  if (idle) throw new UsageError(`--${idle} is for logs. With --state, the history is as "nightly" stored it.`);
  return { ...readAuditOptions(args), state };
}
