// Makes server rules against the violators and impostors in logs or stored history. It applies nothing.
import { makeBlockList } from '../answers/block/block-list.js';
import type { BlockList } from '../answers/block/result.js';
import { checkTargets, rangesIn, type Targets } from '../answers/block/targets.js';
import { withSource, type SourceOptions } from './source.js';
import { asksForIdentity } from './audit-route.js';

export type BlockOptions = SourceOptions &
  Partial<Targets> & {
    /** Whether to add rules against crawlers that pose as browsers. */
    disguised?: boolean;
  };

export async function block(options: BlockOptions): Promise<BlockList> {
  const { add = [], throttle = [], spare = [], disguised = false } = options;
  checkTargets({ add, throttle, spare });
  const addressTotals = asksForIdentity(options) || disguised || rangesIn(add).length > 0;
  return withSource({ ...options, detail: false }, { addressTotals }, (audited) =>
    makeBlockList({ ...audited, add, throttle, spare, disguised }),
  );
}
