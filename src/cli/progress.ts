// What standard error is told about a job that reads logs: its progress, on a terminal and in a long run, and then
// its problems.
import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';
import type { FailedLine, LogOptions, Progress } from '../read/options.js';
import { canRedraw, complain } from './terminal.js';

const QUIET_MILLISECONDS = 700;
const MEGABYTE = 1e6;

/** The first failed line of each file. Standard error is the only place where these may be shown. */
const failedLines: FailedLine[] = [];

/** Runs `job`, and clears the bar when it ends. */
export async function withProgress<Options, Result>(
  options: Options,
  job: (options: Options) => Promise<Result>,
): Promise<Result> {
  const showFrom = performance.now() + QUIET_MILLISECONDS;
  let bar: CliProgress.SingleBar | undefined;
  const showProgress = ({ bytesRead, bytesTotal }: Progress): void => {
    if (performance.now() < showFrom) return;
    const megabytes = Math.floor(bytesRead / MEGABYTE);
    bar ??= startBar(megabytes, bytesTotal);
    bar.update(megabytes);
  };
  const listeners: Pick<LogOptions, 'onProgress' | 'onFailedLine'> = {
    onProgress: canRedraw(process.stderr) ? showProgress : undefined,
    onFailedLine: (line) => void failedLines.push(line),
  };
  return job({ ...options, ...listeners }).finally(() => bar?.stop());
}

/** Adds each file's first failed line. Call it after the output, so that a terminal does not scroll them away. */
export function showProblems(problems: readonly string[]): void {
  for (const problem of problems) {
    const failed = failedLines.find(({ file }) => problem.startsWith(`${file}: `));
    complain(failed ? `${problem}\nLine ${failed.line}: ${failed.text}` : problem);
  }
}

function startBar(megabytesRead: number, bytesTotal: number | null): CliProgress.SingleBar {
  // Loaded in place, not by import(): a busy scan may not yield to the event loop.
  const { SingleBar } = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
  const bar = new SingleBar({
    format: bytesTotal === null ? 'Read {value} MB' : 'Reading [{bar}] {percentage}%  {value} of {total} MB',
    barsize: 30,
    clearOnComplete: true,
    // Leaves the terminal's own wrapping on, so that Ctrl-C has nothing to restore.
    linewrap: true,
  });
  bar.start(Math.ceil((bytesTotal ?? 0) / MEGABYTE), megabytesRead);
  return bar;
}
