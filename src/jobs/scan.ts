// The first half of an audit, for logs that are spread over machines.
import { summariseInput } from '../audit/input-summary.js';
import type { AuditResult } from '../audit/result.js';
import { settingsOf } from '../history/store/parts/settings.js';
import { packPart } from '../history/store/parts/write.js';
import type { LogOptions } from '../read/options.js';
import type { EarlierRuns } from '../read/repeats/plan.js';
import { problemsOf } from '../tally/input.js';
import type { RuleOptions } from './options.js';
import { collectorsFor, loadRules, periodOf, scanLogs } from './audit-route.js';

export interface ScanOptions extends LogOptions, RuleOptions {}

export interface ScanResult extends Pick<AuditResult, 'complete' | 'problems' | 'input'> {
  /** The partial result, to be saved as a file for `report`. */
  part: Buffer;
}

const NOTHING_EARLIER: EarlierRuns = { resumedBy: () => undefined, logsDuring: () => [], idsDuring: () => [] };

/** Reads logs into a partial result. As with `analyze`, a log that cannot be read or understood does not throw. */
export async function scan(options: ScanOptions): Promise<ScanResult> {
  const rules = await loadRules(options);
  const traced = await scanLogs(options, rules, collectorsFor({ detail: false }, { sample: true }), NOTHING_EARLIER);
  const { files } = traced.tally;
  const problems = problemsOf(files);
  const part = packPart(traced, settingsOf(rules, options, periodOf(options)), rules);
  return { complete: problems.length === 0, problems, input: summariseInput(files), part };
}
