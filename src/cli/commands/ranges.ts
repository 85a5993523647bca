import { counted } from '../../base/words.js';
import { EXIT, type Command } from '../command.js';
import { shared } from '../options.js';
import { complain } from '../terminal.js';

export const rangesCommand: Command = {
  name: 'ranges',
  synopsis: '--output DIR [CRAWLER...] [options]',
  summary: "Download the operators' published address lists",
  description:
    'Downloads the address lists that operators publish, for --ip-ranges: those of the named crawlers, or else all. ' +
    'A list that fails keeps its last good copy.',
  options: {
    output: 'The folder for the lists (required)',
    timeout: 'Seconds to wait for each list. By default 30',
    ...shared('crawlers'),
  },
  examples: {
    'Download every list': 'crawlwatch ranges --output ranges',
    'Only those of two crawlers': 'crawlwatch ranges --output ranges Googlebot GPTBot',
  },
  exitStatuses: '0 if every list was saved, 2 if any was not.',

  async run(args) {
    const options = {
      output: args.required('output', 'the folder for the lists'),
      names: args.operands,
      crawlers: args.text('crawlers'),
      timeout: args.seconds('timeout'),
    };
    const { downloadRanges } = await import('../../jobs/ranges.js');
    const outcomes = await downloadRanges(options);
    for (const outcome of outcomes) {
      if ('problem' in outcome) complain(`${outcome.file} was not saved: ${outcome.problem}`);
      else console.log(`Saved ${outcome.file}: ${counted(outcome.prefixes, 'range')}`);
    }
    return outcomes.some((outcome) => 'problem' in outcome) ? EXIT.failed : EXIT.ok;
  },
};
