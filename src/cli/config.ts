// --config FILE: options and logs from a JSON file that all commands can share.
import { dirname, isAbsolute, resolve } from 'node:path';
import { UserError } from '../base/errors.js';
import { isUrl } from '../base/names.js';
import { splitHost } from '../input/host-prefix.js';
import { readJson } from '../load/json-file.js';
import { nearest, squash } from '../base/spelling.js';
import { Arguments } from './arguments.js';
import type { Command } from './command.js';

type Settings = Record<string, unknown>;

export const CONFIG_HELP = 'A JSON file of options and logs. The command line wins over it';

const LOGS = 'logs';
const FILTERS = ['crawler', 'kind', 'status', 'path'];
const LISTS = new Set([LOGS, 'robots', 'proposed', 'output', 'sitemap', 'trusted-proxy', ...FILTERS]);
const NUMBERS = new Set(['threads', 'tolerance', 'timeout', 'keep-days', 'depth']);
const PATHS = new Set(['crawlers', 'ip-ranges', 'output', 'requests', 'sitemap', 'state']);
const PATHS_WITH_HOST = new Set([LOGS, 'robots', 'proposed']);
/** Commands share these options, but not all of their values. */
const CHOICES = new Set(['fail-on', 'format']);

/** A shared "output" names the audit's report, which no other command may replace with something else. */
const WRITE_THE_REPORT = ['analyze', 'nightly', 'report'];

/** Adds what the file says to what was typed. */
export function withConfig(
  file: string,
  command: Command,
  commands: readonly Command[],
  typed: { operands: readonly string[]; options: Settings },
): Arguments {
  const settings = readConfig(file, command, commands);
  const options = { ...typed.options };
  const labels: Record<string, string> = {};
  // Named parts or logs take the place of the history, for a command that reads either.
  if (typed.operands.length > 0 && command.name !== 'nightly') delete settings.state;
  for (const [key, value] of Object.entries(settings)) {
    if (!(key in command.options) || options[key] !== undefined) continue;
    options[key] = value;
    labels[key] = `"${key}" in ${file}`;
  }
  const logs = takesLogs(command) ? (settings[LOGS] as string[] | undefined) : undefined;
  if (typed.operands.length === 0) labels[LOGS] = `"${LOGS}" in ${file}`;
  return new Arguments(typed.operands.length > 0 ? typed.operands : (logs ?? []), options, labels);
}

const takesLogs = ({ synopsis }: Command): boolean => synopsis.includes('LOG');

/** Checks the whole file, whichever command runs, and returns the part that is meant for this one. */
function readConfig(file: string, command: Command, commands: readonly Command[]): Settings {
  const shared: Settings = {};
  const own: Settings = {};
  const folder = dirname(file);
  for (const [key, value] of entriesOf(readJson(file), file)) {
    const section = commands.find(({ name }) => name === key);
    if (section) {
      const where = `${file}, under "${key}"`;
      for (const [inner, setting] of entriesOf(value, where)) {
        check(inner, setting, [section], where);
        if (section === command) own[inner] = locate(inner, setting, folder);
      }
    } else {
      check(key, value, commands, file);
      if (!isForOthers(key, value, command, commands)) shared[key] = locate(key, value, folder);
    }
  }
  return { ...shared, ...own };
}

function entriesOf(value: unknown, where: string): [string, unknown][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return Object.entries(value);
  throw new UserError(`${where}: an object is needed, such as { "robots": "robots.txt" }.`);
}

/** Never quotes the value, which may be a secret. */
function check(key: string, value: unknown, commands: readonly Command[], where: string): void {
  const helps = new Map(commands.flatMap(({ options }) => Object.entries(options)));
  if (commands.some(takesLogs)) helps.set(LOGS, '');
  if (!helps.has(key)) {
    const sections = commands.length > 1 ? commands.map(({ name }) => name) : [];
    throw new UserError(`${where}: unknown key "${key}". ${suggest(key, [...helps.keys(), ...sections])}`);
  }
  const must = (fits: boolean, wanted: string): void => {
    if (!fits) throw new UserError(`${where}: "${key}" must be ${wanted}.`);
  };
  const isText = (item: unknown): boolean => typeof item === 'string' && item !== '';
  if (typeof helps.get(key) === 'object') must(typeof value === 'boolean', 'true or false, without quotes');
  else if (LISTS.has(key)) must([value].flat().every(isText), 'text in quotes, or a list of such texts in [ ]');
  else if (NUMBERS.has(key)) must(typeof value === 'number' || isText(value), 'a number');
  else must(isText(value), 'text in quotes, and not empty');
}

function suggest(key: string, known: readonly string[]): string {
  const typed = squash(key);
  const spelled = nearest(typed, known.map(squash));
  const meant =
    known.find((name) => squash(name) === spelled) ??
    known
      .toSorted((a, b) => a.length - b.length)
      .find((name) => typed.length > 2 && (squash(name).startsWith(typed) || typed.startsWith(squash(name))));
  return meant ? `Did you mean "${meant}"?` : `The keys are ${known.toSorted().join(', ')}.`;
}

/** Such as "fail-on": "new-violator" for `analyze`. A command's help names every value that it takes. */
function isForOthers(key: string, value: unknown, command: Command, commands: readonly Command[]): boolean {
  if (key === 'output') return !WRITE_THE_REPORT.includes(command.name);
  const takes = ({ options: { [key]: help } }: Command): boolean =>
    typeof help === 'string' && help.split(/[^\w-]+/).includes(String(value).toLowerCase());
  return CHOICES.has(key) && !takes(command) && commands.some(takes);
}

/** Relative paths start at the file's folder, since cron starts a job wherever it likes. */
function locate(key: string, value: unknown, folder: string): unknown {
  const from = (path: string): string => {
    // A folder named ~ would be created, and `rm -r ~` is the obvious way to remove it.
    if (/^~(?:\/|$)/.test(path))
      throw new UserError(
        `"${key}" in the config file starts with ~, which only a shell expands. Write the whole path.`,
      );
    return path === '-' || isUrl(path) || isAbsolute(path) ? path : resolve(folder, path);
  };
  if (PATHS.has(key)) return Array.isArray(value) ? (value as string[]).map(from) : from(value as string);
  if (!PATHS_WITH_HOST.has(key)) return value;
  return ([value].flat() as string[]).map((given) => {
    const { path } = splitHost(given);
    return given.slice(0, -path.length) + from(path);
  });
}
