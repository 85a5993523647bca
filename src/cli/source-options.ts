// The options of the commands that take either logs or stored history.
import type { SourceOptions } from '../jobs/source.js';
import { UsageError, type Arguments } from './arguments.js';
import { inputsOf } from './inputs.js';
import { LOG_OPTIONS } from './log-options.js';
import { Monitor } from './monitor.js';
import { AUDIT_OPTIONS, readAnalyzeOptions, readStoredOptions, requireRobots, RULE_OPTIONS } from './rule-options.js';

export const SOURCE_SYNOPSIS = '(LOG... --robots FILE | --state DIR)';

export const SOURCE_OPTIONS = {
  ...RULE_OPTIONS,
  robots: RULE_OPTIONS.robots.replace('(required)', '(required with logs)'),
  state: 'In place of logs: the folder in which "nightly" keeps its history',
  ...AUDIT_OPTIONS,
  ...LOG_OPTIONS,
};

/** History was read and judged when it was stored. */
export const ONLY_FOR_LOGS = ['robots', 'crawlers', 'log-format', 'timezone', 'date-order'];

export class Source {
  readonly options: SourceOptions;
  /** What no output may replace. */
  readonly inputs: string[];
  private readonly monitor = new Monitor();

  constructor(args: Arguments, { needsRobots = true } = {}) {
    const state = args.text('state');
    if (state === undefined) {
      if (args.operands.length === 0) throw new UsageError('No log was given. Name one, or give --state DIR.');
      this.options = { ...readAnalyzeOptions(args), ...(needsRobots && requireRobots(args)) };
      this.inputs = inputsOf(this.options);
      return;
    }
    // A shared configuration names the logs and the robots.txt beside the state.
    if (args.operands.length > 0 && args.isTyped('logs')) throw new UsageError('Give logs or --state, not both.');
    const idle = ONLY_FOR_LOGS.find((name) => args.list(name).length > 0 && args.isTyped(name));
    if (idle) throw new UsageError(`--${idle} is for logs. With --state, the history is as "nightly" stored it.`);
    this.options = { ...readStoredOptions(args), state };
    this.inputs = [state];
  }

  /** Runs a job on it, and shows the progress. */
  run<Result>(job: (options: SourceOptions) => Promise<Result>): Promise<Result> {
    return this.monitor.run((listeners) => job({ ...this.options, ...listeners }));
  }

  complain(problems: readonly string[]): void {
    this.monitor.complain(problems);
  }
}
