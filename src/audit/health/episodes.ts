// Finds the stretches of days on which a trouble was far more common than on the others.
import { sumBy } from '../../base/collections.js';

/** Trouble is news at this many times its usual share. */
export const JUMP_FACTOR = 3;
/** The log-likelihood ratio that a stretch needs. Chance alone hardly ever reaches it. */
const LEAST_EVIDENCE = 10;
const MOST_SEARCHES = 5;

export interface DayShare {
  requests: number;
  troubled: number;
}

/** Indexes of days. Both ends belong to it. */
export interface Episode {
  first: number;
  last: number;
}

export function totalOf(days: readonly DayShare[]): DayShare {
  return { requests: sumBy(days, (day) => day.requests), troubled: sumBy(days, (day) => day.troubled) };
}

/** `usual` is the total of the other days. */
export function findEpisodes(days: readonly DayShare[]): { episodes: Episode[]; usual: DayShare } {
  const isTaken = days.map(() => false);
  const rest = (): DayShare => totalOf(days.filter((_, index) => !isTaken[index]));
  for (let round = 0; round < MOST_SEARCHES; round++) {
    const found = strongestStretch(days, isTaken, rest());
    if (!found) break;
    isTaken.fill(true, found.first, found.last + 1);
  }
  const usual = rest();
  // Trouble that begins late on a day, or ends early, leaves too little there for the day to count by itself.
  const isEdge = (index: number): boolean => (isTaken[index - 1] || isTaken[index + 1]) && isJump(days[index], usual);
  const isInside = [...days.map((_, index) => isTaken[index] || isEdge(index)), false];
  const episodes = days.flatMap((_, first) =>
    isInside[first] && !isInside[first - 1] ? { first, last: isInside.indexOf(false, first) - 1 } : [],
  );
  return { episodes, usual };
}

/** The stretch of free days for which a share of its own explains the counts best. `all` is the total of the free days. */
function strongestStretch(days: readonly DayShare[], isTaken: readonly boolean[], all: DayShare): Episode | null {
  let best: Episode | null = null;
  let toBeat = logLikelihood(all) + LEAST_EVIDENCE;
  for (let first = 0; first < days.length; first++) {
    if (days[first].troubled === 0) continue;
    const [inside, outside] = [{ requests: 0, troubled: 0 }, { ...all }];
    for (let last = first; last < days.length && !isTaken[last]; last++) {
      const { requests, troubled } = days[last];
      inside.requests += requests;
      inside.troubled += troubled;
      outside.requests -= requests;
      outside.troubled -= troubled;
      if (troubled === 0 || !isJump(inside, outside)) continue;
      const fit = logLikelihood(inside) + logLikelihood(outside);
      if (fit > toBeat) [best, toBeat] = [{ first, last }, fit];
    }
  }
  return best;
}

function isJump(own: DayShare, usual: DayShare): boolean {
  return own.troubled * usual.requests > JUMP_FACTOR * usual.troubled * own.requests;
}

/** Of a binomial distribution with the share that was seen. */
function logLikelihood({ requests, troubled }: DayShare): number {
  const term = (count: number): number => (count > 0 ? count * Math.log(count / requests) : 0);
  return term(troubled) + term(requests - troubled);
}
