import { countsAsOk } from '../../base/statuses.js';
import { RequestFlag } from '../../matcher/protocol.js';
import type { Run } from '../../tally/runs.js';

/** Whether a request got a page or a document, which a sitemap could list. */
export function isServedPage({ traits, requests }: Run, index: number): boolean {
  return !((traits ?? 0) & RequestFlag.NotPage & ~RequestFlag.Document) && countsAsOk(requests.status[index]);
}
