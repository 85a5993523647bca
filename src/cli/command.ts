// What a command declares, and how its result becomes its exit status.
import type { Arguments } from './arguments.js';

export interface Command {
  name: string;
  /** What follows the name: `LOG... --robots FILE`. */
  synopsis: string;
  /** One line for the list of commands. */
  summary: string;
  /** The opening of its own help. */
  description: string;
  /** The help of each option, by name. One that takes no value has it under `flag`. */
  options: Record<string, string | { flag: string }>;
  /** Command lines, by their purpose. The first also stands in the general help. */
  examples: Record<string, string>;
  exitStatuses: string;
  /** Checks every argument, and only then imports the code that does the work. */
  run(args: Arguments): Promise<ExitStatus>;
}

export const EXIT = {
  /** The job ran. */
  ok: 0,
  /** It ran, and found what the user asked to be stopped for. */
  found: 1,
  /** It could not be done, or only in part. */
  failed: 2,
} as const;

export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** A partial result fails whatever it found. */
export function exitStatus({ complete }: { complete: boolean }, isFound = false): ExitStatus {
  if (!complete) return EXIT.failed;
  return isFound ? EXIT.found : EXIT.ok;
}
