// The visits that operators sent, beside the requests that they made.
import type { OperatorCost } from '../audit/result.js';
import { number } from '../base/words.js';

export const VISIT_TITLES = ['Requests', 'Visits sent', 'Requests per visit'];
export const VISIT_MEANING = "A visit is a page that a browser opened from the operator's services.";

/** Null if the operator made no request, or sent no visit. */
export function requestsPerVisit({ requests, referrals }: OperatorCost): string | null {
  if (!referrals || requests === 0) return null;
  const ratio = requests / referrals;
  return ratio >= 10 ? number(Math.round(ratio)) : String(Number(ratio.toPrecision(2)));
}

/** Of the operators whose visits are known, the `most` that made most requests and the `most` that sent most visits. */
export function visitLines(operators: readonly OperatorCost[], most: number): string[][] {
  const known = operators.filter(({ referrals }) => referrals !== null).sort((a, b) => b.requests - a.requests);
  const senders = known.filter(({ referrals }) => referrals).sort((a, b) => b.referrals! - a.referrals!);
  return Array.from(new Set([...known.slice(0, most), ...senders.slice(0, most)]), (row) => [
    row.operator ?? '',
    number(row.requests),
    number(row.referrals!),
    requestsPerVisit(row) ?? '-',
  ]);
}
