// The columns that several tables of crawlers share.
import prettyBytes from 'pretty-bytes';
import type { CrawlerRow } from '../../../audit/result.js';
import { brief, number } from '../../../base/words.js';
import { describeStop } from '../../trends.js';
import { offencesIn, TITLES } from '../../words.js';
import type { View } from '../view.js';
import { numeric, type HtmlColumn } from './table.js';
import { count, CrawlerName } from './text.js';

export function nameColumn(view: View): HtmlColumn<CrawlerRow> {
  return {
    title: 'Crawler',
    value: (row) => brief(row.name),
    cell: (row) => <CrawlerName row={row} view={view} remark={describeStop(row)} />,
  };
}

/** What is excused stands apart, below what is charged. */
export function offenceColumns(view: View): HtmlColumn<CrawlerRow>[] {
  return offencesIn(view.result.crawlers).map((offence) =>
    numeric(
      TITLES[offence],
      (row) => row.unexcused[offence],
      (row) => {
        const charged = row.unexcused[offence];
        const excused = row[offence] - charged;
        if (row[offence] === 0) return count(0);
        return (
          <>
            {charged > 0 && <b class="bad">{number(charged)}</b>}{' '}
            {excused > 0 && <small>{`${charged > 0 ? '+' : ''}${number(excused)} excused`}</small>}
          </>
        );
      },
    ),
  );
}

export function bytesColumn<Row>(bytesOf: (row: Row) => number): HtmlColumn<Row> {
  return numeric('Data sent', bytesOf, (row) => prettyBytes(bytesOf(row)));
}
