// The options of the commands that apply robots.txt files to logs, and of those that give verdicts.
import type { AnalyzeOptions, AuditOptions, HistoryOptions, RuleOptions } from '../jobs/options.js';
import { UsageError, type Arguments } from './arguments.js';
import { readLogOptions, readPeriod, readTrustedProxies } from './log-options.js';

export const CRAWLERS_OPTION = { crawlers: 'A JSON file that adds crawlers to the catalogue, or overrides them' };

export const RULE_OPTIONS = {
  robots:
    '[HOST=]FILE[@TIME]: the robots.txt (required). Repeat it for other sites, and for versions with the time at ' +
    'which each went live. FILE may be a URL, or a folder of files named by host',
  site: 'The host that a robots.txt without one belongs to. By default the busiest in the logs',
  ...CRAWLERS_OPTION,
};

/** For the commands that can show the load alone. */
export const OPTIONAL_ROBOTS = {
  robots: `${RULE_OPTIONS.robots.replace(' (required)', '')}. Without it nobody is judged`,
};

export function readRuleOptions(args: Arguments): RuleOptions {
  const robots = args.list('robots');
  return { robots: robots.length > 0 ? robots : undefined, site: args.text('site'), crawlers: args.text('crawlers') };
}

/** For the commands that have nothing to say without a robots.txt. */
export function requireRobots(args: Arguments): { robots: string[] } {
  const robots = args.list('robots');
  if (robots.length === 0) throw new UsageError("--robots is missing. Give the path of the site's robots.txt.");
  return { robots };
}

export const IDENTITY_OPTIONS = {
  'ip-ranges': 'Tell real crawlers from impostors by the address lists in this folder, which "ranges" downloads',
  'verify-dns': { flag: 'Tell real crawlers from impostors by reverse and forward DNS' },
  'dns-server': "The resolver for --verify-dns, as ADDRESS[:PORT]. By default the system's",
};

export const AUDIT_OPTIONS = {
  ...IDENTITY_OPTIONS,
  tolerance: 'Seconds by which a request may come early without counting as too fast. By default 2',
};

function readAuditOptions(args: Arguments): AuditOptions {
  return {
    tolerance: args.seconds('tolerance'),
    ipRanges: args.text('ip-ranges'),
    verifyDns: args.flag('verify-dns'),
    dnsServer: args.text('dns-server'),
  };
}

export function readAnalyzeOptions(args: Arguments): AnalyzeOptions {
  return { ...readLogOptions(args), ...readRuleOptions(args), ...readAuditOptions(args) };
}

/** For an audit of what was scanned earlier: parts, or history. */
export function readStoredOptions(args: Arguments): Omit<HistoryOptions, 'state'> {
  return {
    ...readAuditOptions(args),
    ...readPeriod(args),
    site: args.text('site'),
    trustedProxies: readTrustedProxies(args),
  };
}

export const BUDGET_OPTION = {
  budget: { flag: 'Add to the text report where crawlers went: folders, query parameters and parameter traps' },
};
