// What each operator's crawlers cost, and with --budget where crawlers went.
import prettyBytes from 'pretty-bytes';
import type { AuditResult, CrawlBudget, OperatorCost, TopList } from '../../audit/result.js';
import { counted, number } from '../../base/words.js';
import { listedOf, serverTime, VISIT_MEANING, visitCells, wasted, withVisits } from '../cost.js';
import { readablePath } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';

const MOST = { operators: 5, budgets: 5, items: 5, traps: 3 };
const orDash = (count: number): string => (count === 0 ? '-' : number(count));

/** Each crawler's own cost is in the ranking of the load. */
export function addCost(page: TextPage, operators: readonly OperatorCost[]): void {
  if (operators.length === 0) return;
  const isTimed = operators.some(({ cost }) => cost.serverMillis !== null);
  page.heading('Cost');
  page.table(operators.slice(0, MOST.operators), ({ operator, requests, cost }) => [
    ['Operator', operator ?? '(unknown)'],
    ['Requests', number(requests)],
    ['Bytes', prettyBytes(cost.bytes)],
    isTimed && ['Time', serverTime(cost) ?? '-'],
    ['Served', orDash(cost.disallowedServed)],
    ['Refused', orDash(cost.disallowedRefused)],
    ['Wasted', orDash(wasted(cost))],
  ]);
  page.more(operators.length - MOST.operators);
  page.aside('Served and Refused count disallowed requests. Wasted: redirects, 4xx and 5xx.');
  // Two more columns above would leave no room for names on a narrow terminal.
  const visited = withVisits(operators, MOST.operators);
  if (visited.length === 0) return;
  page.gap();
  page.table(visited, (row) => [['Operator', row.operator ?? ''], ...visitCells(row)]);
  page.aside(VISIT_MEANING);
}

export function addBudgets(page: TextPage, { crawlers }: AuditResult, labels: Labels): void {
  const busiest = crawlers.toSorted((a, b) => b.requests - a.requests);
  const shown = busiest
    .filter(({ detail }, index) => index < MOST.budgets || detail?.budget?.traps.length)
    .slice(0, 2 * MOST.budgets);
  if (shown.length === 0) return;
  page.heading('Crawl budget');
  for (const row of shown) {
    const budget = row.detail?.budget;
    if (!budget) continue;
    const basis = budget.folders.estimate ? ' (~ marks an estimate from a sample)' : '';
    page.line([{ text: labels.name(row), tone: 'strong' }, `: ${counted(row.requests, 'request')}${basis}`]);
    addTopList(page, 'Folder', budget.folders);
    addTopList(page, 'Parameter', budget.parameters);
    addTraps(page, budget);
    // A rule under * would not reach a crawler that has a group of its own.
    if (row.group && budget.traps.slice(0, MOST.traps).some(({ fixes }) => fixes.length > 0))
      page.paragraph(`Add these rules under ${labels.rule(row.group)}.`, 2);
    page.gap();
  }
  page.more(crawlers.length - shown.length);
}

function addTopList(page: TextPage, title: string, list: TopList): void {
  const { items, isRanked } = listedOf(list, MOST.items);
  const mark = (figure: string): string => (list.estimate && figure !== '-' ? `~${figure}` : figure);
  page.table(items, (item) => [
    [`  ${title}${isRanked ? '' : ', in no certain order'}`.padEnd(32), `  ${readablePath(item.text)}`],
    ['Requests', mark(number(item.requests))],
    ['Bytes', mark(prettyBytes(item.bytes))],
    ['Disallowed', mark(orDash(item.disallowed))],
    ['Wasted', mark(orDash(item.wasted))],
  ]);
}

function addTraps(page: TextPage, { traps }: CrawlBudget): void {
  for (const { parameter, requests, estimate, example, fixes } of traps.slice(0, MOST.traps)) {
    const size = `${estimate ? '~' : ''}${counted(requests, 'request')}`;
    page.line([{ text: 'Trap: ', tone: 'caution' }, `${parameter}, ${size}, such as ${example}`], 2);
    if (fixes.length === 0) page.line(['robots.txt disallows these already.'], 4);
    for (const pattern of fixes) page.paragraph(`Disallow: ${pattern}`, 4);
  }
  page.more(traps.length - MOST.traps, 2);
}
