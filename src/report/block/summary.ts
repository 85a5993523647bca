import type { BlockList } from '../../answers/block/result.js';
import { allOf, counted } from '../../base/words.js';
import { TextPage, type Look } from '../text/page.js';
import { present } from '../words.js';
import {
  byReason,
  describeCount,
  describeEmpty,
  describePeriod,
  describeRule,
  INCOMPLETE,
  isEmpty,
  notesOf,
} from './comments.js';

const MOST_SHOWN = 20;
const FORMATS = [
  ['nginx', 'maps for the http block'],
  ['nginx-server', 'the same without maps, for a server block'],
  ['apache', 'sections for a VirtualHost'],
  ['htaccess', 'the same, to paste into .htaccess'],
  ['caddy', 'a file to import into a site block'],
  ['addresses', 'the addresses and ranges, one a line'],
  ['robots', 'robots.txt groups for crawlers that obey and are not yet named'],
  ['json', 'all of this, with nothing cut'],
];

export function renderSummary(list: BlockList, look: Look): string {
  const { agents, addresses, limits } = list;
  const page = new TextPage(look);
  const section = (title: string, items: readonly string[]): void => {
    if (items.length === 0) return;
    page.heading(title);
    page.some(items, MOST_SHOWN, 0, (item) => page.paragraph(item, 0, '- '));
  };

  if (!list.complete) page.paragraph({ text: INCOMPLETE, tone: 'bad' });
  const counts = present(
    agents.length > 0 && `${counted(agents.length, 'crawler')} by user-agent`,
    addresses.length > 0 && counted(addresses.length, 'address or range', 'addresses or ranges'),
  );
  const actions = present(
    counts.length > 0 && `block ${allOf(counts)}`,
    limits.length > 0 && `set ${counted(limits.length, 'rate limit')}`,
  );
  const headline = isEmpty(list) ? describeEmpty(list, 'Nothing to block.') : `Would ${actions.join(', and ')}.`;
  page.paragraph({ text: headline, tone: 'strong' });
  page.paragraph(`From ${describePeriod(list)}. Nothing has been applied.`);
  page.gap();
  for (const text of describeCount(list)) page.paragraph(text);

  section('By user-agent', agents.map(describeRule));
  section('By address', addresses.map(describeRule));
  section('By rate, with a 429 (only --format nginx can count requests)', limits.map(describeRule));
  section('Cannot be blocked safely', byReason(list.unblockable));
  section('Spared (--add NAME blocks a crawler anyway)', byReason(list.spared));
  section('Notes', [...list.problems, ...notesOf(list)]);
  page.heading('To get the rules, run this again with');
  for (const [name, what] of FORMATS) page.paragraph(what, 0, `--format ${name}`.padEnd(23));
  return page.toString();
}
