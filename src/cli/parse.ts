// The only module that knows yargs: it splits the arguments, and lays out the help.
import yargs, { type Argv } from 'yargs';
import { Arguments, UsageError } from './arguments.js';
import type { Command } from './command.js';
import { CONFIG_HELP, withConfig } from './config.js';

/** Set by the build. */
declare const PACKAGE_VERSION: string;

/** What the published types of yargs lack. */
type Yargs18 = Argv & { usageConfiguration(settings: { 'hide-types': boolean }): Argv };

const HELP_WIDTH = 80;
const HELP_WORDS = ['--help', '-h', 'help'];

/** Returns null if the arguments asked for the help or the version, which has then been printed. */
export function parseArguments(
  command: Command,
  commands: readonly Command[],
  args: readonly string[],
): Arguments | null {
  const parser = createParser(args)
    .usage(`Usage: crawlwatch ${command.name} ${command.synopsis}\n\n${command.description}`)
    .epilogue(`${describeExamples(Object.entries(command.examples))}\n\nExit status: ${command.exitStatuses}`);
  for (const [name, help] of Object.entries<Command['options'][string]>({ ...command.options, config: CONFIG_HELP })) {
    if (typeof help === 'string') parser.option(name, { describe: help, type: 'string', requiresArg: true });
    else parser.option(name, { describe: help.flag, type: 'boolean' });
  }
  const { _: operands, ...options } = parser.parseSync();
  if (answerQuestions(parser, options)) return null;
  const typed = new Arguments(operands.map(String), options);
  const config = typed.text('config');
  return config === undefined ? typed : withConfig(config, command, commands, { operands: typed.operands, options });
}

/** Handles arguments that name no command: prints the help or the version, or throws. */
export function parseWithoutCommand(commands: readonly Command[], args: readonly string[]): void {
  const examples = commands.map((command) => Object.entries(command.examples)[0]);
  const parser = createParser(args)
    .scriptName('')
    .usage('Usage: crawlwatch COMMAND [options]\n\nFinds the crawlers that ignore your robots.txt.')
    .epilogue(`${describeExamples(examples)}\n\nRun "crawlwatch COMMAND --help" for the options of a command.`);
  for (const { name, summary } of commands) parser.command(name, summary);
  const [first = '--help'] = args;
  if (answerQuestions(parser, { help: HELP_WORDS.includes(first), version: first === '--version' })) return;
  const names = commands.map(({ name }) => name).join(', ');
  throw new UsageError(`"${first}" is not a command. Start with one of: ${names}.`);
}

function answerQuestions(parser: Argv, { help, version }: Record<string, unknown>): boolean {
  if (help) parser.showHelp('log');
  else if (version) console.log(PACKAGE_VERSION);
  return Boolean(help || version);
}

function describeExamples(examples: [string, string][]): string {
  return `Examples:\n${examples.map(([purpose, command]) => `  # ${purpose}\n  ${command}`).join('\n\n')}`;
}

// Values stay text, and operands are read from `_`: yargs would let bad numbers pass, and drop a lone `-`.
function createParser(args: readonly string[]): Argv {
  return (yargs([...args]) as Yargs18)
    .usageConfiguration({ 'hide-types': true })
    .parserConfiguration({
      'boolean-negation': false,
      'camel-case-expansion': false,
      'dot-notation': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'short-option-groups': false,
    })
    .detectLocale(false)
    .help(false)
    .version(false)
    .option('help', { alias: 'h', type: 'boolean', describe: 'Show this help' })
    .option('version', { type: 'boolean', describe: 'Show the version' })
    .updateStrings({
      'Not enough arguments following: %s': '--%s needs a value',
      'Unknown argument: %s': { one: 'Unknown option: %s', other: 'Unknown options: %s' } as unknown as string,
    })
    .wrap(HELP_WIDTH)
    .strictOptions()
    .fail((message) => {
      throw new UsageError(`${message}.`);
    });
}
