// What the crawling cost, by operator and by crawler, and where it went.
import prettyBytes from 'pretty-bytes';
import type { Cost, OperatorCost } from '../../../audit/result.js';
import { maxOf, sumBy } from '../../../base/collections.js';
import { brief, counted, duration, number, percent } from '../../../base/words.js';
import type { LoadLine } from '../../load.js';
import { requestsPerVisit, VISIT_MEANING } from '../../visits.js';
import { serverTime, wasted } from '../../words.js';
import { BudgetLists, Traps } from '../parts/budget.js';
import { Meter } from '../parts/charts.js';
import { bytesColumn } from '../parts/columns.js';
import { rankingColumns } from '../parts/load.js';
import { minor, numeric, Table, type HtmlColumn } from '../parts/table.js';
import { count, Tiles } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST = { rows: 100, budgets: 8 };

const nameOf = ({ operator }: OperatorCost) => brief(operator ?? 'Unknown operators and impostors');

const hasVisits = ({ referrals }: OperatorCost) => referrals !== null;

const VISIT_COLUMNS = [
  numeric<OperatorCost>(
    'Visits sent',
    ({ referrals }) => referrals ?? -1,
    ({ referrals }) => (referrals === null ? <span class="faint">unknown</span> : number(referrals)),
  ),
  minor(
    numeric<OperatorCost>(
      'Requests per visit',
      ({ requests, referrals }) => (referrals ? requests / referrals : 0),
      (row) => requestsPerVisit(row) ?? count(0),
    ),
  ),
];

export function costSection(view: View): Section | null {
  const { operators } = view.result;
  if (operators.length === 0) return null;
  const operatorColumn: HtmlColumn<OperatorCost> = {
    title: 'Operator',
    value: nameOf,
    cell: (row) => (
      <span class="name">
        <b>{nameOf(row)}</b> <small>{counted(row.crawlers, 'crawler')}</small>
      </span>
    ),
  };
  return {
    id: 'cost',
    tab: 'Cost',
    title: 'What it cost',
    lead:
      'A wasted request got a redirect or an error. A disallowed request was served if the site sent the page all the same.' +
      (operators.some(hasVisits) ? ` ${VISIT_MEANING}` : ''),
    content: (
      <>
        <Totals operators={operators} />
        <div class="card" data-list>
          <h3>By operator</h3>
          <Table
            label="Cost by operator"
            rows={operators}
            most={MOST.rows}
            sortable
            columns={[operatorColumn, ...costColumns(operators)]}
          />
        </div>
        <Everyone view={view} />
        <Budgets operators={operators} />
      </>
    ),
  };
}

/** The whole of the ranking with which the page opens. */
function Everyone({ view }: { view: View }) {
  const ofCrawlers = (title: string, measure: (cost: Cost) => number) =>
    minor(
      numeric<LoadLine>(
        title,
        (line) => ('row' in line ? measure(line.row.cost) : 0),
        (line) => 'row' in line && count(measure(line.row.cost)),
      ),
    );
  const columns = [
    ...rankingColumns(view.ranking, view),
    ofCrawlers('Wasted', wasted),
    ofCrawlers('Disallowed, served', (cost) => cost.disallowedServed),
  ];
  return (
    <div class="card" data-list>
      <h3>Everyone, by requests</h3>
      <Table<LoadLine>
        label="Cost by crawler"
        rows={view.ranking.entries}
        most={MOST.rows}
        sortable
        columns={columns}
      />
    </div>
  );
}

function Totals({ operators }: { operators: OperatorCost[] }) {
  const all = (measure: (cost: Cost) => number) => sumBy(operators, ({ cost }) => measure(cost));
  const requests = sumBy(operators, (row) => row.requests);
  const disallowed = sumBy(operators, (row) => row.disallowed);
  const waste = (label: string, kind: keyof Cost['waste']) => {
    const part = all((cost) => cost.waste[kind].requests);
    const bytes = prettyBytes(all((cost) => cost.waste[kind].bytes));
    return { label, value: number(part), note: `${percent(part, requests)} of requests, ${bytes}` };
  };
  return (
    <Tiles
      tiles={[
        operators.some(({ cost }) => cost.serverMillis !== null) && {
          label: 'Server time',
          value: duration(all((cost) => cost.serverMillis ?? 0) / 1000),
          note: 'where it was logged',
        },
        disallowed > 0 && {
          label: 'Disallowed, yet served',
          value: number(all((cost) => cost.disallowedServed)),
          note: `of ${number(disallowed)}; ${number(all((cost) => cost.disallowedRefused))} refused`,
        },
        waste('Redirects (3xx)', 'redirects'),
        waste('Missing or refused (4xx)', 'clientErrors'),
        waste('Server errors (5xx)', 'serverErrors'),
      ]}
    />
  );
}

function costColumns(rows: readonly OperatorCost[]): (HtmlColumn<OperatorCost> | false)[] {
  const most = maxOf(rows, ({ cost }) => cost.bytes);
  return [
    {
      title: 'Share of data',
      class: 'gauge minor',
      cell: ({ cost }) => <Meter value={cost.bytes} most={most} tone="blue" />,
    },
    bytesColumn(({ cost }) => cost.bytes),
    numeric('Requests', ({ requests }) => requests),
    ...(rows.some(hasVisits) ? VISIT_COLUMNS : []),
    rows.some(({ cost }) => cost.serverMillis !== null) &&
      minor(
        numeric(
          'Server time',
          ({ cost }) => cost.serverMillis ?? 0,
          ({ cost }) => serverTime(cost) ?? count(0),
        ),
      ),
    minor(numeric('Wasted', ({ cost }) => wasted(cost))),
    minor(numeric('Disallowed, served', ({ cost }) => cost.disallowedServed)),
    minor(numeric('Disallowed, refused', ({ cost }) => cost.disallowedRefused)),
  ];
}

function Budgets({ operators }: { operators: OperatorCost[] }) {
  const shown = operators
    .filter(({ budget }) => budget)
    .sort((a, b) => b.requests - a.requests)
    .slice(0, MOST.budgets);
  if (shown.length === 0) return null;
  return (
    <div class="card profiles">
      <h3>Where the busiest operators crawl</h3>
      {shown.map((row, index) => (
        <details open={index === 0}>
          <summary>
            <b class="name">{nameOf(row)}</b>
            {row.budget!.traps.length > 0 && (
              <span class="badge excused">{counted(row.budget!.traps.length, 'crawl trap')}</span>
            )}
            <span class="tight faint">{counted(row.requests, 'request')}</span>
          </summary>
          <div class="body">
            <Traps traps={row.budget!.traps} />
            <div class="lists">
              <BudgetLists budget={row.budget!} />
            </div>
          </div>
        </details>
      ))}
    </div>
  );
}
