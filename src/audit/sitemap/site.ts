// Chooses the site whose requests are compared with a list of pages.
import { twinOf, type Rulebook, type Timeline } from '../../rules/sites/rulebook.js';
import type { Tally } from '../../tally/tally.js';
import { SiteChoice } from '../sites.js';
import type { SitemapPages } from './listing.js';

export interface Site {
  host: string | null;
  /** The hosts that stand for it in the logs; '' for lines without one. */
  logged: Set<string>;
  timeline: Timeline;
}

/** The site that the user named; or else one that both sides know, the audit's own first; or else the audit's. */
export function chooseSite(listing: SitemapPages, hosts: Tally['hosts'], rulebook: Rulebook): Site {
  const choice = new SiteChoice(rulebook, hosts);
  const listed = [...listing.hosts]
    .filter(([host]) => host !== '')
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([host]) => host);
  const listedAmong = (known: readonly (string | null)[]): string | undefined =>
    listed.find((host) => known.includes(host) || known.includes(twinOf(host)));
  const judged = choice.main === null ? rulebook.hosts : [choice.main, ...rulebook.hosts];
  const host =
    rulebook.site ?? listedAmong(judged) ?? listedAmong([...hosts.keys()]) ?? judged.at(0) ?? listed.at(0) ?? null;
  const names = host === null ? [] : [host, twinOf(host)];
  const hostless = choice.timelineOf(null);
  const own = names.map((name) => choice.timelineOf(name)).find((timeline) => timeline.length > 0);
  const takesHostless = hosts.size === 0 || own === hostless;
  const timeline = own ?? (takesHostless ? hostless : []);
  return { host, logged: new Set(takesHostless ? [...names, ''] : names), timeline };
}
