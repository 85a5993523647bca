// Whose requests the table holds: one owner for each site, crawler and identity, in this period or the one before.
import { IdentitySorter } from '../../audit/claims.js';
import { SiteChoice } from '../../audit/sites.js';
import { compareText, getOrAdd } from '../../base/collections.js';
import type { Identities, Identity } from '../../identity/types.js';
import type { Catalog } from '../../rules/crawlers/catalog.js';
import type { Rulebook } from '../../rules/sites/rulebook.js';
import { crawlerOf, mayBePerson } from '../../tally/privacy.js';
import type { Run } from '../../tally/runs.js';
import { seriesKey, type Tally } from '../../tally/tally.js';

/** A tally, and what tells its crawlers apart. */
export interface CheckedTally {
  tally: Tally;
  identities: Identities | undefined;
  catalog: Catalog;
  rulebook: Rulebook;
}

export interface Owner {
  site: string | null;
  crawler: string;
  identity: Identity;
  mayBePerson: boolean;
  /** Whether a robots.txt was given for its site. */
  isJudged: boolean;
  runs: Run[];
  previousRuns: Run[];
}

/** In an order that does not depend on the threads. */
export function listOwners(now: CheckedTally, previous: CheckedTally | undefined): Owner[] {
  const sites = new SiteChoice(now.rulebook, now.tally.hosts);
  const owners = new Map<string, Owner>();
  for (const checked of previous ? [now, previous] : [now]) {
    for (const series of checked.tally.series) {
      const { site, crawler } = series;
      const sorted = new IdentitySorter(crawler, checked.identities).sort([...series.batches()].flat());
      for (const [identity, runs] of sorted) {
        const owner = getOrAdd(owners, `${seriesKey(series)} ${identity}`, () => ({
          site,
          crawler,
          identity,
          mayBePerson: mayBePerson(crawlerOf(series, now.catalog)),
          isJudged: sites.timelineOf(site).length > 0,
          runs: [],
          previousRuns: [],
        }));
        owner[checked === now ? 'runs' : 'previousRuns'] = [...runs];
      }
    }
  }
  return [...owners].sort(([a], [b]) => compareText(a, b)).map(([, owner]) => owner);
}
