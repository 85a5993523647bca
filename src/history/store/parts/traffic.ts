// The shape of a part's findings of disguised crawlers, and of its totals of other browsers' requests.
import * as v from 'valibot';
import { parseRange } from '../../../base/addresses.js';
import { isoTime, secondsOf } from '../../../base/time.js';
import type { BrowserTraffic } from '../../../tally/browser-traffic.js';

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const Text = v.string();
const Moment = v.pipe(
  Text,
  v.check((text) => isoTime(secondsOf(text)) === text),
);
/** `block` copies these into a server's configuration, so they may hold nothing that its syntax acts on in quotes. */
const Patterns = v.pipe(v.array(v.pipe(Text, v.regex(/^[\w /.:?*+|&=^$()[\]-]+$/))), v.minLength(1));
const Hours = v.array(v.tuple([v.pipe(Count, v.maxValue(2 ** 32 - 1)), Count, Count]));

const BURDEN = {
  requests: Count,
  bytes: Amount,
  serverMillis: v.nullable(Amount),
  serverErrors: Count,
  refused: Count,
  peakPerMinute: Count,
};

const Finding = v.pipe(
  v.object({
    kind: v.picklist(['address', 'network', 'agent', 'swarm']),
    site: v.nullable(Text),
    from: v.nullable(Text),
    name: Text,
    ...BURDEN,
    probing: v.boolean(),
    reasons: v.array(Text),
    disallowed: Count,
    rules: v.array(v.object({ version: Count, line: Count, text: Text, requests: Count })),
    shapes: v.array(v.object({ shape: Text, requests: Count })),
    clients: Count,
    firstSeen: Moment,
    lastSeen: Moment,
    began: Moment,
    ending: v.object({ at: Moment, refusal: v.nullable(v.object({ since: Moment, refused: Count, admitted: Count })) }),
    estimate: v.boolean(),
    lookalike: v.nullable(
      v.object({
        urls: v.optional(Patterns),
        agents: v.optional(Patterns),
        referrer: v.optional(v.picklist(['none', 'noPath'])),
        own: Amount,
        others: Amount,
        limit: v.object({ perMinute: v.pipe(Count, v.minValue(1)), own: Amount, others: Amount }),
      }),
    ),
  }),
  v.check(({ kind, from }) =>
    kind === 'address' || kind === 'network' ? parseRange(from ?? '') !== null : from === null,
  ),
  v.check(
    ({ requests, disallowed, firstSeen, lastSeen }) => requests >= Math.max(1, disallowed) && firstSeen <= lastSeen,
  ),
);

export const Traffic: v.GenericSchema<BrowserTraffic> = v.pipe(
  v.object({
    findings: v.array(Finding),
    browsers: v.object(BURDEN),
    referrals: v.optional(
      v.object({ hasReferrers: v.boolean(), byOperator: v.array(v.object({ operator: Text, hours: Hours })) }),
    ),
    canTell: v.boolean(),
    blindSpots: v.array(Text),
    hours: v.object({ browsers: Hours, findings: v.array(Hours) }),
  }),
  v.check(({ findings, hours }) => findings.length === hours.findings.length),
);
