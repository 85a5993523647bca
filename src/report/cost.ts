// What crawlers cost, the visits that their operators sent, and where they went, for every report.
import type { Cost, OperatorCost, TopItem, TopList } from '../audit/result.js';
import { compareText } from '../base/collections.js';
import { duration, number } from '../base/words.js';
import type { TextCell } from './text/page.js';
import { roughly } from './words.js';

export const VISIT_MEANING = "A visit is a page that a browser opened from the operator's services.";

export function serverTime({ serverMillis }: Pick<Cost, 'serverMillis'>): string | null {
  return serverMillis === null ? null : duration(serverMillis / 1000);
}

export function wasted({ waste }: Cost): number {
  return waste.redirects.requests + waste.clientErrors.requests + waste.serverErrors.requests;
}

/** Null if the operator made no request, or sent no visit. */
export function requestsPerVisit({ requests, referrals }: OperatorCost): string | null {
  return referrals && requests > 0 ? roughly(requests / referrals) : null;
}

/** Of the operators whose visits are known, the `most` that made most requests and the `most` that sent most visits. */
export function withVisits(operators: readonly OperatorCost[], most: number): OperatorCost[] {
  const known = operators.filter(({ referrals }) => referrals !== null).sort((a, b) => b.requests - a.requests);
  const senders = known.filter(({ referrals }) => referrals).sort((a, b) => b.referrals! - a.referrals!);
  return [...new Set([...known.slice(0, most), ...senders.slice(0, most)])];
}

export const visitCells = (row: OperatorCost): TextCell[] => [
  ['Requests', number(row.requests)],
  ['Visits sent', number(row.referrals!)],
  ['Requests per visit', requestsPerVisit(row) ?? '-'],
];

/** The items to show. If the ranks of some are not certain, all stand in the order of the alphabet. */
export function listedOf({ items, unranked }: TopList, most: number): { items: TopItem[]; isRanked: boolean } {
  if (items.length >= most || unranked.length === 0) return { items: items.slice(0, most), isRanked: true };
  const busiest = [...items, ...unranked.toSorted((a, b) => b.requests - a.requests)].slice(0, most);
  return { items: busiest.sort((a, b) => compareText(a.text, b.text)), isRanked: false };
}
