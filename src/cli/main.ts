// The command line: picks a command, runs it, and turns its outcome into messages and an exit status.
import { UserError } from '../base/errors.js';
import { UsageError } from './arguments.js';
import { EXIT, type Command } from './command.js';
import { analyzeCommand } from './commands/analyze.js';
import { blockCommand } from './commands/block.js';
import { checkCommand } from './commands/check.js';
import { evidenceCommand } from './commands/evidence.js';
import { lintCommand } from './commands/lint.js';
import { nightlyCommand } from './commands/nightly.js';
import { rangesCommand } from './commands/ranges.js';
import { reportCommand } from './commands/report.js';
import { scanCommand } from './commands/scan.js';
import { urlsCommand } from './commands/urls.js';
import { watchCommand } from './commands/watch.js';
import { whatIfCommand } from './commands/what-if.js';
import { parseArguments, parseWithoutCommand } from './parse.js';
import { complain } from './terminal.js';

const COMMANDS: readonly Command[] = [
  analyzeCommand,
  watchCommand,
  urlsCommand,
  checkCommand,
  lintCommand,
  whatIfCommand,
  nightlyCommand,
  scanCommand,
  reportCommand,
  evidenceCommand,
  blockCommand,
  rangesCommand,
];

/** Sets the exit status and never calls `process.exit`, which would cut off output that a pipe has not yet taken. */
export async function main(given: readonly string[]): Promise<void> {
  const args = given[0] === 'help' && given.length > 1 ? [given[1], '--help'] : given;
  const command = COMMANDS.find(({ name }) => name === args[0]);
  try {
    if (!command) return parseWithoutCommand(COMMANDS, args);
    const parsed = parseArguments(command, COMMANDS, args.slice(1));
    if (parsed) process.exitCode = await command.run(parsed);
  } catch (error) {
    process.exitCode = EXIT.failed;
    complain(describeFailure(error, command));
  }
}

function describeFailure(error: unknown, command: Command | undefined): string {
  if (error instanceof UsageError)
    return `${error.message}\nSee "crawlwatch ${command ? `${command.name} ` : ''}--help".`;
  if (error instanceof UserError) return error.message;
  return `This is a fault in crawlwatch. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
