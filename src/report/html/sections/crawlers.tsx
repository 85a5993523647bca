// The table of all crawlers, with its filters.
import type { CrawlerRow } from '../../../audit/result.js';
import { brief } from '../../../base/words.js';
import { describeAbsent, describeComparison } from '../../comparison.js';
import { bytesColumn, nameColumn, offenceColumns } from '../parts/columns.js';
import { minor, numeric, Table } from '../parts/table.js';
import { More, VerdictBadge, verdictName } from '../parts/text.js';
import type { Section, View } from '../view.js';
import { kindGroupOf } from './traffic.js';

const ALL = { verdict: 'All verdicts', kind: 'All kinds', site: 'All sites' };

function facetsOf(row: CrawlerRow): Record<string, string> {
  return { verdict: verdictName(row), kind: kindGroupOf(row).label, site: brief(row.site ?? 'No host') };
}

export function crawlersSection(view: View): Section | null {
  const { crawlers, identityChecked, comparison } = view.result;
  if (crawlers.length === 0) return null;
  const rows = [...view.profiles.keys()];
  const facets = rows.map(facetsOf);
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
          {Object.entries(ALL).map(([name, all]) => {
            const choices = [...new Set(facets.map((facet) => facet[name]))];
            return (
              choices.length > 1 && (
                <select name={name} aria-label={`Filter by ${name}`}>
                  <option value="">{all}</option>
                  {choices.map((choice) => (
                    <option value={choice}>{choice}</option>
                  ))}
                </select>
              )
            );
          })}
          <output />
        </div>
        <Table
          label="All crawlers"
          rows={rows}
          most={rows.length}
          sortable
          facets={facetsOf}
          columns={[
            nameColumn(view),
            { title: 'Verdict', value: verdictName, cell: (row) => <VerdictBadge row={row} /> },
            numeric<CrawlerRow>('Requests', (row) => row.requests),
            !!comparison && numeric<CrawlerRow>('Before', (row) => row.previous?.requests ?? 0),
            ...offenceColumns(view).map(minor),
            minor(bytesColumn<CrawlerRow>(({ cost }) => cost.bytes)),
            minor(numeric<CrawlerRow>('Read robots.txt', (row) => row.robotsTxt.fetches)),
          ]}
        />
        {comparison && (
          <p class="aside">
            {describeComparison(comparison)} {describeAbsent(comparison, view.labels)}
          </p>
        )}
        <More count={crawlers.length - rows.length} noun="row" />
      </div>
    ),
  };
}
