// The table of all crawlers, with its filters.
import type { CrawlerRow } from '../../../audit/result.js';
import { brief } from '../../../base/words.js';
import { describeAbsent, describeComparison } from '../../comparison.js';
import { bytesCell, nameCell, offenceCells } from '../parts/cells.js';
import { minor, numeric, Table } from '../parts/table.js';
import { More, VerdictBadge, verdictName } from '../parts/text.js';
import type { Section, View } from '../view.js';
import { kindGroupOf } from './traffic.js';

/** What each filter of the table reads from a row. */
const FACETS: Record<string, (row: CrawlerRow) => string> = {
  verdict: verdictName,
  kind: (row) => kindGroupOf(row).label,
  site: (row) => brief(row.site ?? 'No host'),
};

const attributesOf = (row: CrawlerRow) =>
  Object.fromEntries(Object.entries(FACETS).map(([name, read]) => [`data-${name}`, read(row)]));

export function crawlersSection(view: View): Section | null {
  const { crawlers, identityChecked, comparison } = view.result;
  if (crawlers.length === 0) return null;
  const rows = [...view.profiles.keys()];
  const cells = (row: CrawlerRow) => [
    nameCell(row, view),
    { title: 'Verdict', value: verdictName(row), content: <VerdictBadge row={row} /> },
    numeric('Requests', row.requests),
    comparison && numeric('Before', row.previous?.requests ?? 0),
    ...offenceCells(row, view).map(minor),
    minor(bytesCell(row.cost.bytes)),
    minor(numeric('Read robots.txt', row.robotsTxt.fetches)),
  ];
  const names = identityChecked
    ? 'A name is verified by the address that it came from; an unchecked one is only claimed.'
    : 'Names are what the crawlers call themselves.';
  return {
    id: 'crawlers',
    tab: 'Crawlers',
    title: 'All crawlers',
    lead: `An excused crawler went against robots.txt, but had a reason. ${names}`,
    content: (
      <div class="card" data-list>
        <div class="filters" role="search" hidden>
          <input type="search" placeholder="Find a crawler or operator" aria-label="Find a crawler or operator" />
          {Object.keys(FACETS).map((name) => filterBy(name, rows))}
          <output />
        </div>
        <Table label="All crawlers" rows={rows} sortable attributes={attributesOf} cells={cells} />
        {comparison && (
          <p class="aside">{`${describeComparison(comparison)} ${describeAbsent(comparison, view.labels)}`}</p>
        )}
        <More count={crawlers.length - rows.length} noun="row" />
      </div>
    ),
  };
}

function filterBy(name: string, rows: readonly CrawlerRow[]) {
  const choices = [...new Set(rows.map(FACETS[name]))].map((choice) => <option value={choice}>{choice}</option>);
  if (choices.length < 2) return null;
  return (
    <select name={name} aria-label={`Filter by ${name}`}>
      <option value="">All {name}s</option>
      {choices}
    </select>
  );
}
