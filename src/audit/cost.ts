// What crawlers cost a site, and what they were answered.
import { compareText, getOrAdd, groupBy, sumBy } from '../base/collections.js';
import { isRefusal, isSuccess } from '../base/statuses.js';
import { senders } from '../rules/crawlers/referrers.js';
import type { Referrals } from '../tally/browser-traffic.js';
import { GroupBy } from '../tally/group-by.js';
import { RulingFlag } from '../tally/ruling.js';
import type { Run } from '../tally/runs.js';
import type { Cost, CrawlerRow, OperatorCost } from './result.js';

const WASTE_BY_CLASS: Partial<Record<number, keyof Cost['waste']>> = {
  3: 'redirects',
  4: 'clientErrors',
  5: 'serverErrors',
};

/** A 304 is no waste: it saves the page from being sent again. */
export function wasteOf(status: number): keyof Cost['waste'] | undefined {
  return isSuccess(status) ? undefined : WASTE_BY_CLASS[Math.floor(status / 100)];
}

function noCost(): Cost {
  const nothing = () => ({ requests: 0, bytes: 0 });
  return {
    bytes: 0,
    serverMillis: null,
    statuses: {},
    waste: { redirects: nothing(), clientErrors: nothing(), serverErrors: nothing() },
    disallowedServed: 0,
    disallowedRefused: 0,
  };
}

/** Adds up what one row cost. */
export class CostCount {
  private readonly allowed = new GroupBy('status');
  private readonly disallowed = new GroupBy('status');

  add(batch: readonly Run[], isJudged: boolean): void {
    const isDisallowed = ({ ruling }: Run): boolean => isJudged && (ruling.flags & RulingFlag.Disallowed) !== 0;
    for (const [disallowed, runs] of groupBy(batch, isDisallowed))
      (disallowed ? this.disallowed : this.allowed).add(runs);
  }

  get cost(): Cost {
    const cost = noCost();
    for (const statuses of [this.allowed, this.disallowed]) {
      for (const { key, requests, bytes, millis } of statuses) {
        addAnswers(cost, Number(key), requests, bytes, statuses === this.disallowed);
        if (millis > 0) cost.serverMillis = (cost.serverMillis ?? 0) + millis;
      }
    }
    return cost;
  }
}

function addAnswers(cost: Cost, status: number, requests: number, bytes: number, disallowed: boolean): void {
  cost.bytes += bytes;
  if (status !== 0) cost.statuses[status] = (cost.statuses[status] ?? 0) + requests;
  const waste = wasteOf(status);
  if (waste) {
    cost.waste[waste].requests += requests;
    cost.waste[waste].bytes += bytes;
  }
  if (disallowed && isRefusal(status)) cost.disallowedRefused += requests;
  if (disallowed && isSuccess(status)) cost.disallowedServed += requests;
}

/** Most bytes first. An impostor is charged to no operator. */
export function costByOperator(rows: readonly CrawlerRow[], referrals?: Referrals): OperatorCost[] {
  const byOperator = groupBy(rows, ({ operator }) => operator);
  const sent = new Map<string | null, number>(
    referrals?.hasReferrers ? senders().map(({ operator }) => [operator, 0]) : [],
  );
  for (const { operator, hours } of referrals?.byOperator ?? []) {
    if (hours.length === 0) continue;
    sent.set(
      operator,
      sumBy(hours, ([, visits]) => visits),
    );
    getOrAdd(byOperator, operator, () => []);
  }
  const totals = [...byOperator].map(([operator, own]) => ({
    operator,
    crawlers: new Set(own.map(({ name }) => name)).size,
    requests: sumBy(own, ({ requests }) => requests),
    disallowed: sumBy(own, ({ disallowed }) => disallowed),
    referrals: sent.get(operator) ?? null,
    cost: own.map(({ cost }): Cost => cost).reduce(addCost, noCost()),
    budget: null,
  }));
  return totals.sort(
    (a, b) =>
      b.cost.bytes - a.cost.bytes ||
      b.requests - a.requests ||
      (b.referrals ?? 0) - (a.referrals ?? 0) ||
      compareText(a.operator ?? '', b.operator ?? ''),
  );
}

function addCost(total: Cost, cost: Cost): Cost {
  total.bytes += cost.bytes;
  if (cost.serverMillis !== null) total.serverMillis = (total.serverMillis ?? 0) + cost.serverMillis;
  for (const [status, requests = 0] of Object.entries(cost.statuses))
    total.statuses[status] = (total.statuses[status] ?? 0) + requests;
  for (const kind of Object.keys(cost.waste) as (keyof Cost['waste'])[]) {
    total.waste[kind].requests += cost.waste[kind].requests;
    total.waste[kind].bytes += cost.waste[kind].bytes;
  }
  total.disallowedServed += cost.disallowedServed;
  total.disallowedRefused += cost.disallowedRefused;
  return total;
}
