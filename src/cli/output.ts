// Where a result goes and in which formats: the --format and --output options.
import { extname } from 'node:path';
import { UserError } from '../base/errors.js';
import { eitherOf } from '../base/words.js';
import { isReport } from '../input/foreign.js';
import type { Format, Formats } from '../report/formats.js';
import type { Invocation } from '../report/invocation.js';
import { PLAIN } from '../report/text/page.js';
import { UsageError, type Arguments } from './arguments.js';
import { Destination, inputsOf } from './destination.js';
import { showProblems } from './progress.js';
import { RequestsFile } from './requests.js';
import { lookOfStdout } from './terminal.js';

export function outputOptions<Result>(formats: Formats<Result>): Record<string, string> {
  return {
    format: `${eitherOf(Object.keys(formats))}. By default text, or what the extension of --output says`,
    output: 'Write the result to this file, or to standard output for -. Repeat it for several formats',
  };
}

interface Target<Result> {
  destination: Destination;
  format: Format<Result>;
}

interface WriteOptions {
  filesOnly?: boolean;
  /** What --requests lists. */
  audited?: Parameters<RequestsFile['write']>[0];
  invocation?: Invocation;
  /** For standard error, even if an output fails. */
  problems?: readonly string[];
}

export class Output<Result> {
  private readonly targets: Target<Result>[];
  private readonly requests: RequestsFile | undefined;

  /** Fails now, before a long run, if any of the outputs could not be written. */
  constructor(args: Arguments, formats: Formats<Result>, inputs = inputsOf(args)) {
    const requests = args.text('requests');
    this.requests = requests === undefined ? undefined : new RequestsFile(requests, inputs);
    const given = args.list('output');
    const asked = args.choice('format', Object.keys(formats));
    this.targets = (given.length > 0 ? given : ['-']).map((name) => {
      const destination = new Destination(name, inputs, isReport);
      // Among several, --format is for those whose names say nothing.
      const chosen = given.length > 1 ? (formatNamedBy(formats, destination) ?? asked) : asked;
      return { destination, format: formats[chosen ?? formatByExtension(formats, destination)] };
    });
    if (asked !== undefined && !this.targets.some(({ format }) => format === formats[asked])) {
      throw new UsageError(`--format ${asked} applies to none of the outputs. Add --output - to print it.`);
    }
    refuseTwins([...this.targets, this.requests].flatMap((output) => output?.destination ?? []));
  }

  get showsDetail(): boolean {
    return this.targets.some(({ format }) => format.showsDetail);
  }

  get listsRequests(): boolean {
    return this.requests !== undefined;
  }

  isOnly(format: Format<Result>): boolean {
    return this.targets.every((target) => target.format === format);
  }

  /** One that fails does not lose the others. */
  async write(result: Result, { filesOnly, audited, invocation, problems = [] }: WriteOptions = {}): Promise<void> {
    const failures: Error[] = [];
    const attempt = async (writing?: Promise<void>) => writing?.catch((error: Error) => failures.push(error));
    const write = async ({ destination, format }: Target<Result>): Promise<void> => {
      const content = await format.render(result, { ...(destination.file ? PLAIN : lookOfStdout()), invocation });
      await destination.write(content, destination.exists ? undefined : format.mode);
    };
    for (const target of this.targets) if (target.destination.file) await attempt(write(target));
    if (audited) await attempt(this.requests?.write(audited));
    // Standard output comes last, since its reader may take its time.
    for (const target of this.targets) if (!target.destination.file && !filesOnly) await attempt(write(target));
    showProblems(problems);
    if (failures.length === 0) return;
    const ours = failures.find((error) => !(error instanceof UserError));
    throw ours ?? new UserError(failures.map(({ message }) => message).join('\n'));
  }
}

function refuseTwins(destinations: readonly Destination[]): void {
  const labels = new Map<string, string>();
  for (const { identity, label } of destinations) {
    const twin = labels.get(identity);
    if (twin) throw new UsageError(`${twin} and ${label} are the same file. Give each output its own.`);
    labels.set(identity, label);
  }
}

function formatNamedBy<Result>(formats: Formats<Result>, { file = '' }: Destination): string | undefined {
  return Object.keys(formats).find((name) => formats[name].extension === extname(file).toLowerCase());
}

function formatByExtension<Result>(formats: Formats<Result>, destination: Destination): string {
  const extension = extname(destination.file ?? '').toLowerCase();
  const name = extension === '' ? 'text' : formatNamedBy(formats, destination);
  if (name) return name;
  const known = eitherOf(Object.values(formats).map((format) => format.extension));
  throw new UsageError(
    `${destination.label}: no format has the extension ${extension}. Use ${known}, or add --format.`,
  );
}
