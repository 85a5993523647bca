// A table that is whole without scripts, and carries what the browser's script needs to sort and filter it.
import type { ComponentChildren } from 'preact';
import { present, type Maybe } from '../../words.js';
import { count, More } from './text.js';

/** A cell, with the title of its column. */
export interface HtmlCell {
  title: string;
  content: ComponentChildren;
  /** What it is sorted by. */
  value?: number | string;
  /** `numeric` is set to the right, and `minor` is left out on a phone. */
  class?: string;
}

interface Props<Row> {
  /** Its name for a screen reader. */
  label: string;
  /** At least one. */
  rows: readonly Row[];
  cells: (row: Row) => Maybe<HtmlCell>[];
  /** Further rows are only counted. */
  most?: number;
  sortable?: boolean;
  kind?: 'listing';
  /** The filters of its card match a row's `data-` attributes. */
  attributes?: (row: Row) => Record<string, string | undefined>;
}

export function numeric(title: string, value: number, content = count(value)): HtmlCell {
  return { title, value, content, class: 'numeric' };
}

export function minor(cell: HtmlCell): HtmlCell {
  return { ...cell, class: `${cell.class ?? ''} minor`.trim() };
}

export function Table<Row>({ label, rows, cells, most = rows.length, sortable, kind, attributes }: Props<Row>) {
  const shown = rows.slice(0, most).map((row) => present(...cells(row)));
  const headingOf = (cell: HtmlCell) => {
    if (!cell.title) return <td class={cell.class} />;
    return (
      <th scope="col" class={cell.class} data-sortable={sortable && 'value' in cell ? '' : undefined}>
        {cell.title}
      </th>
    );
  };
  const cellOf = (cell: HtmlCell) => (
    <td class={cell.class} data-value={sortable ? cell.value : undefined}>
      {cell.content}
    </td>
  );
  const body = shown.map((row, index) => <tr {...attributes?.(rows[index])}>{row.map(cellOf)}</tr>);
  return (
    <>
      <div class="scroll">
        <table class={kind} aria-label={label}>
          <thead>
            <tr>{shown[0].map(headingOf)}</tr>
          </thead>
          <tbody>{body}</tbody>
        </table>
      </div>
      <More count={rows.length - most} noun="row" />
    </>
  );
}
