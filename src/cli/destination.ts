// One place to which a result goes: a file, which is replaced in one step, or standard output.
import { accessSync, constants, fstatSync, realpathSync, statSync, writeFileSync, type BigIntStats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describeCause, UserError } from '../base/errors.js';
import { identityOf, walk } from '../input/folders.js';
import { SIGNATURE_SIZE } from '../input/foreign.js';
import { readStart } from '../input/stored.js';
import { UsageError } from './arguments.js';

const NAMES_OF_STDOUT = ['-', '/dev/stdout'];
const STDIN = 0;
const STDOUT = 1;

/** The files and folders that a run reads. */
export type Inputs = readonly (string | undefined)[];

/** Tells a kind of file by its first bytes. */
type Signature = (head: Buffer) => boolean;

export class Destination {
  /** Undefined for standard output. */
  readonly file: string | undefined;
  /** As it was asked for: "--output report.csv". */
  readonly label: string;

  /** Fails now, before a long run, if it could not be written. `isOwn` tells an earlier result of the same kind. */
  constructor(given: string, inputs: Inputs, isOwn: Signature, option = 'output') {
    this.file = NAMES_OF_STDOUT.includes(given) ? undefined : given;
    this.label = `--${option} ${given}`;
    this.protect(inputs, isOwn);
    if (this.file) checkWritable(this.file);
  }

  get exists(): boolean {
    return this.file === undefined || inspect(this.file) !== undefined;
  }

  /** The same for two names of one file. */
  get identity(): string {
    if (this.file !== undefined && !this.exists) return realPathOf(this.file);
    const stats = this.file === undefined ? fstatSync(STDOUT, { bigint: true }) : inspect(this.file);
    return stats?.isFile() ? identityOf(stats) : (this.file ?? '-');
  }

  /** Refuses to replace any of these files, or anything but an earlier result in these folders, under whatever name or link. */
  private protect(inputs: Inputs, isOwn: Signature): void {
    const target = this.file === undefined ? undefined : inspect(this.file);
    if (!target?.isFile()) return;
    const isTarget = (stats?: BigIntStats): boolean => stats?.dev === target.dev && stats.ino === target.ino;
    for (const path of inputs) {
      const stats = path === undefined ? undefined : inspect(path);
      if (path === undefined || !stats) continue;
      const found = [...walk({ path, stats })].find((entry) => 'stats' in entry && isTarget(entry.stats));
      if (found && !(stats.isDirectory() && startsAs(found.path, isOwn))) {
        throw new UsageError(`${this.label} would overwrite an input of this run. Choose another file.`);
      }
    }
  }

  async write(content: string | Buffer, mode?: number): Promise<void> {
    await this.attempt(this.file ? writeFile(this.file, content, mode) : writeStdout(content));
  }

  /** For content that is too large to hold. */
  async stream(chunks: Iterable<string>): Promise<void> {
    await this.attempt(this.file ? streamFile(this.file, chunks) : streamStdout(chunks));
  }

  private async attempt(writing: Promise<void>): Promise<void> {
    try {
      await writing;
    } catch (error) {
      // The reader has seen enough, as `head` does.
      if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
      throw error instanceof UserError ? error : cannotWrite(this.file ?? 'standard output', error);
    }
  }
}

/** Undefined if it cannot be reached; whoever opens it says why. */
function inspect(path: string): BigIntStats | undefined {
  try {
    return path === '-' ? fstatSync(STDIN, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Through any links, also for a file that does not exist yet. */
function realPathOf(file: string): string {
  return inspect(file) ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file));
}

function startsAs(file: string, matches: Signature): boolean {
  try {
    return matches(readStart(file, SIGNATURE_SIZE));
  } catch {
    return false;
  }
}

function checkWritable(file: string): void {
  const existing = inspect(file);
  if (existing?.isDirectory() || file.endsWith('/')) throw cannotWrite(file, 'it is a folder, and a file is needed.');
  try {
    if (existing) accessSync(file, constants.W_OK);
    // A file is replaced by a new one in its folder.
    if (existing?.isFile() !== false) accessSync(dirname(realPathOf(file)), constants.W_OK);
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

async function writeFile(file: string, content: string | Buffer, mode?: number): Promise<void> {
  // A rename would put a plain file in the place of a device or a named pipe.
  if (inspect(file)?.isFile() === false) return writeFileSync(file, content);
  const { default: writeAtomically } = await import('write-file-atomic');
  await writeAtomically(file, content, { mode });
}

async function streamFile(file: string, chunks: Iterable<string>): Promise<void> {
  if (inspect(file)?.isFile() === false) return (await import('node:fs/promises')).writeFile(file, chunks);
  await (await import('./stream-file.js')).streamAtomically(realPathOf(file), chunks);
}

function writeStdout(content: string | Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once('error', reject).write(content, (error) => (error ? reject(error) : resolve()));
  });
}

async function streamStdout(chunks: Iterable<string>): Promise<void> {
  const { pipeline } = await import('node:stream/promises');
  await pipeline(chunks, process.stdout, { end: false });
}

function cannotWrite(target: string, cause: unknown): UserError {
  return new UserError(`Cannot write to ${target}: ${describeCause(cause)}`);
}
