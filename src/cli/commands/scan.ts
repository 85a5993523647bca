import { OWNER_ONLY } from '../../base/constants.js';
import { isPart } from '../../input/foreign.js';
import { UsageError } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { Destination, inputsOf } from '../destination.js';
import { LOG_OPTIONS, OPTIONAL_RULES, readLogOptions } from '../options.js';
import { showProblems, withProgress } from '../progress.js';

export const scanCommand: Command = {
  name: 'scan',
  synopsis: 'LOG... [--robots FILE] --output PART [options]',
  summary: 'Read logs into a partial result, for "report" to merge',
  description:
    'Reads logs as "analyze" does, and writes a partial result that carries its robots.txt. Scan each machine or ' +
    'each piece of an archive with the same robots.txt and options, and give all the parts to "report".',
  options: {
    ...OPTIONAL_RULES,
    output: 'Write the part to this file. By default to standard output, unless that is a terminal',
    ...LOG_OPTIONS,
  },
  examples: {
    "One server's logs": 'crawlwatch scan /var/log/nginx --robots robots.txt --output web1.part',
    'From a pipe to a pipe': 'cat access.log | crawlwatch scan - --robots robots.txt >web1.part',
  },
  exitStatuses: '0 if the scan ran, 2 if it could not be done, or only in part.',

  async run(args) {
    const options = readLogOptions(args);
    const destination = new Destination(args.text('output') ?? '-', inputsOf(args), isPart);
    if (destination.file === undefined && process.stdout.isTTY)
      throw new UsageError('--output is missing. A part is binary, so give a file for it, or a pipe.');

    const { scan } = await import('../../jobs/scan.js');
    const result = await withProgress(options, scan);
    showProblems(result.problems);
    await destination.write(result.part, OWNER_ONLY);
    return exitStatus(result);
  },
};
