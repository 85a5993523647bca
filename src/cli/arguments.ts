import { UserError } from '../base/errors.js';
import { parseAgo, parseMoment } from '../base/moments.js';
import { eitherOf } from '../base/words.js';

/** A mistake on the command line, which earns a pointer to the help. */
export class UsageError extends UserError {}

/** A command's raw arguments. Each method returns a checked value, or throws a UsageError that names the fix. */
export class Arguments {
  constructor(
    readonly operands: readonly string[],
    private readonly options: Readonly<Record<string, unknown>>,
    /** How messages name the options that were not typed. */
    private readonly labels: Readonly<Record<string, string>> = {},
  ) {}

  /** The distinct values of an option that may be repeated. */
  list(name: string): string[] {
    const values = new Set([this.options[name] ?? []].flat().map(String));
    if (values.has('')) throw new UsageError(`--${name} needs a value, and it was empty.`);
    return [...values];
  }

  text(name: string): string | undefined {
    const values = this.list(name);
    if (values.length > 1) throw new UsageError(`--${name} was given ${values.length} different values. Give it once.`);
    return values.at(0);
  }

  /** False if the option, or "logs", came from a configuration file. */
  isTyped(name: string): boolean {
    return !(name in this.labels);
  }

  flag(name: string): boolean {
    return this.options[name] === true;
  }

  /** `meaning` completes "Give ...". */
  required(name: string, meaning: string): string {
    return this.text(name) ?? missing(name, meaning);
  }

  requiredList(name: string, meaning: string): string[] {
    return this.list(name).length > 0 ? this.list(name) : missing(name, meaning);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    return this.parse(name, eitherOf(choices), (value) => choices.find((choice) => choice === value.toLowerCase()));
  }

  /** A whole number from `least` to `most`. */
  integer(name: string, least: number, most: number): number | undefined {
    const fits = (value: string) => /^\d+$/.test(value) && Number(value) >= least && Number(value) <= most;
    return this.parse(name, `a whole number from ${least} to ${most}`, (value) => (fits(value) ? Number(value) : null));
  }

  /** With `end`, a date alone takes in that whole day. */
  moment(name: string, edge: 'start' | 'end'): Date | undefined {
    const wanted = 'a date or time such as 2026-03-02 or 2026-03-02T10:00:00Z, or an age such as 7d';
    return this.parse(name, wanted, (value) => parseMoment(value, edge) ?? parseAgo(value));
  }

  seconds(name: string): number | undefined {
    const read = (value: string) => (/^(\d{1,9}(\.\d+)?|\.\d+)s?$/.test(value) ? parseFloat(value) : null);
    return this.parse(name, 'a number of seconds, such as 2 or 2.5', read);
  }

  /** Undefined if the option is not given. A value for which `read` gives nothing is refused as not what is `wanted`. */
  parse<Value>(name: string, wanted: string, read: (value: string) => Value | null | undefined): Value | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    const parsed = read(value) ?? undefined;
    if (parsed !== undefined) return parsed;
    throw new UsageError(`${this.labels[name] ?? `--${name}`} must be ${wanted}, not "${value}".`);
  }
}

function missing(name: string, meaning: string): never {
  throw new UsageError(`--${name} is missing. Give ${meaning}.`);
}
