// The offending requests as CSV or JSON lines, a batch at a time.
import type { OffendingRequest } from '../answers/requests/offending.js';
import type { RobotsSource } from '../audit/result.js';
import { inBatches } from '../base/collections.js';
import { csvLines, type Cell } from './csv.js';
import { renderJsonLine } from './json.js';

export type RequestsFormat = 'csv' | 'jsonl';
type Robots = readonly RobotsSource[];

const BATCH_SIZE = 200;

const COLUMNS: Record<string, (request: OffendingRequest, robots: Robots) => Cell> = {
  time: (request) => request.time,
  site: ({ offender }) => offender.site,
  crawler: ({ offender }) => offender.name,
  identity: ({ offender }) => offender.identity,
  address: (request) => request.address,
  method: (request) => request.method,
  path: (request) => request.path,
  status: (request) => request.status,
  bytes: (request) => request.bytes,
  userAgent: (request) => request.userAgent,
  offences: ({ charges }) => charges.map(({ offence }) => offence),
  unexcused: ({ charges }) => charges.filter(({ excuses }) => excuses.length === 0).map(({ offence }) => offence),
  excuses: ({ charges }) => [...new Set(charges.flatMap(({ excuses }) => excuses))],
  rule: ({ charges }) => charges.map(({ rule }) => rule.text),
  ruleLine: ({ charges }) => charges.map(({ rule }) => rule.line),
  robots: ({ charges }, robots) => robots[charges[0].rule.version].source,
  file: (request) => request.file,
  line: (request) => request.line,
};

export function* renderRequests(
  requests: Iterable<OffendingRequest>,
  robots: Robots,
  format: RequestsFormat,
): Generator<string> {
  const render = format === 'csv' ? asCsv : asJsonLines;
  if (format === 'csv') yield csvLines([Object.keys(COLUMNS)]);
  for (const batch of inBatches(requests, BATCH_SIZE)) yield render(batch, robots);
}

function asCsv(batch: readonly OffendingRequest[], robots: Robots): string {
  const columns = Object.values(COLUMNS);
  return csvLines(batch.map((request) => columns.map((cellOf) => cellOf(request, robots))));
}

function asJsonLines(batch: readonly OffendingRequest[], robots: Robots): string {
  const lines = batch.map(({ time, offender: { site, name, identity }, charges, file, line, ...logged }) => {
    const offences = charges.map(({ offence, rule, excuses }) => {
      return { offence, rule: rule.text, ruleLine: rule.line, robots: robots[rule.version].source, excuses };
    });
    return renderJsonLine({ time, site, crawler: name, identity, ...logged, offences, file, line });
  });
  return lines.join('');
}
