// The headline's sentences on the load: disguised requests, and crawlers or tools that make most of it.
import { isViolator } from '../audit/offences.js';
import { rankLoad, type LoadResult, type Ranking } from '../audit/ranking.js';
import { nowRefused } from '../audit/refusal.js';
import type { Burden, DisguisedFinding } from '../audit/result.js';
import { sumBy } from '../base/collections.js';
import { counted, number, percent } from '../base/words.js';
import { gotThrough, heavyAddressOf, NOTABLY_REFUSED, subjectOf } from './load.js';

/** Fewer requests are no flood, whatever their share. */
const LEAST_REQUESTS = 1000;
/** With this share of the requests, disguised ones come before the verdicts. */
const LEADING_SHARE = { withViolators: 0.5, without: 0.05 };

/** With `leads`, the load matters more than the verdicts, so it comes first. */
export function describeFlood(result: LoadResult): { sentences: string[]; leads: boolean } {
  const ranking = rankLoad(result);
  const [disguised, named] = [describeDisguised(result.disguised, ranking.requests), describeNamed(ranking)];
  const share = result.load.disguised / ranking.requests;
  const leads = result.crawlers.some(isViolator)
    ? share >= LEADING_SHARE.withViolators
    : share >= LEADING_SHARE.without || named.length > 0;
  return { sentences: [...named, ...disguised], leads };
}

function describeDisguised(findings: readonly DisguisedFinding[], all: number): string[] {
  if (findings.length === 0) return [];
  const requests = sumBy(findings, (finding) => finding.requests);
  const refused = sumBy(findings, (finding) => finding.refused);
  const probes = sumBy(findings, (finding) => (finding.probing ? finding.requests : 0));
  const who = probes === requests ? 'probes' : probes > 0 ? 'crawlers and probes' : 'crawlers';
  const found = `${counted(requests, 'request')} (${percent(requests, all)}) seem to come from ${who} disguised as browsers.`;
  const now = describeNowRefused(findings);
  if (now) return [found, now];
  if (refused < requests * NOTABLY_REFUSED) return [found];
  const through = refused < requests ? number(requests - refused) : 'none';
  return [found, `${number(refused)} of them were refused, and ${through} got through.`];
}

/** Empty unless those that are now refused made most of the requests, so that a small success hides no flood. */
function describeNowRefused(findings: readonly DisguisedFinding[]): string {
  const now = nowRefused(findings);
  if (sumBy(now, ({ subject }) => subject.requests) * 2 <= sumBy(findings, ({ requests }) => requests)) return '';
  const who =
    now.length === findings.length ? 'They' : `${number(now.length)} of the ${number(findings.length)} findings`;
  const verb = now.length === 1 && findings.length > 1 ? 'is' : 'are';
  const refusals = now.map(({ refusal }) => refusal);
  return `${who} ${verb} now refused: ${gotThrough(refusals, verb === 'is' ? 'its' : 'their')}.`;
}

/** The site's own requests and refused ones are no crawling. */
function describeNamed({ entries, requests: all }: Ranking): string[] {
  const admitted = ({ requests, refused }: Burden): number => requests - refused;
  const crawlers = entries.flatMap((entry) => (entry.kind === 'crawler' ? [entry] : []));
  const together = sumBy(crawlers, admitted);
  if (together < LEAST_REQUESTS || together * 2 <= sumBy(entries, admitted)) return [];
  const [{ row, requests, refused, peakPerMinute }] = crawlers.sort((a, b) => admitted(b) - admitted(a));
  const share = percent(requests, all);
  const ofAll = sumBy(crawlers, (entry) => entry.requests);
  if (requests * 2 <= all)
    return [`Crawlers and tools made ${percent(ofAll, all)} of requests. ${subjectOf(row)} made ${share}.`];
  const figures = [
    counted(requests, 'request') + (refused > 0 ? ` (${number(refused)} refused)` : ''),
    heavyAddressOf(row),
    `up to ${number(peakPerMinute)} a minute`,
  ];
  return [`${subjectOf(row)} made ${share} of the load: ${figures.filter(Boolean).join(', ')}.`];
}
