import { LINT_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import { EXIT, type Command } from '../command.js';
import { shared } from '../options.js';
import { Output, outputOptions } from '../output.js';

export const lintCommand: Command = {
  name: 'lint',
  synopsis: 'FILE [options]',
  summary: 'Find the mistakes in a robots.txt',
  description:
    'Lists the mistakes in a robots.txt, each with its line, its effect and its fix. FILE may be a URL, or - for standard input.',
  options: { robots: 'The robots.txt, if no FILE is named', ...shared('crawlers'), ...outputOptions(LINT_FORMATS) },
  examples: {
    'Is anything wrong with this file?': 'crawlwatch lint robots.txt',
    'The findings in JSON': 'crawlwatch lint robots.txt --format json',
  },
  exitStatuses: '0 if there is no error (warnings and notes pass), 1 if there is one, 2 if the file could not be read.',

  async run(args) {
    const isOverridden = args.operands.length > 0 && !args.isTyped('robots');
    const files = [...args.operands, ...(isOverridden ? [] : args.list('robots'))];
    if (files.length !== 1) throw new UsageError('Name one robots.txt: a path, a URL or - for standard input.');
    const options = { robots: files[0], crawlers: args.text('crawlers') };
    const output = new Output(args, LINT_FORMATS);

    const { lint } = await import('../../jobs/lint.js');
    const findings = await lint(options);
    await output.write(findings);
    return findings.some(({ severity }) => severity === 'error') ? EXIT.found : EXIT.ok;
  },
};
