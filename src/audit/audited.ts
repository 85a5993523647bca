// What every answer is made from.
import type { AuditResult } from './result.js';
import type { Identities } from '../identity/types.js';
import type { Catalog } from '../rules/crawlers/catalog.js';
import type { Rulebook } from '../rules/sites/rulebook.js';
import type { Tally } from '../tally/tally.js';

/** A tally as it may be shown, its audit, and what it was judged by. */
export interface AuditedTally {
  tally: Tally;
  result: AuditResult;
  rulebook: Rulebook;
  catalog: Catalog;
  /** Undefined if nobody asked for names to be checked. */
  identities: Identities | undefined;
  /** What was in force: for history, as the nightly runs had it unless it was given. */
  tolerance: number;
  trustedProxies: readonly string[] | undefined;
}
