// The ways to group requests into rows. Each gives a request its keys, which are numbers, and names them.
import { DAY, isoDate } from '../../base/time.js';
import { compareBytes } from '../../tally/busiest.js';
import type { Texts } from '../../tally/texts.js';
import type { UrlTable } from '../../tally/url-table.js';
import type { Query } from './query.js';
import type { UrlRow } from './result.js';

export interface Keys {
  /** A request counts for each parameter that it has, so there may be several, or none. */
  of(url: number, status: number, time: number): number | readonly number[];
  name(key: number): Pick<UrlRow, 'url' | 'parameter' | 'status' | 'day'>;
  compare: (a: number, b: number) => number;
}

export function keysFor({ by, depth }: Query, table: UrlTable): Keys {
  const byText = (texts: Texts) => (a: number, b: number) => compareBytes(texts, a, b);
  const byNumber = (a: number, b: number): number => a - b;
  switch (by) {
    case 'url':
      return { of: (url) => url, name: (url) => ({ url: table.textOf(url) }), compare: byText(table.urls) };
    case 'folder':
      return {
        of: (url) => table.folderOf(url, depth),
        name: (folder) => ({ url: table.folders.at(folder) }),
        compare: byText(table.folders),
      };
    case 'parameter':
      return {
        of: (url) => table.parametersOf(url),
        name: (name) => ({ url: null, parameter: table.parameters.at(name) }),
        compare: byText(table.parameters),
      };
    case 'status':
      return { of: (_, status) => status, name: (status) => ({ url: null, status }), compare: byNumber };
    case 'day':
      return {
        of: (_url, _status, time) => Math.floor(time / DAY),
        name: (day) => ({ url: null, day: isoDate(day * DAY) }),
        compare: byNumber,
      };
  }
}
