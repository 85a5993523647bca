// A disguised finding in the words that all reports share.
import prettyBytes from 'pretty-bytes';
import { refusalOf } from '../audit/refusal.js';
import type { DisguisedFinding } from '../audit/result.js';
import { allOf, counted, minute, number } from '../base/words.js';
import { serverTime } from './cost.js';
import { gotThrough } from './load.js';
import { present, readablePath } from './words.js';

export const INFERENCE =
  "These requests have browsers' user-agents, but seem to come from programs. That is inferred from their behaviour, and is no verdict.";

/** What a finding seems to be, to follow its name. */
export function natureOf(finding: DisguisedFinding): string {
  const nature = finding.probing ? 'seems to be probing for holes' : 'seems to be crawling';
  return refusalOf(finding) ? `${nature}, and is refused` : nature;
}

/** A finding's figures, by their labels. They hold no text from a log. */
export function factsOf(finding: DisguisedFinding): Record<string, string> {
  const { requests, clients, bytes, peakPerMinute, serverErrors, refused, disallowed, estimate } = finding;
  const from = clients > 1 ? ` from ${counted(clients, 'client')}` : '';
  const time = serverTime(finding);
  const refusal = refusalOf(finding);
  return {
    Load: `${counted(requests, 'request')}${from}, up to ${number(peakPerMinute)} a minute${estimate ? ' (estimated from a sample)' : ''}`,
    Cost: allOf(present(prettyBytes(bytes), time && `${time} of server time`, counted(serverErrors, 'server error'))),
    Began: `${minute(finding.began)}, last seen ${minute(finding.lastSeen)}`,
    ...(refused > 0 && { Refused: `${counted(refused, 'request')}; ${number(requests - refused)} got through` }),
    ...(refusal &&
      refusal.admitted < requests - refused && { Since: `${minute(refusal.since)}, ${gotThrough([refusal])}` }),
    ...(disallowed > 0 && { Robots: `${counted(disallowed, 'request')} for disallowed paths` }),
  };
}

/** Past its limit of shapes, the scan counts the rest under an empty one. */
export function shapeName(shape: string): string {
  return readablePath(shape) || '(other shapes)';
}
