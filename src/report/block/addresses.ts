import type { BlockList } from '../../answers/block/result.js';
import { sumBy } from '../../base/collections.js';
import { counted } from '../../base/words.js';
import { comment, explained, fileOf, headerComment } from './comments.js';
import { notesOf } from './comments.js';

/** Every line is an address or a comment, so that dropping the comments leaves a list for a firewall. */
export function renderAddresses(list: BlockList): string {
  const requests = sumBy(list.addresses, (rule) => rule.requests);
  const scope =
    `${counted(list.addresses.length, 'address or range', 'addresses or ranges')}, from which came ${counted(requests, 'request')} other than ` +
    'for /robots.txt and /.well-known/. Violators are blocked by user-agent and fleets by rate, and are not here. A firewall exempts no path, and behind a ' +
    'proxy or CDN it never sees these addresses.';
  const head = [...headerComment(list, 'block list of addresses'), ...[scope, ...notesOf(list)].flatMap(comment)];
  return fileOf([[...head, ...list.addresses.flatMap((rule) => explained([rule], rule.address))]]);
}
