import { printable } from '../report/text/printable.js';
import { PLAIN, type Look } from '../report/text/page.js';

const WIDEST_REPORT = 120;

export const canRedraw = ({ isTTY }: NodeJS.WriteStream): boolean => isTTY && process.env.TERM !== 'dumb';

/** How text should look on standard output. FORCE_COLOR comes before NO_COLOR, as in Node itself. */
export function lookOfStdout(): Look {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  const { isTTY, columns } = process.stdout;
  return {
    colour: FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : canRedraw(process.stdout) && !NO_COLOR,
    width: isTTY ? Math.max(PLAIN.width, Math.min(columns, WIDEST_REPORT)) : PLAIN.width,
  };
}

/** Prints a message on standard error. It may quote a log, so it is made printable. */
export function complain(message: string): void {
  console.error(`crawlwatch: ${message.split('\n').map(printable).join('\n  ')}`);
}
