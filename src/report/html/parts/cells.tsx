// The cells that several tables share.
import prettyBytes from 'pretty-bytes';
import { refusalOf } from '../../../audit/refusal.js';
import type { CrawlerRow } from '../../../audit/result.js';
import { maxOf } from '../../../base/collections.js';
import { brief, number } from '../../../base/words.js';
import { natureOf } from '../../disguised.js';
import { loadColumns, nameOfLine, remarkOn, type LoadLine } from '../../load.js';
import { describeStop } from '../../trends.js';
import { TITLES } from '../../words.js';
import type { Tone } from '../chart-data.js';
import type { View } from '../view.js';
import { Meter } from './charts.js';
import { minor, numeric, type HtmlCell } from './table.js';
import { Badge, count, CrawlerName } from './text.js';

/** Of the ranking of the load, a phone shows only these figures. */
const MAIN_COLUMNS = ['Requests', 'Share'];

export const bytesCell = (bytes: number): HtmlCell => numeric('Data sent', bytes, prettyBytes(bytes));

/** Empty without a `value`. */
export function gaugeCell(title: string, value: number | null, most: number, tone: Tone): HtmlCell {
  return { title, class: 'gauge minor', content: value !== null && <Meter value={value} most={most} tone={tone} /> };
}

export function nameCell(row: CrawlerRow, view: View): HtmlCell {
  const content = <CrawlerName row={row} view={view} remark={describeStop(row)} />;
  return { title: 'Crawler', value: brief(row.name), content };
}

/** What is excused stands apart, below what is charged. */
export function offenceCells(row: CrawlerRow, { offences }: View): HtmlCell[] {
  return offences.map((offence) => {
    const charged = row.unexcused[offence];
    const excused = row[offence] - charged;
    const counts = (
      <>
        {charged > 0 && <b class="bad">{number(charged)}</b>}{' '}
        {excused > 0 && <small>{`${charged > 0 ? '+' : ''}${number(excused)} excused`}</small>}
      </>
    );
    return numeric(TITLES[offence], charged, row[offence] > 0 ? counts : count(0));
  });
}

/** For the ranking of who loads the site. */
export function loadCells(view: View): (line: LoadLine) => HtmlCell[] {
  const most = maxOf(view.ranking.entries, ({ requests }) => requests);
  const columns = loadColumns(view.ranking);
  return (line) => [
    { title: 'Who', value: brief(nameOfLine(line, view.labels)), content: <Who line={line} view={view} /> },
    gaugeCell('Load', line.kind === 'others' ? null : line.requests, most, 'blue'),
    ...columns.map(({ title, value, text }) => {
      const cell = numeric(title, value(line), text(line) ?? count(0));
      return MAIN_COLUMNS.includes(title) ? cell : minor(cell);
    }),
  ];
}

function Who({ line, view }: { line: LoadLine; view: View }) {
  if ('row' in line) return <CrawlerName row={line.row} view={view} remark={remarkOn(line)} />;
  if (line.kind !== 'disguised') return <b class="name">{nameOfLine(line, view.labels)}</b>;
  const { finding } = line;
  return (
    <span class="name">
      <b>
        <a href="#disguised">{brief(view.labels.name(finding))}</a>
      </b>{' '}
      <Badge kind={refusalOf(finding) ? 'unjudged' : 'excused'}>disguised</Badge> <small>{natureOf(finding)}</small>
    </span>
  );
}
