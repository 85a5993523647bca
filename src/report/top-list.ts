import type { TopItem, TopList } from '../audit/result.js';
import { compareText } from '../base/collections.js';

/** The items to show. If the ranks of some are not certain, all stand in the order of the alphabet. */
export function listedOf({ items, unranked }: TopList, most: number): { items: TopItem[]; isRanked: boolean } {
  if (items.length >= most || unranked.length === 0) return { items: items.slice(0, most), isRanked: true };
  const busiest = [...items, ...unranked.toSorted((a, b) => b.requests - a.requests)].slice(0, most);
  return { items: busiest.sort((a, b) => compareText(a.text, b.text)), isRanked: false };
}
