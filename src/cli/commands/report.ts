import { isViolator } from '../../audit/offences.js';
import { AUDIT_FORMATS, BUDGET_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { invocationOf } from '../invocation.js';
import { AUDIT_OPTIONS, readAuditOptions, shared } from '../options.js';
import { Output, outputOptions } from '../output.js';

export const reportCommand: Command = {
  name: 'report',
  synopsis: 'PART... | --state DIR [options]',
  summary: 'Audit partial results, or the history of nightly runs',
  description:
    'Merges partial results, and reports what "analyze" would for all their logs. A PART is a file that "scan" ' +
    'wrote, or a folder of them. Parts that were made differently, or that cover the same lines, are refused. ' +
    'With --state, audits any stored period, by the robots.txt that was in force at the time.',
  options: {
    state: 'The folder in which "nightly" keeps its history',
    ...outputOptions(AUDIT_FORMATS),
    ...shared('title', 'budget', 'compare', 'fail-on', 'since', 'until', 'site'),
    ...AUDIT_OPTIONS,
    'trusted-proxy': "A proxy's address or CIDR range, which then proves nothing about a crawler. Repeat it for more",
  },
  examples: {
    'Two servers together': 'crawlwatch report web1.part web2.part',
    'The last 30 days of history': 'crawlwatch report --state state --since 30d',
  },
  exitStatuses: '0 if the audit ran, 1 if --fail-on matched, 2 if it could not be done, or only in part.',

  async run(args) {
    const parts = args.operands;
    const state = args.text('state');
    if (state !== undefined && parts.length > 0) throw new UsageError('With --state, report takes no files.');
    if (state === undefined && parts.length === 0)
      throw new UsageError('Nothing was given to report. Name the parts that "scan" wrote, or give --state DIR.');
    const options = readAuditOptions(args);
    const failOn = args.choice('fail-on', ['violator']);
    const invocation = invocationOf(args, state === undefined ? 'parts' : 'state');
    const output = new Output(args, args.flag('budget') ? BUDGET_FORMATS : AUDIT_FORMATS);

    const detail = output.showsDetail;
    const result =
      state === undefined
        ? await (await import('../../jobs/report.js')).report({ ...options, detail, parts })
        : await (await import('../../jobs/history.js')).auditHistory({ ...options, detail, state });
    if (failOn && state === undefined && result.robots.length === 0)
      throw new UsageError('--fail-on violator needs a robots.txt, and the parts have none. Scan with --robots.');
    await output.write(result, { invocation, problems: result.problems });
    return exitStatus(result, failOn !== undefined && result.crawlers.some(isViolator));
  },
};
