// Decides from dated lists and DNS answers whether one address was a crawler's own, for each time that they cover.
import { ascending } from '../base/collections.js';
import { DAY } from '../base/time.js';
import type { Dated, Proof } from './types.js';

/** Evidence speaks for requests within this many seconds of its date. */
export const FRESH = 30 * DAY;
/** Operators add ranges, so absence from a list counts only for requests up to this many seconds after its date. */
export const COMPLETE_FOR = 2 * DAY;
export const DNS = 'DNS';

/** What one copy of a list, or one DNS answer, says. */
export interface Observation extends Dated {
  /** A list's file name, or DNS. */
  source: string;
  supports: boolean;
  basis: string;
}

type Conclusion = Pick<Proof, 'identity' | 'basis'>;

/** `files` are the crawler's lists. An address must be absent from every one of them to be an impostor's. */
export function proofsOverTime(observations: readonly Observation[], files: readonly string[]): Proof[] {
  const changes = observations.flatMap(({ date, addedAfter }) => [
    date - FRESH,
    date,
    date + COMPLETE_FOR + 1,
    date + FRESH + 1,
    addedAfter + 1,
  ]);
  const times = ascending([0, ...changes]);
  const proofs: Proof[] = [];
  for (let i = 0; i + 1 < times.length; i++) {
    const conclusion = concludeAt(times[i], observations, files);
    const previous = proofs.at(-1);
    if (conclusion && previous?.until === times[i] && previous.basis === conclusion.basis)
      previous.until = times[i + 1];
    else if (conclusion) proofs.push({ ...conclusion, from: times[i], until: times[i + 1] });
  }
  return proofs;
}

/**
 * Uses the evidence that was stored when a request of this time was first judged. Evidence that came later is added
 * only if that decides nothing, so that a verdict does not change from run to run.
 */
function concludeAt(time: number, observations: readonly Observation[], files: readonly string[]): Conclusion | null {
  // A name under the operator's own domain also vouches for an old log.
  const fresh = observations.filter(
    ({ date, source, supports }) => time <= date + FRESH && (time >= date - FRESH || (source === DNS && supports)),
  );
  for (const round of ascending(fresh.map(({ addedAfter }) => Math.max(addedAfter, time - 1)))) {
    const held = fresh.filter(({ addedAfter }) => addedAfter <= round);
    const from = (source: string): Observation[] => around(time, source, held);
    const [lists, answers] = [files.map(from), from(DNS)];
    const support = [...lists.flat(), ...answers].find(({ supports }) => supports);
    if (support) return { identity: 'verified', basis: support.basis };
    const absences = lists.flatMap((copies) => copies.find(({ date }) => time <= date + COMPLETE_FOR) ?? []);
    if (lists.length > 0 && absences.length === lists.length)
      return { identity: 'impostor', basis: absences.map(({ basis }) => basis).join(', ') };
    if (answers.length > 0) return { identity: 'impostor', basis: answers[0].basis };
  }
  return null;
}

/** The nearest observation of one source on each side of a time. Either may verify: a list may have changed at any time between. */
function around(time: number, wanted: string, held: readonly Observation[]): Observation[] {
  const observations = held.filter(({ source }) => source === wanted).sort((a, b) => a.date - b.date);
  const neighbours = [observations.find(({ date }) => date > time), observations.findLast(({ date }) => date <= time)];
  return neighbours.filter((observation) => observation !== undefined);
}
