import { CHECK_FORMATS } from '../../report/formats.js';
import { UsageError } from '../arguments.js';
import { EXIT, type Command } from '../command.js';
import { inputsOf } from '../destination.js';
import { shared } from '../options.js';
import { Output, outputOptions } from '../output.js';

export const checkCommand: Command = {
  name: 'check',
  synopsis: '--robots FILE --agent AGENT URL... [options]',
  summary: 'Tell whether a crawler may fetch a URL, and by which line',
  description:
    'Tells whether robots.txt allows a crawler to fetch each URL, and which line decides. A URL may be a bare path.',
  options: {
    agent: "A crawler's name, or a whole user-agent (required)",
    robots: 'The robots.txt, as a file or a URL (required)',
    ...shared('crawlers'),
    ...outputOptions(CHECK_FORMATS),
  },
  examples: {
    'May Googlebot fetch these pages?': "crawlwatch check --robots robots.txt --agent Googlebot /cart '/search?q=tea'",
    'A user-agent from a log, answered in JSON':
      "crawlwatch check --robots robots.txt --agent 'CCBot/2.0' /cart --format json",
  },
  exitStatuses: '0 if every URL is allowed, 1 if one is disallowed, 2 if the check could not be done.',

  async run(args) {
    const robots = args.required('robots', "the path of the site's robots.txt");
    const agent = args.required('agent', "a crawler's name, such as Googlebot, or a whole user-agent");
    if (args.operands.length === 0) throw new UsageError('No URL was given. Name one, or a path such as /cart.');
    const output = new Output(args, CHECK_FORMATS, inputsOf(args, []));

    const { check } = await import('../../jobs/check.js');
    const result = await check({ robots, crawlers: args.text('crawlers'), agent, urls: args.operands });
    await output.write(result);
    return result.answers.every(({ allowed }) => allowed) ? EXIT.ok : EXIT.found;
  },
};
