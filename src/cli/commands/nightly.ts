import { UserError } from '../../base/errors.js';
import { NIGHTLY_FORMATS } from '../../report/formats.js';
import type { Arguments } from '../arguments.js';
import { exitStatus, type Command, type ExitStatus } from '../command.js';
import { invocationOf } from '../invocation.js';
import { AUDIT_OPTIONS, readLogsAndRobots, RULE_OPTIONS, shared } from '../options.js';
import { Output, outputOptions } from '../output.js';
import { showProblems, withProgress } from '../progress.js';
import { complain } from '../terminal.js';

const MOST_DAYS = 36_500;

export const nightlyCommand: Command = {
  name: 'nightly',
  synopsis: 'LOG... --robots FILE --state DIR [options]',
  summary: 'Say what is new in the logs, and keep the history',
  description:
    'Reads the lines that no earlier run has read, however the logs were rotated, says what changed, and adds them to the ' +
    'history in DIR. It keeps each version of robots.txt too. "crawlwatch report --state DIR" audits the history.',
  options: {
    state: 'The folder in which history is kept (required). It is created if need be',
    ...RULE_OPTIONS,
    ...outputOptions(NIGHTLY_FORMATS),
    ...shared('requests'),
    'fail-on': 'new-violator, or violator: exit with status 1 if there is one in the new lines',
    quiet: { flag: 'Print nothing unless there is news' },
    webhook: 'Post news to this Slack incoming webhook. A failed post is retried on the next run',
    'keep-days': 'Delete history that is older than this many days. By default nothing is deleted',
    ...AUDIT_OPTIONS,
    // Not --since and --until: lines outside a period would be marked as read, and so be lost to the history.
    ...shared('log-format', 'timezone', 'date-order', 'trusted-proxy', 'threads', 'engine'),
  },
  examples: {
    'What is new since the last run?': 'crawlwatch nightly logs/ --robots robots.txt --state state',
  },
  exitStatuses: '0 if the run was stored, 1 if --fail-on matched, 2 if it could not be done, or only in part.',

  async run(args) {
    const webhook = args.text('webhook');
    try {
      return await runNight(args, webhook);
    } catch (error) {
      if (webhook !== undefined) {
        const { postFailure } = await import('../../jobs/post-failure.js');
        const failure = await postFailure(webhook, error);
        if (failure !== null) complain(`Cannot post the failure to the webhook: ${failure}`);
      }
      throw error;
    }
  },
};

async function runNight(args: Arguments, webhook: string | undefined): Promise<ExitStatus> {
  const options = {
    ...readLogsAndRobots(args),
    state: args.required('state', 'the folder in which to keep the history'),
    keepDays: args.integer('keep-days', 1, MOST_DAYS),
    webhook,
  };
  const failOn = args.choice('fail-on', ['new-violator', 'violator']);
  const output = new Output(args, NIGHTLY_FORMATS);

  const { nightly } = await import('../../jobs/nightly.js');
  const needs = { offences: output.listsRequests };
  const audited = await withProgress({ ...options, detail: output.showsDetail }, (all) => nightly(all, needs));
  const { result, robots, posts } = audited;
  try {
    const filesOnly = args.flag('quiet') && !result.changes.eventful;
    await output.write(result, { filesOnly, invocation: invocationOf(args, 'state'), audited });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${error.message}\nThe lines were stored: "crawlwatch report --state ${options.state}" shows them.`,
    );
  } finally {
    robots.warnings.forEach(complain);
    showProblems(result.problems);
    if (webhook !== undefined) {
      const { postDigests } = await import('../../jobs/digest.js');
      for (const failure of await postDigests(options.state, webhook, posts)) complain(failure);
    }
  }

  const { newViolators, worse, ongoing, past } = result.changes;
  const found = { 'new-violator': newViolators, violator: [...newViolators, ...worse, ...ongoing, ...past] };
  return exitStatus(result, failOn !== undefined && found[failOn].length > 0);
}
