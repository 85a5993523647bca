// Every request that went against robots.txt, with what it is charged with. It is made only on request.
import { getOrAdd } from '../base/collections.js';
import { withRoom } from '../tally/columns.js';
import { positionOf, type Position, type Run } from '../tally/runs.js';
import { OFFENCES, type Offence } from './offences.js';
import type { CrawlerRow, Excuse, RobotsCitation } from './result.js';

export type Offender = Pick<CrawlerRow, 'name' | 'site' | 'identity'>;

export interface Charge {
  offence: Offence;
  rule: RobotsCitation;
  /** Empty if it counts as unexcused. */
  excuses: Excuse[];
}

/** For one row. It returns what is then given each request so charged. A request may have one charge of each offence. */
export type Charging = (charge: Charge) => (run: Run, index: number) => void;

/** Requests that are charged alike share one such object. */
export interface Charges {
  offender: Offender;
  /** In the order of OFFENCES. */
  charges: Charge[];
}

export interface ChargedRequest extends Position {
  charged: Charges;
  run: Run;
  index: number;
}

/** The 32-bit words of an entry. */
const enum Entry {
  Line,
  Source,
  Index,
  Size,
}

/** One entry for each charge against a request of one file. */
interface FileEntries {
  words: Uint32Array;
  count: number;
}

const noEntries = (): FileEntries => ({ words: new Uint32Array(0), count: 0 });

export class OffenceList implements Iterable<ChargedRequest> {
  private readonly files: Map<string, FileEntries>;
  private readonly sources: { run: Run; charged: Charges }[] = [];
  private readonly joined = new Map<Charges, Map<Charges, Charges>>();

  /** `files` gives the order in which the requests are listed. */
  constructor(files: readonly string[]) {
    this.files = new Map(files.map((file) => [file, noEntries()]));
  }

  chargingFor(offender: Offender): Charging {
    const known = new Map<string, ReturnType<Charging>>();
    return (charge) => getOrAdd(known, JSON.stringify(charge), () => this.adderOf({ offender, charges: [charge] }));
  }

  /** In the order of the logs. */
  *[Symbol.iterator](): Iterator<ChargedRequest> {
    for (const [file, entries] of this.files) {
      const { words } = entries;
      const order = orderByLine(entries);
      for (let next = 0; next < order.length;) {
        const entry = order[next++];
        const line = words[entry + Entry.Line];
        const source = this.sources[words[entry + Entry.Source]];
        let { charged } = source;
        while (next < order.length && words[order[next] + Entry.Line] === line)
          charged = this.join(charged, this.sources[words[order[next++] + Entry.Source]].charged);
        yield { charged, run: source.run, index: words[entry + Entry.Index], file, line };
      }
    }
  }

  private adderOf(charged: Charges): ReturnType<Charging> {
    const sourceOf = new Map<Run, number>();
    return (run, index) => {
      const { file, line } = positionOf(run, index);
      const entries = getOrAdd(this.files, file, noEntries);
      const at = entries.count++ * Entry.Size;
      const words = (entries.words = withRoom(entries.words, at + Entry.Size));
      words[at + Entry.Line] = line;
      words[at + Entry.Source] = getOrAdd(sourceOf, run, () => this.sources.push({ run, charged }) - 1);
      words[at + Entry.Index] = index;
    };
  }

  private join(first: Charges, second: Charges): Charges {
    const known = getOrAdd(this.joined, first, () => new Map<Charges, Charges>());
    const placeOf = ({ offence }: Charge): number => OFFENCES.indexOf(offence);
    return getOrAdd(known, second, () => ({
      offender: first.offender,
      charges: [...first.charges, ...second.charges].sort((a, b) => placeOf(a) - placeOf(b)),
    }));
  }
}

/** Where each entry begins. A line and a place are sorted as one 64-bit number, which takes no call for each comparison. */
function orderByLine({ words, count }: FileEntries): Uint32Array {
  const pairs = new Uint32Array(2 * count);
  for (let i = 0; i < count; i++) {
    pairs[2 * i] = i * Entry.Size;
    pairs[2 * i + 1] = words[i * Entry.Size + Entry.Line];
  }
  new BigUint64Array(pairs.buffer).sort();
  for (let i = 0; i < count; i++) pairs[i] = pairs[2 * i];
  return pairs.subarray(0, count);
}
