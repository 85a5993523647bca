// What the threads of a scan kept of browsers' requests, and how that becomes one set of rows.
import { sumBy } from '../base/collections.js';
import type { Ruling } from '../tally/ruling.js';
import { Texts, TextTable, type PackedTexts } from '../tally/texts.js';
import { Alibis, isSampled, networkSampling } from './alibis.js';
import type { BurdenTotals } from './burden.js';
import { forEachRow, Half, keepRows, Word } from './rows.js';

/** So many networks must show a thing before the rules rely on it. */
export const ENOUGH_NETWORKS = 20;

/** What a site's log is seen to record of people: the hashes of networks, up to ENOUGH_NETWORKS of each kind. */
export interface SiteSigns {
  loadingAssets: Set<number>;
  sendingDeepReferrers: Set<number>;
}

export type RuleLine = Pick<Ruling, 'version' | 'line'>;

/** Plain data, so that it can pass between threads. The numbers in its rows index its own lists. */
export interface ThreadBrowsers {
  blocks: Uint32Array[];
  /** The number of rows before any was dropped. */
  rowsSeen: number;
  alibis: Int32Array;
  sites: string[];
  signs: SiteSigns[];
  shapes: PackedTexts;
  /** The first stands for no rule. */
  rules: RuleLine[];
  totals: BurdenTotals;
  referrals: ThreadReferrals;
}

/** The visits that operators seem to have sent, forged or not. */
export interface ThreadReferrals {
  hasReferrers: boolean;
  bySender: ReadonlyMap<number, BurdenTotals>;
}

export interface BrowserRows {
  blocks: Uint32Array[];
  count: number;
  alibis: Alibis;
  /** How many networks each of those in the rows stands for. */
  networkSampling: number;
  sites: { name: string | null; showsAssets: boolean; showsReferrers: boolean }[];
  shapes: Texts;
  rules: RuleLine[];
}

/** How many clients with an alibi, and how many networks, each kept one stands for. */
export interface Sampling {
  clients: number;
  networks: number;
}

/**
 * Whether a row is still needed. Clients with an alibi are needed only for comparison, so a sample of them will do.
 * Both samplings only rise as lines are read, so a thread may drop a row early and the result is the same.
 */
export function isNeeded(clientHash: number, networkHash: number, alibis: Alibis, sampling: Sampling): boolean {
  return (
    isSampled(networkHash, sampling.networks) && (isSampled(clientHash, sampling.clients) || !alibis.has(clientHash))
  );
}

/** Drops the rows that are no longer needed. */
export function keepNeeded(blocks: readonly Uint32Array[], alibis: Alibis, sampling: Sampling): Uint32Array[] {
  return keepRows(blocks, (row) => isNeeded(row.clientHash, row.networkHash, alibis, sampling));
}

/** It uses up the parts' blocks. */
export function joinBrowserRows(parts: readonly ThreadBrowsers[]): BrowserRows {
  const alibis = parts.slice(1).reduce((all, part) => all.merge(part.alibis), new Alibis(parts[0].alibis));
  const sampling = { clients: alibis.sampling, networks: networkSampling(sumBy(parts, ({ rowsSeen }) => rowsSeen)) };
  const [sites, shapes, ruleKeys] = [new TextTable(), new TextTable(), new TextTable()];
  const signs: SiteSigns[][] = [];
  const rules: RuleLine[] = [];
  const blocks = parts.flatMap((part) => {
    const siteNumbers = part.sites.map((name) => sites.numberOf(name));
    part.signs.forEach((own, site) => (signs[siteNumbers[site]] ??= []).push(own));
    const shapeNumbers = Uint32Array.from({ length: part.shapes.length }, (_, shape) =>
      shapes.adopt(part.shapes, shape),
    );
    const ruleNumbers = part.rules.map(({ version, line }) => ruleKeys.numberOf(`${version} ${line}`));
    part.rules.forEach((rule, number) => (rules[ruleNumbers[number]] = rule));
    const kept = keepNeeded(part.blocks, alibis, sampling);
    forEachRow(kept, (row) => {
      row.setHalf(Half.Site, siteNumbers[row.half(Half.Site)]);
      row.setWord(Word.Shape, shapeNumbers[row.word(Word.Shape)]);
      row.setHalf(Half.Rule, ruleNumbers[row.half(Half.Rule)]);
    });
    return kept;
  });
  const shows = (site: number, sign: keyof SiteSigns): boolean =>
    new Set(signs[site].flatMap((own) => [...own[sign]])).size >= ENOUGH_NETWORKS;
  return {
    blocks,
    count: sumBy(blocks, ({ length }) => length) / Word.Size,
    alibis,
    networkSampling: sampling.networks,
    sites: signs.map((_, site) => ({
      name: sites.at(site) || null,
      showsAssets: shows(site, 'loadingAssets'),
      showsReferrers: shows(site, 'sendingDeepReferrers'),
    })),
    shapes,
    rules,
  };
}
