import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { BlockList } from '../../answers/block/result.js';
import { UserError } from '../../base/errors.js';
import { isReport, SIGNATURE_SIZE } from '../../input/foreign.js';
import { readStart } from '../../input/stored.js';
import { blockFormats } from '../../report/block/formats.js';
import { UsageError } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { OPTIONAL_RULES, readLogOptions, readSource, SOURCE_OPTIONS } from '../options.js';
import { Output, outputOptions } from '../output.js';
import { showProblems, withProgress } from '../progress.js';
import { complain } from '../terminal.js';

/** Our output is pasted into these, so they may open as it does and still hold the site's own lines. */
const PASTED_INTO = ['.htaccess', 'robots.txt'];
/** They are a robots.txt, which `lint` must read, so they do not count as a report. */
const SUGGESTIONS_START = '# crawlwatch suggestions ';

export const blockCommand: Command = {
  name: 'block',
  synopsis: '(LOG... [--robots FILE] | --state DIR) [options]',
  summary: 'Write server rules against violators and impostors',
  description:
    'Writes rules for nginx, Apache or Caddy that refuse violators by user-agent and impostors by address. Search ' +
    'engines, excused crawlers, services and HTTP libraries are spared. --disguised adds rules against crawlers that ' +
    'pose as browsers, and needs no robots.txt. It never applies anything.',
  options: {
    ...outputOptions(blockFormats()),
    disguised: { flag: 'Also refuse heavy clients and networks that pose as browsers, and limit the rate of fleets' },
    add: 'NAME, kind (ai-training), address or CIDR range: block it too, whatever its verdict. May be repeated',
    throttle: 'NAME or kind: slow this crawler in place of refusing it. May be repeated',
    spare: 'NAME, address or CIDR range: never block it. May be repeated',
    suggest: 'refuse (the default) or allow: which list of --format robots is not commented out',
    ...SOURCE_OPTIONS,
    robots: OPTIONAL_RULES.robots,
  },
  examples: {
    'Who would be blocked, and who spared?': 'crawlwatch block access.log --robots robots.txt',
    'Rules for nginx against a flood': 'crawlwatch block access.log --disguised --output crawlwatch.nginx',
    'Rules for nginx, from stored history': 'crawlwatch block --state state/ --format nginx --output crawlwatch.conf',
  },
  exitStatuses: '0 if the list was made, even an empty one; 2 if it could not be, or only from a part of the input.',

  async run(args) {
    const source = readSource(args, readLogOptions);
    const [add, throttle, spare] = [args.list('add'), args.list('throttle'), args.list('spare')];
    const output = new Output(args, blockFormats(args.choice('suggest', ['refuse', 'allow'])));
    args.list('output').filter(holdsText).forEach(protectConfiguration);

    const { block } = await import('../../jobs/block.js');
    const { rangesIn } = await import('../../answers/block/targets.js');
    const { describeChanges } = await import('../../report/block/changes.js');
    const list = await withProgress({ ...source, add, throttle, spare, disguised: args.flag('disguised') }, block);
    try {
      const replaced = args.list('output').filter(holdsText);
      for (const file of replaced) keepList(file, list);
      const before = replaced.map((file) => readFileSync(file, 'utf8'));
      await output.write(list);
      for (const { name, reason } of list.spared)
        if (rangesIn(add).includes(name)) complain(`--add ${name} was left out. ${reason}`);
      replaced.forEach((file, at) => complain(`${file}: ${describeChanges(before[at], readFileSync(file, 'utf8'))}`));
    } finally {
      showProblems(list.problems);
    }
    return exitStatus(list);
  },
};

/** A log that was just rotated or could not be read, or a wrong period, must not lift blocks. */
function keepList(file: string, { period, complete }: BlockList): void {
  if (period !== null && complete) return;
  const cause = period === null ? 'No request was read' : 'Some input could not be read';
  throw new UserError(`${cause}, so ${file} is left as it is. Check the logs and the period.`);
}

function holdsText(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size > 0 && !file.startsWith('/dev/');
}

/** The output is a fragment, so it must not take the place of a server's own file. */
function protectConfiguration(file: string): void {
  const head = readStart(file, SIGNATURE_SIZE);
  const isOwn = isReport(head) || head.toString().startsWith(SUGGESTIONS_START);
  if (isOwn && !PASTED_INTO.includes(basename(file))) return;
  throw new UsageError(`--output ${file} may hold your own configuration, which would be lost. Choose another file.`);
}
