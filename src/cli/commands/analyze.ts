import { isViolator } from '../../audit/offences.js';
import { MOST_PAGES_SHOWN } from '../../audit/sitemap/result.js';
import { AUDIT_FORMATS, BUDGET_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { invocationOf } from '../invocation.js';
import { AUDIT_OPTIONS, LOG_OPTIONS, OPTIONAL_RULES, readLogOptions, shared } from '../options.js';
import { Output, outputOptions } from '../output.js';
import { withProgress } from '../progress.js';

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
    ...OPTIONAL_RULES,
    ...outputOptions(AUDIT_FORMATS),
    ...shared('title', 'requests', 'budget', 'compare'),
    sitemap: 'Compare the crawl with this sitemap, feed or CSV export, a file or URL. Repeat it for more',
    ...shared('fail-on'),
    ...AUDIT_OPTIONS,
    ...LOG_OPTIONS,
  },
  examples: {
    'Who broke the rules?': 'crawlwatch analyze access.log --robots robots.txt',
    'Who is loading the site?': 'crawlwatch analyze access.log',
    'Rotated logs too, saved as JSON': 'crawlwatch analyze access.log* --robots robots.txt --output audit.json',
    'A robots.txt that changed on 2 March':
      'crawlwatch analyze logs/ --robots old.txt --robots new.txt@2026-03-02T10:00Z',
    'The latest lines, failing if there is a violator':
      'tail access.log | crawlwatch analyze - --robots robots.txt --fail-on violator',
  },
  exitStatuses: '0 if the audit ran, 1 if --fail-on matched, 2 if it could not be done, or only in part.',

  async run(args) {
    const options = readLogOptions(args);
    const failOn = args.choice('fail-on', ['violator']);
    if (failOn && !options.robots)
      throw new UsageError('--fail-on violator needs --robots: without a robots.txt nobody is a violator.');
    const invocation = invocationOf(args, 'logs');
    const output = new Output(args, args.flag('budget') ? BUDGET_FORMATS : AUDIT_FORMATS);

    const { analyzeLogs } = await import('../../jobs/analyze.js');
    const needs = { offences: output.listsRequests, mostPages: output.showsDetail ? Infinity : MOST_PAGES_SHOWN };
    const audited = await withProgress({ ...options, detail: output.showsDetail }, (all) => analyzeLogs(all, needs));
    const { result } = audited;
    await output.write(result, { invocation, audited, problems: result.problems });
    return exitStatus(result, failOn !== undefined && result.crawlers.some(isViolator));
  },
};
