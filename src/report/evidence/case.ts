// The part of a letter that is about one site.
import prettyBytes from 'pretty-bytes';
import type { BrokenRule, EvidenceCase, EvidenceFile } from '../../answers/evidence/result.js';
import type { LoggedAt, RobotsCitation, RobotsFetch } from '../../audit/result.js';
import { maxOf, sumBy } from '../../base/collections.js';
import { secondsOf } from '../../base/time.js';
import { allOf, counted, moment, number } from '../../base/words.js';
import { present } from '../words.js';
import { columns, heading, lines, paragraph, span, subheading, type Block } from './blocks.js';

export type NameVersion = (version: number) => string;

const place = ({ file, line }: LoggedAt): string => `${file}:${line}`;
const status = (code: number): string => (code === 0 ? '-' : String(code));
export const seconds = (value: number): string => `${Number(value.toFixed(3))} s`;

export function describeCounts({ disallowed, tooFast, offHours }: EvidenceCase['charged']): string[] {
  return present(
    disallowed > 0 && `${number(disallowed)} asked for a path that robots.txt disallows`,
    tooFast > 0 && `${number(tooFast)} came sooner than the delay in robots.txt allows`,
    offHours > 0 && `${number(offHours)} came outside the Visit-time in robots.txt`,
  );
}

/** Each case has its own busiest minute, so of several only the least that holds for all can be stated. */
export function describeLoad(cases: readonly EvidenceCase[]): string {
  const bytes = sumBy(cases, (each) => each.bytes);
  const most = maxOf(cases, (each) => each.peakPerMinute);
  const peak = `${cases.length > 1 ? 'at least ' : ''}${counted(most, 'request')}`;
  return `${bytes > 0 ? `We sent ${prettyBytes(bytes)} in all, and the` : 'The'} busiest minute had ${peak}.`;
}

export function describeCase(each: EvidenceCase, file: EvidenceFile, nameVersion: NameVersion): Block[] {
  const cite = ({ version, line, text }: RobotsCitation): string => `${nameVersion(version)}, line ${line}: ${text}`;
  const agents = each.userAgents.filter((agent) => agent !== '');
  return [
    heading(
      `Requests to ${each.site ?? 'our site'} (${each.identity === 'verified' ? 'verified' : 'name only claimed'})`,
    ),
    ...paragraph(
      `${counted(each.requests, 'request')}, from ${span(each.firstSeen, each.lastSeen)}.`,
      file.cases.length > 1 && describeLoad([each]),
      file.robots.length > 1 &&
        each.versions.length > 0 &&
        `Compared with ${allOf(each.versions.map(nameVersion))}, below.`,
      agents.length > 0 && (agents.length > 1 ? 'User-agents in our samples:' : 'User-agent in our samples:'),
    ),
    ...lines(agents),
    ...disallowed(each, cite),
    ...pace(each, cite, file.sharedSoftware),
    ...hours(each, cite),
    ...excused(each),
    ...fetches(each),
    ...addresses(each, file),
  ];
}

type Cite = (citation: RobotsCitation) => string;

function disallowed({ charged, rules }: EvidenceCase, cite: Cite): Block[] {
  if (charged.disallowed === 0) return [];
  const rest = charged.disallowed - sumBy(rules, (rule) => rule.charged);
  const describe = (rule: BrokenRule): Block[] => [
    ...paragraph(
      `${counted(rule.charged, 'request')} against this rule, the first at ${moment(rule.first.time)} (${place(rule.first)}):`,
    ),
    ...lines([
      cite(rule),
      ...rule.samples.flatMap((sample) => [
        '',
        `${moment(sample.time)}  ${sample.address}  ${place(sample)}`,
        `  ${sample.method} ${sample.path}${sample.status > 0 ? `  (answered ${sample.status})` : ''}`,
      ]),
    ]),
  ];
  return [
    subheading(`Disallowed paths: ${counted(charged.disallowed, 'request')}`),
    ...rules.flatMap(describe),
    ...paragraph(rest > 0 && `${counted(rest, 'more request')} went against other rules.`),
  ];
}

