// What a browser's record shows of a person behind it: a loaded asset, or a referrer.
import { SIGN_BIT } from '../../base/constants.js';
import { ENOUGH_NETWORKS, type SiteSigns } from '../../disguises/browser-rows.js';
import { hashNetwork, RowFlag } from '../../disguises/rows.js';
import { ClientAddress, RequestFlag, Slot } from '../../matcher/protocol.js';
import type { Batch } from './collector.js';
import { hasReferrer, type ReferrerOrigins } from './referrer-origins.js';

const FIRST_ERROR = 400;

/** Looks for each site's signs, until every site has enough. */
export class SignSearch {
  readonly bySite: SiteSigns[] = [];
  private missing = 0;

  /** The last of `sites` stands for all higher numbers. */
  note(batch: Batch, origins: ReferrerOrigins, sites: number): void {
    for (; this.bySite.length < sites; this.missing += 2 * ENOUGH_NETWORKS)
      this.bySite.push({ loadingAssets: new Set(), sendingDeepReferrers: new Set() });
    const { records } = batch.matcher;
    const lines = batch.browserRequests;
    for (let i = 0; i < lines.length && this.missing > 0; i++) {
      const record = lines[i] * Slot.Count;
      const { loadingAssets, sendingDeepReferrers } = this.bySite[Math.min(records[record + Slot.Site], sites - 1)];
      if (loadingAssets.size < ENOUGH_NETWORKS && isLoadedAsset(records, record))
        this.add(loadingAssets, networkHashOf(records, record));
      if (sendingDeepReferrers.size < ENOUGH_NETWORKS && origins.read(batch, record) & RowFlag.DeepReferrer)
        this.add(sendingDeepReferrers, networkHashOf(records, record));
    }
  }

  private add(networks: Set<number>, network: number): void {
    if (!networks.has(network)) this.missing--;
    networks.add(network);
  }
}

/** The second word of an IPv6 address, or a whole IPv4 address. */
export function clientLow(records: Int32Array, record: number): number {
  return records[record + Slot.Client + (records[record + Slot.Client] === 0 ? ClientAddress.Words - 1 : 1)];
}

export function networkHashOf(records: Int32Array, record: number): number {
  return hashNetwork(records[record + Slot.Client], clientLow(records, record));
}

/** 1 or 0. A log without statuses has the status 0. */
export function isLoadedAsset(records: Int32Array, record: number): number {
  return (
    ((0 - (records[record + Slot.Flags] & RequestFlag.Asset)) & (records[record + Slot.Status] - FIRST_ERROR)) >>>
    SIGN_BIT
  );
}

/** 1 if an asset was loaded as only a browser does it, or 0. */
export function givesAlibi(records: Int32Array, record: number): number {
  const isStyleOrScript = (0 - (records[record + Slot.Flags] & RequestFlag.StyleOrScript)) >>> SIGN_BIT;
  return isLoadedAsset(records, record) & (hasReferrer(records, record) | isStyleOrScript);
}
