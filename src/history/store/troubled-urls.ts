// Of the URLs of a day's requests, those that crawl health names are stored with the runs.
import { TROUBLES, troubleOf } from '../../audit/health/health.js';
import { getOrAdd } from '../../base/collections.js';
import { countRequests, textAt, type Origin, type Run } from '../../tally/runs.js';
import { TextTable } from '../../tally/texts.js';

/** For one record. The worst troubles are served first, so that dead links leave room for server errors. */
const MOST_BYTES = 1 << 20;

/** For each request, run after run, its URL's place in `urls`: 0 unless it was troubled and there was room. */
export function numberTroubledUrls(runs: readonly Run[]): { urls: string[]; numbers: Uint32Array } {
  const table = new TextTable();
  table.numberOf('');
  const numbers = new Uint32Array(countRequests(runs));
  const known = new Map<Origin, Map<number, number>>();
  for (const trouble of TROUBLES) {
    let at = 0;
    for (const run of runs) {
      const { status, duration, url } = run.requests;
      const own = getOrAdd(known, run.origin, () => new Map());
      for (let i = run.start; i < run.end; i++, at++) {
        if (troubleOf(status[i], duration[i]) !== trouble) continue;
        numbers[at] = getOrAdd(own, url[i], () => Math.max(0, table.numberOf(textAt(run, 'url', i))));
        table.isClosed = table.size > MOST_BYTES;
      }
    }
  }
  return { urls: Array.from({ length: table.length }, (_, number) => table.at(number)), numbers };
}