function pace({ charged, pace }: EvidenceCase, cite: Cite, perAddress: boolean): Block[] {
  if (charged.tooFast === 0) return [];
  const opening = [
    subheading(`Too fast: ${counted(charged.tooFast, 'request')}`),
    ...paragraph(
      'This is the fewest that would have to go for the rest to keep the delay,',
      perAddress ? 'for each address alone.' : 'over all addresses together.',
      'Fetches of robots.txt do not count. We know that RFC 9309 sets no delay; if you offer another way to ask for one, please tell us.',
    ),
  ];
  if (!pace) return opening;
  const { run, requests } = pace;
  const cut = requests > run.length ? run.length / 2 : -1;
  const rows = columns([
    ['Time', 'Gap', 'Address', 'Status', 'Log line'],
    ...run.map((request, index) => [
      moment(request.time),
      index === 0 || index === cut ? '' : seconds(secondsOf(request.time) - secondsOf(run[index - 1].time)),
      request.address,
      status(request.status),
      place(request),
    ]),
  ]);
  if (cut > 0) rows.splice(cut + 1, 0, `... ${counted(requests - run.length, 'more request')} ...`);
  return [
    ...opening,
    ...lines([cite(pace)]),
    ...paragraph(
      `For example, these ${number(requests)} consecutive requests came ${pace.seconds === 0 ? 'in the same second' : `within ${seconds(pace.seconds)}`}.`,
      `A delay of ${seconds(pace.delay)}, with ${seconds(pace.tolerance)} of tolerance, allows ${number(pace.allowed)} in that time.`,
      "Requests that followed a redirect or a HEAD, and a page's assets, are not among them.",
    ),
    ...lines(rows),
  ];
}

function hours({ charged, hours }: EvidenceCase, cite: Cite): Block[] {
  if (!hours) return [];
  return [
    subheading(`Outside the Visit-time: ${counted(charged.offHours, 'request')}`),
    ...paragraph(`The first came at ${moment(hours.first.time)} (${place(hours.first)}).`),
    ...lines([cite(hours)]),
  ];
}

function excused({ excused, explanations }: EvidenceCase): Block[] {
  const counts = describeCounts(excused);
  if (counts.length === 0) return [];
  return [
    subheading('Not held against the crawler'),
    ...paragraph(`We make no complaint about these requests: ${allOf(counts)}.`),
    ...explanations.flatMap((explanation) => paragraph(`Reason: ${explanation}`)),
  ];
}

function fetches({ fetches: { count, latest }, afterReading: after }: EvidenceCase): Block[] {
  const row = (fetch: RobotsFetch): string[] => [moment(fetch.time), `answered ${status(fetch.status)}`, place(fetch)];
  return [
    subheading('Its fetches of robots.txt'),
    ...paragraph(
      after &&
        `It fetched robots.txt at ${moment(after.fetch.time)} (${place(after.fetch)}, answered ${after.fetch.status}), before the request of ${moment(after.request.time)} (${place(after.request)}) that is cited above.`,
      count === 0
        ? 'The logs of this period show no fetch. It may have fetched the file earlier, or under another name.'
        : `The logs of this period show ${counted(count, 'fetch', 'fetches')}${count > latest.length ? '. The latest' : ''}:`,
    ),
    ...lines(columns(latest.map(row))),
  ];
}

function addresses(
  { addresses: { listed, others, otherRequests }, identity }: EvidenceCase,
  { verification }: EvidenceFile,
): Block[] {
  if (listed.length === 0)
    return [subheading('Addresses'), ...paragraph('Our logs record no address for these requests.')];
  const isVerified = identity === 'verified';
  const table = lines([
    ...columns([
      ['Address', 'Requests', 'First', 'Last', isVerified ? 'Verified' : ''],
      ...listed.map((use) => [
        use.address,
        number(use.requests),
        moment(use.first),
        moment(use.last),
        use.verifiedBy.join('; '),
      ]),
    ]),
    others > 0 &&
      `... and ${counted(others, 'more address', 'more addresses')} with ${counted(otherRequests, 'request')}`,
  ]);
  const title = subheading(`Addresses: ${number(listed.length + others)}`);
  const means = lines([
    ...(verification?.lists ?? []).map((url) => `Address list: ${url}`),
    ...(verification?.hostnames ?? []).map((name) => `Reverse DNS, confirmed by a forward look-up: ${name}`),
  ]);
  if (isVerified) return [title, ...table, ...paragraph('The means of verification that you publish:'), ...means];
  return [
    title,
    ...table,
    ...paragraph(
      'None of these is verified: the name is only what the user-agent claims. If they are not yours, please tell us.',
      means.length > 0
        ? 'They can be checked against:'
        : 'We know of no published way to check them; a WHOIS look-up shows who holds each.',
    ),
    ...means,
  ];
}
