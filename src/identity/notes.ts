// Where the evidence fell short, and how to get more.
import { COMPLETE_FOR, FRESH } from './timeline.js';
import type { Claim, Evidence, IdentityOptions } from './types.js';

export function notesOnEvidence(
  claims: readonly Claim[],
  { lists, answers }: Evidence,
  { verifyDns }: IdentityOptions,
  unanswered: number,
  isOpen: (crawler: string, address: string, time: number) => boolean,
): string[] {
  const missing = new Set<string>();
  const stale = new Set<string>();
  const needDns = new Set<string>();
  const needLists = new Set<string>();
  let earliestAsked = Infinity;
  for (const { crawler, addresses } of claims) {
    const { ranges = [], hostnames = [] } = crawler.verification ?? {};
    const spans = [...addresses.values()];
    if (ranges.length === 0 && hostnames.length > 0 && !verifyDns && answers.length === 0) needDns.add(crawler.name);
    if (hostnames.length > 0) for (const { first } of spans) earliestAsked = Math.min(earliestAsked, first);
    else if (ranges.length > 0 && lists.length === 0) needLists.add(crawler.name);
    const openTimes = [...addresses].flatMap(([address, { first, last }]) =>
      [first, last].filter((time) => isOpen(crawler.name, address, time)),
    );
    for (const { file } of lists.length > 0 ? ranges : []) {
      const copies = lists.filter((list) => list.file === file);
      const isCovered = (time: number): boolean =>
        copies.some(({ date }) => date - FRESH <= time && time <= date + COMPLETE_FOR);
      if (copies.length === 0) missing.add(file);
      else if (!openTimes.every(isCovered)) stale.add(file);
    }
  }

  const notes: string[] = [];
  const note = (names: Set<string>, text: string): unknown =>
    names.size > 0 && notes.push(`${text}: ${[...names].sort().join(', ')}.`);
  note(missing, 'These address lists are missing, and "crawlwatch ranges" downloads them');
  note(
    stale,
    'A list proves an impostor only if it is dated from 2 days before the request to 30 days after it, and verifies no older request either. That affects',
  );
  note(needDns, 'Only --verify-dns can check these');
  note(needLists, 'Only --ip-ranges can check these');
  if (unanswered > 0) {
    const count = unanswered === 1 ? '1 address' : `${unanswered} addresses`;
    notes.push(`DNS gave no usable answer for ${count}, which proves nothing. --dns-server names another resolver.`);
  }
  if (answers.length > 0 && answers.every(({ date }) => date - earliestAsked > FRESH))
    notes.push('DNS can confirm a request that is over 30 days old, but cannot prove it forged.');
  return notes;
}
