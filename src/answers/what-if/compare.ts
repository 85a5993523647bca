// A pure function from a tally that holds every URL to what proposed robots.txt files would change.
import { notesOnZones } from '../../audit/notes.js';
import { seriesKeyOf } from '../../audit/row-keys.js';
import { SiteChoice } from '../../audit/sites.js';
import { compareText, sumBy } from '../../base/collections.js';
import type { RobotsVersion } from '../../rules/sites/rulebook.js';
import { crawlerOf } from '../../tally/privacy.js';
import { seriesKey } from '../../tally/tally.js';
import type { AuditedTally } from '../../audit/audited.js';
import { Replay, rise } from './replay.js';
import type { CrawlerChange, WhatIfResult } from './result.js';

const BLAMELESS = { disallowed: 0, tooFast: 0, offHours: 0 };

/** The audit tells who disobeys now, by the version in force at each request. */
export function compare(audited: AuditedTally, proposals: readonly RobotsVersion[]): WhatIfResult {
  const { tally, result: audit, rulebook, catalog, tolerance } = audited;
  const choice = new SiteChoice(rulebook, tally.hosts);
  const replays = new Map<number | undefined, Replay>();
  for (const proposed of proposals) {
    const latest = rulebook.timelineOf(proposed.host).slice(-1)[0];
    replays.set(latest, new Replay({ current: rulebook.versions[latest], proposed }, tolerance));
  }
  const conduct = new Map(audit.crawlers.map((row) => [seriesKeyOf(row), row.unexcused]));

  const crawlers: CrawlerChange[] = [];
  const leftOut = new Set<string | null>();
  for (const series of tally.series) {
    const { site } = series;
    const replay = replays.get(choice.timelineOf(site).at(-1));
    const crawler = crawlerOf(series, catalog);
    if (replay) crawlers.push(replay.add(series, crawler, conduct.get(seriesKey(series)) ?? BLAMELESS));
    else leftOut.add(site);
  }

  const { complete, problems, period, input } = audit;
  const changed = crawlers.some((row) => row.changed);
  return {
    complete,
    problems,
    changed: changed || (complete && crawlers.length > 0 ? false : null),
    searchLoss: sumBy(crawlers, (row) => row.searchLoss),
    notes: [
      ...notesOnZones(tally.files),
      ...notesOnSites([...replays.values()], leftOut, choice),
      ...notesOnTraffic(crawlers),
    ],
    period,
    input,
    proposals: [...replays.values()].map((replay) => replay.finish()),
    crawlers: crawlers.sort(compareRows),
  };
}

function notesOnSites(replays: readonly Replay[], leftOut: ReadonlySet<string | null>, { main }: SiteChoice): string[] {
  const notes = replays
    .filter(({ versions }) => versions.current.text === null)
    .map(({ versions }) => `There is no robots.txt at ${versions.current.source}, so everything is allowed now.`);
  if ([...leftOut].some((site) => site !== null)) {
    const choice = main === null ? '' : `The robots.txt was taken to be that of ${main}; --site chooses another. `;
    notes.push(`${choice}Hosts without a proposal are left out: each needs --robots HOST=FILE --proposed HOST=FILE.`);
  }
  if (leftOut.has(null))
    notes.push('Lines without a host are left out: name their site with HOST=LOG, or with --site.');
  return notes;
}

function notesOnTraffic(crawlers: readonly CrawlerChange[]): string[] {
  const notes: string[] = [];
  const blocking = crawlers.flatMap(({ newlyBlocked }) => newlyBlocked.rules);
  if (blocking.some(({ examples }) => examples.some(({ status }) => status === 0))) {
    notes.push('Some requests are logged without a status. They are taken to have got a 200.');
  }
  if (crawlers.length > 0) {
    notes.push(
      'Names are only claimed. A crawler that obeys never requested what is disallowed now, so logs cannot show what it would fetch once allowed.',
    );
  }
  return notes;
}

function compareRows(a: CrawlerChange, b: CrawlerChange): number {
  const effect = ({ newlyBlocked, newlyAllowed, heldBack, offHours }: CrawlerChange): number =>
    newlyBlocked.requests + newlyAllowed.requests + Math.abs(rise(heldBack)) + Math.abs(rise(offHours));
  return (
    b.searchLoss - a.searchLoss ||
    effect(b) - effect(a) ||
    b.requests - a.requests ||
    compareText(a.name, b.name) ||
    compareText(a.site ?? '', b.site ?? '')
  );
}
