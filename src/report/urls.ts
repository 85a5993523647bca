// The table of URLs as CSV or JSON. There may be millions of rows, so each is one template, and what many share is
// worded once.
import type { UrlCounts, UrlReport, UrlRow } from '../answers/urls/result.js';
import { getOrAdd } from '../base/collections.js';
import { countClass } from '../base/statuses.js';
import { inChunks } from './chunks.js';
import { csvCell } from './csv.js';
import { jsonValue, renderJson } from './json.js';

type Report = UrlReport<Iterable<UrlRow>>;

const STATUS_CLASSES = [2, 3, 4, 5];

export function renderUrlsCsv({ rows, by, sitemap, comparison, complete }: Report): Iterable<string> {
  const key = by === 'folder' ? 'url' : by;
  const hasListed = by === 'url' && sitemap !== null;
  const heading =
    `${key},crawler,site,identity,requests,status2xx,status3xx,status4xx,status5xx,statuses,lastStatus,bytes,` +
    `meanMillis,firstSeen,lastSeen,smartphone,desktop,disallowed,${by === 'url' ? 'allowed' : 'urls'}` +
    (hasListed ? ',listed,variant' : '') +
    (comparison ? ',previousRequests,previousErrors,previousBytes,previousMeanMillis' : '');
  const owner = perOwner(({ crawler, site, identity }) => `,${[crawler, site, identity].map(csvCell).join(',')},`);
  const statuses = perStatuses((counts) => {
    const all = Object.entries(counts.statuses).map(([status, requests]) => `${status} x${requests}`);
    return `,${STATUS_CLASSES.map((first) => countClass(counts, first)).join(',')},${csvCell(all)},`;
  });
  const previous = (counts: UrlCounts): string =>
    `,${counts.requests},${countClass(counts, 4) + countClass(counts, 5)},${counts.bytes},${counts.meanMillis ?? ''}`;
  const end = `,${complete}\n`;
  const line = (row: UrlRow): string =>
    `${csvCell(row[key])}${owner(row)}${row.requests}${statuses(row)}${row.lastStatus ?? ''},${row.bytes},` +
    `${row.meanMillis ?? ''},${row.firstSeen ?? ''},${row.lastSeen ?? ''},${row.smartphone},${row.desktop},` +
    `${row.disallowed},${row.urls ?? row.allowed ?? ''}${hasListed ? `,${row.listed},${row.variant}` : ''}` +
    (row.previous ? previous(row.previous) + end : end);
  return inChunks(`${heading},complete\n`, rows, line);
}

/** Each row has a line of its own. */
export function renderUrlsJson({ rows, ...head }: Report): Iterable<string> {
  const owner = perOwner(
    ({ crawler, site, identity }) => `,${jsonValue({ crawler, site, identity }).slice(1, -1)},"requests":`,
  );
  const statuses = perStatuses((counts) => `,"statuses":${jsonValue(counts.statuses)},"bytes":`);
  const time = (text: string | null): string => (text === null ? 'null' : `"${text}"`);
  const hasMore = head.by !== 'url' || head.sitemap !== null || head.comparison !== undefined;
  const more = ({ parameter, status, day, urls, listed, variant, previous }: UrlRow): string =>
    `,${jsonValue({ parameter, status, day, urls, listed, variant, previous }).slice(1)}`;
  const line = (row: UrlRow, isFirst: boolean): string =>
    `${isFirst ? '\n{"url":' : ',\n{"url":'}${jsonValue(row.url)}${owner(row)}${row.requests}${statuses(row)}${row.bytes},` +
    `"meanMillis":${row.meanMillis},"firstSeen":${time(row.firstSeen)},"lastSeen":${time(row.lastSeen)},` +
    `"lastStatus":${row.lastStatus},"smartphone":${row.smartphone},"desktop":${row.desktop},` +
    `"disallowed":${row.disallowed},"allowed":${row.allowed}${hasMore ? more(row) : '}'}`;
  return inChunks(renderJson(head).replace(/\n\}\n$/, ',\n  "rows": ['), rows, line, '\n  ]\n}\n');
}

function perOwner(render: (row: UrlRow) => string): (row: UrlRow) => string {
  const latest = new Map<string | null, { row: UrlRow; text: string }>();
  return (row) => {
    let known = latest.get(row.crawler);
    if (known?.row.site !== row.site || known.row.identity !== row.identity)
      latest.set(row.crawler, (known = { row, text: render(row) }));
    return known.text;
  };
}

/** Rows with equal statuses share a frozen object. */
function perStatuses(render: (counts: UrlCounts) => string): (counts: UrlCounts) => string {
  const known = new Map<object, string>();
  return (counts) =>
    known.get(counts.statuses) ??
    (Object.isFrozen(counts.statuses) ? getOrAdd(known, counts.statuses, () => render(counts)) : render(counts));
}
