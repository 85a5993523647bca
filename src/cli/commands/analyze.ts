import { isViolator } from '../../audit/offences.js';
import { AUDIT_FORMATS, BUDGET_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import type { Command } from '../command.js';
import { exitStatus, FAIL_ON_VIOLATOR } from '../exit.js';
import { inputsOf } from '../inputs.js';
import { invocationOf, TITLE_OPTION } from '../invocation.js';
import { COMPARE_OPTION, LOG_OPTIONS } from '../log-options.js';
import { Monitor } from '../monitor.js';
import { Output, outputOptions } from '../output.js';
import { REQUESTS_OPTION, RequestsFile } from '../requests.js';
import { AUDIT_OPTIONS, BUDGET_OPTION, OPTIONAL_ROBOTS, readAnalyzeOptions, RULE_OPTIONS } from '../rule-options.js';

export const analyzeCommand: Command = {
  name: 'analyze',
  synopsis: 'LOG... [--robots FILE] [options]',
  summary: 'Show who broke robots.txt, and who loads the site',
  description:
    'Reports which crawlers requested paths that robots.txt disallows, and which exceeded its Crawl-delay. ' +
    'It ranks everyone by load, crawlers that pose as browsers included, and that needs no robots.txt. ' +
    'A LOG is an access log (plain, gzip, zstd, bzip2 or xz), a folder of them, or - for standard input. ' +
    'HOST=LOG gives the site of a log that names none. Copies and overlapping logs are read once.',
  options: {
    ...RULE_OPTIONS,
    ...OPTIONAL_ROBOTS,
    ...outputOptions(AUDIT_FORMATS),
    ...TITLE_OPTION,
    ...REQUESTS_OPTION,
    ...BUDGET_OPTION,
    ...COMPARE_OPTION,
    sitemap: 'Compare the crawl with this sitemap, feed or CSV export, a file or URL. Repeat it for more',
    ...FAIL_ON_VIOLATOR,
    ...AUDIT_OPTIONS,
    ...LOG_OPTIONS,
  },
  examples: [
    { purpose: 'Who broke the rules?', command: 'crawlwatch analyze access.log --robots robots.txt' },
    { purpose: 'Who is loading the site?', command: 'crawlwatch analyze access.log' },
    {
      purpose: 'Rotated logs too, saved as JSON',
      command: 'crawlwatch analyze access.log* --robots robots.txt --output audit.json',
    },
    {
      purpose: 'A robots.txt that changed on 2 March',
      command: 'crawlwatch analyze logs/ --robots old.txt --robots new.txt@2026-03-02T10:00Z',
    },
    {
      purpose: 'The latest lines, failing if there is a violator',
      command: 'tail access.log | crawlwatch analyze - --robots robots.txt --fail-on violator',
    },
  ],
  exitStatuses: '0 if the audit ran, 1 if --fail-on matched, 2 if it could not be done, or only in part.',

  async run(args) {
    const options = { ...readAnalyzeOptions(args), sitemaps: args.list('sitemap'), compare: args.flag('compare') };
    const failOn = args.choice('fail-on', ['violator']);
    if (failOn && !options.robots)
      throw new UsageError('--fail-on violator needs --robots: without a robots.txt nobody is a violator.');
    const invocation = invocationOf(args, 'logs');
    const inputs = inputsOf(options);
    const requests = RequestsFile.open(args, inputs);
    const output = new Output(args, args.flag('budget') ? BUDGET_FORMATS : AUDIT_FORMATS, inputs, requests);

    const { analyzeLogs } = await import('../../jobs/analyze.js');
    const monitor = new Monitor();
    const audited = await monitor.run((listeners) =>
      analyzeLogs({ ...options, detail: output.showsDetail, ...listeners }, { offences: requests !== undefined }),
    );
    const { result } = audited;
    await output
      .write(result, { invocation, attach: () => requests?.write(audited) })
      .finally(() => monitor.complain(result.problems));

    return exitStatus(result, failOn !== undefined && result.crawlers.some(isViolator));
  },
};
