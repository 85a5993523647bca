// What each operator's crawlers cost, and with --budget where crawlers went.
import prettyBytes from 'pretty-bytes';
import type { AuditResult, CrawlBudget, OperatorCost, TopList } from '../../audit/result.js';
import { counted, number } from '../../base/words.js';
import { listedOf } from '../top-list.js';
import { VISIT_MEANING, VISIT_TITLES, visitLines } from '../visits.js';
import { moreInJson, readablePath, serverTime, wasted } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';

const MOST = { operators: 5, budgets: 5, items: 5, traps: 3 };
const numeric = (...titles: string[]) => titles.map((title) => ({ title, numeric: true }));
const orDash = (count: number): string => (count === 0 ? '-' : number(count));

/** Each crawler's own cost is in the ranking of the load. */
export function addCost(page: TextPage, operators: readonly OperatorCost[]): void {
  if (operators.length === 0) return;
  const isTimed = operators.some(({ cost }) => cost.serverMillis !== null);
  page.heading('Cost');
  page.table(
    [
      { title: 'Operator' },
      ...numeric('Requests', 'Bytes', ...(isTimed ? ['Time'] : []), 'Served', 'Refused', 'Wasted'),
    ],
    operators
      .slice(0, MOST.operators)
      .map(({ operator, requests, cost }) => [
        operator ?? '(unknown)',
        number(requests),
        prettyBytes(cost.bytes),
        ...(isTimed ? [serverTime(cost) ?? '-'] : []),
        ...[cost.disallowedServed, cost.disallowedRefused, wasted(cost)].map(orDash),
      ]),
  );
  addRest(page, operators.length - MOST.operators);
  const text = 'Served and Refused count disallowed requests. Wasted: redirects, 4xx and 5xx.';
  page.paragraph({ text, tone: 'faint' });
  // Two more columns above would leave no room for names on a narrow terminal.
  const visits = visitLines(operators, MOST.operators);
  if (visits.length === 0) return;
  page.gap();
  page.table([{ title: 'Operator' }, ...numeric(...VISIT_TITLES)], visits);
  page.paragraph({ text: VISIT_MEANING, tone: 'faint' });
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
    page.line([{ text: labels.crawler(row), tone: 'strong' }, `: ${counted(row.requests, 'request')}${basis}`]);
    addTopList(page, 'Folder', budget.folders);
    addTopList(page, 'Parameter', budget.parameters);
    addTraps(page, budget);
    // A rule under * would not reach a crawler that has a group of its own.
    if (row.group && budget.traps.slice(0, MOST.traps).some(({ fixes }) => fixes.length > 0))
      page.paragraph(`Add these rules under ${labels.rule(row.group)}.`, 2);
    page.gap();
  }
  addRest(page, crawlers.length - shown.length);
}

function addTopList(page: TextPage, title: string, list: TopList): void {
  const { items, isRanked } = listedOf(list, MOST.items);
  if (items.length === 0) return;
  const mark = (figure: string): string => (list.estimate && figure !== '-' ? `~${figure}` : figure);
  page.table(
    [
      { title: `  ${title}${isRanked ? '' : ', in no certain order'}`.padEnd(32) },
      ...numeric('Requests', 'Bytes', 'Disallowed', 'Wasted'),
    ],
    items.map((item) => [
      `  ${readablePath(item.text)}`,
      ...[number(item.requests), prettyBytes(item.bytes), orDash(item.disallowed), orDash(item.wasted)].map(mark),
    ]),
  );
}

function addTraps(page: TextPage, { traps }: CrawlBudget): void {
  for (const { parameter, requests, estimate, example, fixes } of traps.slice(0, MOST.traps)) {
    const size = `${estimate ? '~' : ''}${counted(requests, 'request')}`;
    page.line([{ text: 'Trap: ', tone: 'caution' }, `${parameter}, ${size}, such as ${example}`], 2);
    if (fixes.length === 0) page.line(['robots.txt disallows these already.'], 4);
    for (const pattern of fixes) page.paragraph(`Disallow: ${pattern}`, 4);
  }
  addRest(page, traps.length - MOST.traps, 2);
}

function addRest(page: TextPage, count: number, indent = 0): void {
  if (count > 0) page.paragraph({ text: moreInJson(count), tone: 'faint' }, indent);
}
