// Rewrites the rows of a CSV or TSV log into JSON lines, with the header's names as keys.
import type { Writable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { Char } from '../../base/ascii.js';
import { UserError } from '../../base/errors.js';
import { fieldForKey } from '../../formats/keys.js';
import { Field } from '../../matcher/protocol.js';
import type { Chunks } from '../../input/chunks.js';
import { countLineFeeds, MOST_HELD } from './rewriter.js';
import type { Table } from '../../formats/containers/table-header.js';

export async function* rewriteTable(text: Chunks, table: Table): Chunks {
  const output = ['\n'.repeat(table.above)];
  let line = table.above + 1;
  let writeRow: ((cells: string[]) => string) | undefined;
  const parser = parse({
    bom: true,
    delimiter: table.delimiter,
    record_delimiter: ['\r\n', '\n'],
    quote: table.hasQuoting ? '"' : null,
    // Some writers put a space after the delimiter, and so before the quote.
    ltrim: table.delimiter !== '\t',
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MOST_HELD,
    on_record(cells: string[]) {
      const height = cells.reduce((sum, cell) => sum + countLineFeeds(cell), 1);
      const values = cells.map((cell) => (table.hasQuoting ? cell : unquote(cell)).trim());
      writeRow ??= rowWriter(values, table);
      output.push(writeRow(values), '\n'.repeat(height));
      line += height;
      return null;
    },
  });

  const input = { lines: 1, isCutOff: false };
  // A title need not be valid CSV, so the parser never sees it.
  async function* fromHeader(): Chunks {
    let hasLineFeed = true;
    for await (const chunk of text) {
      if (chunk.length > 0) hasLineFeed = chunk.at(-1) === Char.LineFeed;
      let start = input.lines > table.above ? 0 : chunk.length;
      for (let at = chunk.indexOf(Char.LineFeed); at >= 0; at = chunk.indexOf(Char.LineFeed, at + 1)) {
        if (input.lines++ === table.above) start = at + 1;
      }
      yield chunk.subarray(start);
    }
    input.isCutOff = !hasLineFeed;
  }
  try {
    for await (const rows of feed(fromHeader(), parser, output)) {
      // A last row without a line feed stays without one, since it may be cut off.
      yield input.isCutOff && line > input.lines ? rows.subarray(0, -1) : rows;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Left without a line feed, it counts as a last line that was cut off.
    if (error.code === 'CSV_QUOTE_NOT_CLOSED' && line === input.lines) {
      yield Buffer.from('"');
      return;
    }
    const fault =
      error.code === 'CSV_MAX_RECORD_SIZE' ? `is over ${MOST_HELD >> 20} MiB long` : 'has a quote that is not closed';
    throw new UserError(
      `the row at line ${line} ${fault}, so only the rows above it were read. Mend or remove that row.`,
    );
  }
}

/**
 * Runs a parser whose callback adds to `output`, and yields that after each chunk. A stream that fails drops
 * what it has buffered; this way, all before the fault is kept.
 */
async function* feed(text: Chunks, parser: Writable, output: string[]): Chunks {
  const take = (): Buffer => Buffer.from(output.splice(0).join(''));
  // The callbacks are given the same error.
  parser.on('error', () => undefined);
  for await (const chunk of text) {
    const fault = await new Promise<Error | null | undefined>((done) => parser.write(chunk, done));
    yield take();
    if (fault) throw fault;
  }
  const fault = await new Promise<Error | null | undefined>((done) => parser.end(done));
  yield take();
  if (fault) throw fault;
}

function rowWriter(header: readonly string[], { delimiter, needed }: Table): (cells: string[]) => string {
  const keys = header.map((name, index) =>
    name !== '' && header.indexOf(name) === index ? `${JSON.stringify(name)}:` : '',
  );
  const isSize = header.map((name) => fieldForKey(name) === Field.Bytes);
  return (cells) => {
    // Exports that were joined repeat their header.
    if (cells.every((cell) => cell === '') || header.every((name, index) => name === cells[index])) return '';
    // The cells may be under the wrong columns, so the row is passed on raw and counts as not understood.
    if (cells.length < needed || cells.slice(header.length).some((cell) => cell !== ''))
      return cells.join(delimiter).replaceAll('\n', ' ');
    let members = '';
    for (let index = 0; index < keys.length; index++) {
      if (keys[index] !== '')
        members += `${members && ','}${keys[index]}${JSON.stringify(plainNumber(cells[index] ?? '', isSize[index]))}`;
    }
    return `{${members}}`;
  };
}

/** A spreadsheet may write 200 as `200.0`, `2.0E+02` or in wide digits. A time with an exponent has lost digits, and stays. */
function plainNumber(cell: string, isSize: boolean): string {
  // A size is whole, so a mark before three digits groups thousands.
  if (isSize && /^\d{1,3}(?:[,.'\s]\d{3})+$/.test(cell)) return cell.replace(/\D/g, '');
  return /^(?:\d{1,9}\.0+|\d(?:\.\d+)?e\+?0?[0-8]|[\uff10-\uff19]{1,9})$/i.test(cell)
    ? String(Number(cell.normalize('NFKC')))
    : cell;
}

function unquote(cell: string): string {
  return /^".*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}
