// The table of URLs as CSV or JSON, a batch of rows at a time.
import type { UrlReport, UrlRow } from '../answers/urls/result.js';
import { inBatches } from '../base/collections.js';
import { countClass } from '../base/statuses.js';
import { csvLines, type Cell } from './csv.js';
import { renderJson, renderJsonLine } from './json.js';

type Report = UrlReport<Iterable<UrlRow>>;
type Columns = Record<string, (row: UrlRow) => Cell>;

const BATCH_SIZE = 400;
const STATUS_CLASSES = [2, 3, 4, 5];

export function* renderUrlsCsv({ rows, by, sitemap, comparison, complete }: Report): Generator<string> {
  const key = by === 'folder' ? 'url' : by;
  const columns: Columns = {
    [key]: (row) => row[key],
    crawler: (row) => row.crawler,
    site: (row) => row.site,
    identity: (row) => row.identity,
    requests: (row) => row.requests,
    ...(by !== 'url' && { urls: (row) => row.urls }),
    ...Object.fromEntries(STATUS_CLASSES.map((first) => [`status${first}xx`, (row: UrlRow) => countClass(row, first)])),
    statuses: ({ statuses }) => Object.entries(statuses).map(([status, requests]) => `${status} x${requests}`),
    lastStatus: (row) => row.lastStatus,
    bytes: (row) => row.bytes,
    meanMillis: (row) => row.meanMillis,
    firstSeen: (row) => row.firstSeen,
    lastSeen: (row) => row.lastSeen,
    smartphone: (row) => row.smartphone,
    desktop: (row) => row.desktop,
    disallowed: (row) => row.disallowed,
    ...(by === 'url' && { allowed: (row) => row.allowed }),
    ...(by === 'url' && sitemap && { listed: (row) => row.listed, variant: (row) => row.variant }),
    ...(comparison && {
      previousRequests: ({ previous }) => previous?.requests,
      previousErrors: ({ previous }) => previous && countClass(previous, 4) + countClass(previous, 5),
      previousBytes: ({ previous }) => previous?.bytes,
      previousMeanMillis: ({ previous }) => previous?.meanMillis,
    }),
    complete: () => complete,
  };
  const cells = Object.values(columns);
  yield csvLines([Object.keys(columns)]);
  for (const batch of inBatches(rows, BATCH_SIZE))
    yield csvLines(batch.map((row) => cells.map((cellOf) => cellOf(row))));
}

/** Each row has a line of its own. */
export function* renderUrlsJson({ rows, ...head }: Report): Generator<string> {
  yield renderJson(head).replace(/\n\}\n$/, ',\n  "rows": [');
  let separator = '\n';
  for (const batch of inBatches(rows, BATCH_SIZE)) {
    yield separator + batch.map((row) => renderJsonLine(row).trimEnd()).join(',\n');
    separator = ',\n';
  }
  yield '\n  ]\n}\n';
}
