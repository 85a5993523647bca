import type { WatchResult } from '../../audit/watch-result.js';
import { DAY, HOUR, MINUTE } from '../../base/time.js';
import { renderJsonLine } from '../../report/json.js';
import { EXIT, exitStatus, type Command } from '../command.js';
import { print } from '../destination.js';
import { OPTIONAL_RULES, readLogOptions, shared } from '../options.js';
import { Screen } from '../screen.js';
import { canRedraw, complain, lookOfStdout } from '../terminal.js';

const UNITS: Record<string, number> = { s: 1, m: MINUTE, h: HOUR, d: DAY };
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGQUIT'];
/** The most lines of a snapshot that is not drawn on a terminal. */
const SNAPSHOT_HEIGHT = 60;

export const watchCommand: Command = {
  name: 'watch',
  synopsis: 'LOG... [--robots FILE] [options]',
  summary: 'Follow live logs, and show the last minutes',
  description:
    'Follows access logs through rotation, and keeps showing who loads the site, who breaks robots.txt and what is ' +
    'being refused. A LOG is a file, a pipe, or - for standard input. On a terminal it redraws one screen. ' +
    'Elsewhere it prints a snapshot at each refresh.',
  options: {
    ...OPTIONAL_RULES,
    window: 'How far back to look, such as 90s, 5m or 1h. By default 15m',
    format: 'text, the default, or json: one audit a line',
    ...shared('ip-ranges', 'tolerance', 'log-format', 'timezone', 'date-order', 'trusted-proxy', 'engine'),
  },
  examples: {
    'Who is loading the site now?': 'crawlwatch watch access.log --robots robots.txt',
    "A container's last five minutes": 'docker logs -f --since 10m web | crawlwatch watch - --window 5m',
  },
  exitStatuses:
    '0 if it was stopped or its pipes ended, 2 if it could not start, or a pipe that ended was not understood.',

  async run(args) {
    const window = args.parse('window', 'a length of time from 1s to 24h, such as 5m', parseWindow) ?? 15 * MINUTE;
    const options = { ...readLogOptions(args), window };
    const isJson = args.choice('format', ['text', 'json']) === 'json';
    const { watch } = await import('../../jobs/watch.js');
    const { renderWatch } = await import('../../report/text/watch.js');

    const stop = new AbortController();
    const onSignal = (): void => stop.abort();
    for (const signal of STOP_SIGNALS) process.once(signal, onSignal);
    // A write to the screen has no callback, and fails when the terminal is gone.
    process.stdout.on('error', () => undefined);
    const screen = !isJson && canRedraw(process.stdout) ? new Screen() : null;
    const snapshot = (result: WatchResult): string => `${renderWatch(result, lookOfStdout(), SNAPSHOT_HEIGHT)}\n`;
    let last: WatchResult | undefined;
    try {
      for await (const result of watch({ ...options, signal: stop.signal })) {
        last = result;
        if (screen) screen.show((look, height) => renderWatch(result, look, height));
        else if (!(await print(isJson ? renderJsonLine(result) : snapshot(result)))) stop.abort();
      }
    } finally {
      screen?.close();
      for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
    }
    if (stop.signal.aborted || !last) return EXIT.ok;
    // The last screen went with the alternate one.
    if (screen) await print(snapshot(last));
    last.problems.forEach(complain);
    return exitStatus(last);
  },
};

function parseWindow(text: string): number | null {
  const [, count, unit = ''] = /^(\d+) ?([smhd])$/.exec(text) ?? [];
  const seconds = Number(count) * UNITS[unit];
  return seconds >= 1 && seconds <= DAY ? seconds : null;
}
