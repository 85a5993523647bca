// Marks the lines that repeat others, among any logs. Of two lines for one request, the one that an earlier run
// counted stays, and else the one in the log that has precedence. That is one order over all lines, so one always stays.
import { compareText } from '../../base/collections.js';
import { timesOf } from '../../tally/input.js';
import { markDoubles } from './doubled.js';
import { commonTo, forgetUnpacked, Mark, widened, type LogKeys } from './log-keys.js';
import { CLOCK_SLACK, pairRequests, standsIn, type Side } from './same-traffic.js';
import { findSharedStart } from './shared-start.js';

/** New lines of one log that another has too. Logs are given by their index. */
export interface Repeats {
  log: number;
  original: number;
  lines: number;
  /** Set if they are the same lines in the same order: the first of them in each log, and their number, old ones included. */
  run?: { start: number; originalStart: number; lines: number };
}

/** Settled lines this near to new ones are paired again, so that none of them stands for a second request. */
const NEARBY_SECONDS = 60;

/** The first log has precedence. */
type Pair = [number, number];

/** `mayShare` spares logs from being compared. */
export function findRepeats(
  logs: readonly LogKeys[],
  mayShare: (a: number, b: number) => boolean = () => true,
): Repeats[] {
  const found: Repeats[] = [];
  const period = widened(timesOf(logs.flatMap(({ source }) => source.fresh)), NEARBY_SECONDS);

  /** Marks the loser of each two lines that `pairLines` gives, and notes how many each log lost. */
  function settle(pair: Pair, starts: Pair | null, pairLines: (onPair: (a: number, b: number) => void) => void): void {
    const both = pair.map((index) => logs[index]);
    const marks = both.map((_, side) => (starts && both[1 - side].settledLines > 0 ? Mark.AlreadyRead : Mark.Repeated));
    const lost = [0, 0];
    let pairs = 0;
    pairLines((a, b) => {
      const side = standingOf(both[0], a) >= standingOf(both[1], b) ? 1 : 0;
      const line = side === 1 ? b : a;
      both[side].mark(line, marks[side]);
      if (line >= both[side].settledLines) lost[side]++;
      pairs++;
    });
    for (const side of [0, 1].filter((each) => lost[each] > 0)) {
      const run = starts ? { start: starts[side], originalStart: starts[1 - side], lines: pairs } : undefined;
      found.push({ log: pair[side], original: pair[1 - side], lines: lost[side], run });
    }
  }

  const compared = pairsOf(logs)
    .filter((pair) => mayShare(...pair))
    .map((pair) => ({ pair, ...longerRunOf(logs[pair[0]], logs[pair[1]]) }));
  for (const { pair, starts, lines } of compared) {
    settle(pair, starts, (onPair) => {
      for (let line = 0; line < lines; line++) onPair(starts[0] + line, starts[1] + line);
    });
  }

  for (const [index, log] of logs.entries()) {
    if (mayShare(index, index)) markDoubles(log, commonTo(log, period));
  }

  for (const { pair, starts, lines } of compared) {
    const [a, b] = pair.map((index, side): Side => ({
      log: logs[index],
      isOwn: (line) => line < starts[side] || line >= starts[side] + lines,
    }));
    if (lines === Math.min(a.log.lines, b.log.lines) || (!standsIn(b, a) && !standsIn(a, b))) continue;
    const during = commonTo(period, widened(commonTo(a.log, b.log), CLOCK_SLACK));
    settle(pair, null, (onPair) => pairRequests(a, b, during, onPair));
  }
  forgetUnpacked();
  return found;
}

function standingOf(log: LogKeys, line: number): number {
  return line < log.settledLines ? 2 : log.isUnfinished(line) ? 0 : 1;
}

function longerRunOf(a: LogKeys, b: LogKeys): { starts: Pair; lines: number } {
  const inA = findSharedStart(b, a);
  const inB = inA?.at === 0 && inA.reachesEnd ? undefined : findSharedStart(a, b);
  a.rest();
  b.rest();
  if (inB && inB.lines > (inA?.lines ?? 0)) return { starts: [0, inB.at], lines: inB.lines };
  return { starts: [inA?.at ?? 0, 0], lines: inA?.lines ?? 0 };
}

/** The logs that cover a common time, in an order that does not depend on the order in which they were given. */
function pairsOf(logs: readonly LogKeys[]): Pair[] {
  const ranksOf = ({ source, lines }: LogKeys): number[] => [
    ...(source.precedence ?? []),
    lines,
    Number(!source.unfinished),
  ];
  const ranks = logs.map(ranksOf);
  const order = [...logs.keys()]
    .filter((index) => logs[index].from <= logs[index].until)
    .sort(
      (a, b) =>
        ranks[a].map((rank, at) => ranks[b][at] - rank).find(Boolean) ??
        compareText(logs[a].source.name, logs[b].source.name),
    );
  const byTime = [...order.keys()].sort((a, b) => logs[order[a]].from - logs[order[b]].from);
  const pairs: Pair[] = [];
  for (const [at, place] of byTime.entries()) {
    const { until } = logs[order[place]];
    for (let next = at + 1; next < byTime.length && logs[order[byTime[next]]].from <= until + CLOCK_SLACK; next++)
      pairs.push([Math.min(place, byTime[next]), Math.max(place, byTime[next])]);
  }
  return pairs.sort((a, b) => a[1] - b[1] || a[0] - b[0]).map(([a, b]) => [order[a], order[b]]);
}
