// What a browser's record shows of a person behind it: a loaded asset, or a referrer.
import { Char } from '../../base/ascii.js';
import { ENOUGH_NETWORKS, type SiteSigns } from '../../disguises/browser-rows.js';
import { hashNetwork, RowFlag } from '../../disguises/rows.js';
import type { Matcher } from '../../matcher/matcher.js';
import { ClientAddress, RequestFlag, Slot } from '../../matcher/protocol.js';

/** The slash that begins a referrer's path lies at least this far into it. */
const SCHEME_AND_HOST = 9;
const FIRST_ERROR = 400;

/** Looks for each site's signs, until every site has enough. */
export class SignSearch {
  readonly bySite: SiteSigns[] = [];
  private missing = 0;

  /** The last of `sites` stands for all higher numbers. */
  note(matcher: Matcher, lines: Int32Array, sites: number): void {
    for (; this.bySite.length < sites; this.missing += 2 * ENOUGH_NETWORKS)
      this.bySite.push({ loadingAssets: new Set(), sendingDeepReferrers: new Set() });
    const { records } = matcher;
    for (let i = 0; i < lines.length && this.missing > 0; i++) {
      const record = lines[i] * Slot.Count;
      const { loadingAssets, sendingDeepReferrers } = this.bySite[Math.min(records[record + Slot.Site], sites - 1)];
      if (loadingAssets.size < ENOUGH_NETWORKS && isLoadedAsset(records, record))
        this.add(loadingAssets, networkHashOf(records, record));
      if (sendingDeepReferrers.size < ENOUGH_NETWORKS && referrerFlags(matcher, record) & RowFlag.DeepReferrer)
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
    Number((records[record + Slot.Flags] & RequestFlag.Asset) !== 0) &
    Number(records[record + Slot.Status] < FIRST_ERROR)
  );
}

/** 1 if an asset was loaded as only a browser does it, or 0. */
export function givesAlibi(records: Int32Array, record: number): number {
  const isStyleOrScript = Number((records[record + Slot.Flags] & RequestFlag.StyleOrScript) !== 0);
  return isLoadedAsset(records, record) & (Number(hasReferrer(records, record)) | isStyleOrScript);
}

/** Servers write `-` for none. */
export function hasReferrer(records: Int32Array, record: number): boolean {
  return records[record + Slot.Referrer + 1] - records[record + Slot.Referrer] > 1;
}

export function referrerFlags({ bytes, records }: Matcher, record: number): number {
  if (!hasReferrer(records, record)) return 0;
  const start = records[record + Slot.Referrer];
  const end = records[record + Slot.Referrer + 1];
  let slash = start + SCHEME_AND_HOST;
  while (slash < end && bytes[slash] !== Char.Slash) slash++;
  // JSON may write each slash as `\/`, so that the scheme's second one lies further on.
  if (bytes[start + SCHEME_AND_HOST] === Char.Slash) for (slash++; slash < end && bytes[slash] !== Char.Slash;) slash++;
  return slash + 1 < end ? RowFlag.Referrer | RowFlag.DeepReferrer : RowFlag.Referrer;
}
