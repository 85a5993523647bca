import { EVIDENCE_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { readLogsAndRobots, readSource, SOURCE_OPTIONS } from '../options.js';
import { Output, outputOptions } from '../output.js';
import { withProgress } from '../progress.js';

export const evidenceCommand: Command = {
  name: 'evidence',
  synopsis: '(LOG... --robots FILE | --state DIR) --crawler NAME [options]',
  summary: "Write one crawler's file, ready to send to its operator",
  description:
    'Sets out what one crawler requested against robots.txt, with the rules, its addresses and sample log lines. ' +
    "Only requests without an excuse are charged, and never an impostor's. Query values are redacted. Nothing is sent.",
  options: {
    crawler: "The crawler's name in any letter case, or its whole user-agent (required)",
    agent: 'The same as --crawler',
    'keep-queries': { flag: 'Leave query values as they were logged' },
    ...outputOptions(EVIDENCE_FORMATS),
    ...SOURCE_OPTIONS,
    site: 'The site that the file is about. With logs, a robots.txt without a host belongs to it',
  },
  examples: {
    'Text for an e-mail': 'crawlwatch evidence access.log --robots robots.txt --crawler GPTBot',
    'The last 30 days of history, as Markdown':
      'crawlwatch evidence --state state --since 30d --crawler GPTBot --output bot.md',
  },
  exitStatuses: '0 if the file was written, 2 if it could not be, or only from a part of the logs.',

  async run(args) {
    const names = new Set([args.text('crawler'), args.text('agent')].filter((name) => name !== undefined));
    if (names.size === 0) throw new UsageError("--crawler is missing. Give a crawler's name, such as GPTBot.");
    if (names.size > 1) throw new UsageError('--agent is the same as --crawler. Give one of them.');
    const [crawler] = names;
    const options = { ...readSource(args, readLogsAndRobots), crawler, keepQueries: args.flag('keep-queries') };
    const output = new Output(args, EVIDENCE_FORMATS);

    const { evidence } = await import('../../jobs/evidence.js');
    const { file, problems, notes } = await withProgress(options, evidence);
    await output.write(file, { problems: [...notes, ...problems] });
    return exitStatus(file);
  },
};
