// What the crawling cost, by operator and by crawler, and where it went.
import prettyBytes from 'pretty-bytes';
import type { LoadEntry } from '../../../audit/ranking.js';
import type { Cost, OperatorCost } from '../../../audit/result.js';
import { maxOf, sumBy } from '../../../base/collections.js';
import { brief, counted, duration, number, percent } from '../../../base/words.js';
import { requestsPerVisit, serverTime, VISIT_MEANING, wasted } from '../../cost.js';
import { budgetLists, Traps } from '../parts/budget.js';
import { bytesCell, gaugeCell, loadCells } from '../parts/cells.js';
import { minor, numeric, Table, type HtmlCell } from '../parts/table.js';
import { Badge, count, Entry, Name, Tiles } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST = { rows: 100, budgets: 8 };

const nameOf = ({ operator }: OperatorCost) => brief(operator ?? 'Unknown operators and impostors');
const hasVisits = ({ referrals }: OperatorCost) => referrals !== null;
const isTimed = ({ cost }: OperatorCost) => cost.serverMillis !== null;

export function costSection(view: View): Section | null {
  const { operators } = view.result;
  if (operators.length === 0) return null;
  const { entries } = view.ranking;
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
          <Table label="Cost by operator" rows={operators} most={MOST.rows} sortable cells={operatorCells(operators)} />
        </div>
        <div class="card" data-list>
          <h3>Everyone, by requests</h3>
          <Table label="Cost by crawler" rows={entries} most={MOST.rows} sortable cells={lineCells(view)} />
        </div>
        <Budgets operators={operators} />
      </>
    ),
  };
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
  const tiles = [
    operators.some(isTimed) && {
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
  ];
  return <Tiles tiles={tiles} />;
}

function operatorCells(rows: readonly OperatorCost[]) {
  const most = maxOf(rows, ({ cost }) => cost.bytes);
  const [showsVisits, showsTime] = [rows.some(hasVisits), rows.some(isTimed)];
  return (row: OperatorCost) => {
    const { cost, requests, referrals } = row;
    const name = <Name name={nameOf(row)} remark={counted(row.crawlers, 'crawler')} />;
    const visits = referrals === null ? <span class="faint">unknown</span> : number(referrals);
    const ratio = referrals ? requests / referrals : 0;
    const perVisit = numeric('Requests per visit', ratio, requestsPerVisit(row) ?? count(0));
    return [
      { title: 'Operator', value: nameOf(row), content: name },
      gaugeCell('Share of data', cost.bytes, most, 'blue'),
      bytesCell(cost.bytes),
      numeric('Requests', requests),
      ...(showsVisits ? [numeric('Visits sent', referrals ?? -1, visits), minor(perVisit)] : []),
      showsTime && minor(numeric('Server time', cost.serverMillis ?? 0, serverTime(cost) ?? count(0))),
      ...wasteCells(cost),
      minor(numeric('Disallowed, refused', cost.disallowedRefused)),
    ];
  };
}

/** The whole of the ranking with which the page opens. */
function lineCells(view: View) {
  const cellsOf = loadCells(view);
  return (line: LoadEntry) => [...cellsOf(line), ...wasteCells('row' in line ? line.row.cost : null)];
}

/** Empty without a `cost`, which only crawlers have. */
function wasteCells(cost: Cost | null): HtmlCell[] {
  const figures = { Wasted: cost ? wasted(cost) : 0, 'Disallowed, served': cost?.disallowedServed ?? 0 };
  return Object.entries(figures).map(([title, value]) => minor(numeric(title, value, cost && count(value))));
}

function Budgets({ operators }: { operators: OperatorCost[] }) {
  const shown = operators
    .filter(({ budget }) => budget)
    .sort((a, b) => b.requests - a.requests)
    .slice(0, MOST.budgets);
  if (shown.length === 0) return null;
  const summaryOf = (row: OperatorCost, traps: number) => [
    <b class="name">{nameOf(row)}</b>,
    traps > 0 && <Badge kind="excused">{counted(traps, 'crawl trap')}</Badge>,
    <span class="tight faint">{counted(row.requests, 'request')}</span>,
  ];
  return (
    <div class="card profiles">
      <h3>Where the busiest operators crawl</h3>
      {shown.map((row, index) => (
        <Entry open={index === 0} summary={summaryOf(row, row.budget!.traps.length)}>
          <Traps traps={row.budget!.traps} />
          <div class="lists">{budgetLists(row.budget!)}</div>
        </Entry>
      ))}
    </div>
  );
}
