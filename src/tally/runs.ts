// A run is a stretch of requests, in no order, that one crawler made to one site and that were all judged alike.
import { append, compareText, sumBy } from '../base/collections.js';
import { largest, least, requestsOf, type Requests, type TextColumn } from './columns.js';
import type { Ruling } from './ruling.js';
import type { TextList } from './texts.js';

/** Requests `start` up to `end` of `requests`. */
export interface Run {
  ruling: Ruling;
  /** The RequestFlag bits that tell the method and the kind of target. Null for requests that were stored without. */
  traits: number | null;
  requests: Requests;
  start: number;
  end: number;
  /** Its first and last time. */
  from: number;
  until: number;
  origin: Origin;
}

/** Gives meaning to the numbers in the columns. Each thread of a scan is one, and so is each stored day. */
export interface Origin {
  texts: Record<TextColumn, TextList>;
  locate: (line: number) => Position;
  /** Its addresses may have been masked already. */
  isStored?: true;
}

export interface Position {
  file: string;
  line: number;
}

/** A run of these requests, which must be at least one. */
export function runOf(run: Omit<Run, 'from' | 'until'>): Run {
  const { ruling, traits, requests, start, end, origin } = run;
  const [from, until] = [least(requests.time, start, end), largest(requests.time, start, end)];
  return { ruling, traits, requests, start, end, origin, from, until };
}

export function countRequests(runs: readonly Run[]): number {
  return sumBy(runs, ({ start, end }) => end - start);
}

export function textAt({ requests, origin }: Run, column: TextColumn, index: number): string {
  return origin.texts[column].at(requests[column][index]);
}

/** Where the log has request `index` of a run. */
export function positionOf({ requests, origin }: Run, index: number): Position {
  return origin.locate(requests.firstLine + requests.line[index]);
}

export function comparePositions(a: Position, b: Position): number {
  return compareText(a.file, b.file) || a.line - b.line;
}

/** Splits a run by a key of each request. A run whose requests all have one key is not copied. */
export function partitionRun<Key>(run: Run, keyOf: (index: number) => Key): Map<Key, Run> {
  const indexes = new Map<Key, number[]>();
  for (let i = run.start; i < run.end; i++) append(indexes, keyOf(i), i);
  return new Map([...indexes].map(([key, part]) => [key, indexes.size === 1 ? run : pick(run, part)]));
}

/** Sorts runs into spans of so many seconds, each under its first second. Only a run in several spans is copied. */
export function splitByTime(runs: readonly Run[], seconds: number): Map<number, Run[]> {
  const spanOf = (time: number): number => time - (time % seconds);
  const spans = new Map<number, Run[]>();
  for (const run of runs) {
    if (spanOf(run.from) === spanOf(run.until)) append(spans, spanOf(run.from), run);
    else for (const [span, part] of partitionRun(run, (i) => spanOf(run.requests.time[i]))) append(spans, span, part);
  }
  return spans;
}

/** The requests that pass a test. */
export function filterRuns(runs: readonly Run[], test: (run: Run, index: number) => boolean): Run[] {
  return runs.flatMap((run) => partitionRun(run, (index) => test(run, index)).get(true) ?? []);
}

function pick(run: Run, indexes: readonly number[]): Run {
  const requests = requestsOf(indexes.length, run.requests.firstLine, (name) => {
    if (!run.requests.filled.includes(name)) return null;
    const column = run.requests[name];
    const picked = column.slice(0, indexes.length);
    for (let i = 0; i < indexes.length; i++) picked[i] = column[indexes[i]];
    return picked;
  });
  return runOf({ ...run, requests, start: 0, end: indexes.length });
}
