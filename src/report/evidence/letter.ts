// The words of a crawler's file, from the site to the operator: courteous, and claiming no more than the logs show.
import type { CitedRobots, EvidenceCase, EvidenceFile } from '../../answers/evidence/result.js';
import { sumBy } from '../../base/collections.js';
import { allOf, allOfFirst, counted, moment } from '../../base/words.js';
import { columns, heading, lines, paragraph, span, type Block } from './blocks.js';
import { describeCase, describeCounts, describeLoad, seconds, type NameVersion } from './case.js';

const DAYS_TO_REPLY = 14;
const MOST_RULES = 3;

export function composeLetter(file: EvidenceFile): Block[] {
  const nameVersion: NameVersion = (version) =>
    file.robots.length > 1
      ? `robots.txt no. ${file.robots.findIndex((cited) => cited.version === version) + 1}`
      : 'robots.txt';
  return [
    ...opening(file),
    ...file.cases.flatMap((each) => describeCase(each, file, nameVersion)),
    ...file.robots.flatMap((cited) => describeRobots(cited, file, nameVersion)),
    ...declaredPolicy(file),
    ...method(file),
  ];
}

function opening(file: EvidenceFile): Block[] {
  const { evidenceFor: name, operator, period, cases, impostorRequests, declared } = file;
  const sites = [...new Set(cases.flatMap(({ site }) => site ?? []))];
  const facts = [
    ['Crawler:', name],
    ['Operator:', operator],
    ['Contact page:', declared.page],
    ['Site:', sites.join(', ')],
    ['Logs cover:', `${span(period.from, period.until)} UTC`],
  ].filter((row): row is string[] => Boolean(row[1]));
  return [
    { kind: 'title', text: `Record of requests by ${name}${sites.length === 1 ? ` to ${sites[0]}` : ''}` },
    ...lines(columns(facts)),
    ...paragraph(operator === null ? 'Hello,' : `Hello ${operator} team,`),
    ...paragraph(...finding(file)),
    ...paragraph(
      cases.some(({ identity }) => identity === 'unchecked') &&
        `Anyone can send this name, and we have not confirmed that ${cases.some(({ identity }) => identity === 'verified') ? 'the requests marked "name only claimed"' : 'these requests'} are yours.`,
      file.sharedSoftware &&
        'Many unrelated people run this software, so each request is a matter for whoever holds its address, and not for the maker.',
      impostorRequests > 0 &&
        `We have left out ${counted(impostorRequests, 'request')} that used the name from addresses shown not to be yours, and do not attribute any such request to you.`,
      !file.complete && 'Some of our logs could not be read, so this record is incomplete.',
    ),
    ...(file.verdict === 'violator' ? askForChanges(file) : []),
  ];
}

function finding({ evidenceFor: name, verdict, cases }: EvidenceFile): string[] {
  if (verdict === null) return [`Our logs hold no request that we attribute to ${name}. We have no complaint.`];
  const outcomes = {
    clean: 'No request went against our robots.txt. We have no complaint.',
    excused:
      'Wherever the requests differ from what our robots.txt asks there is a reason, given below. We have no complaint.',
    unjudged: 'The requests were not compared with a robots.txt, so we make no claim about them.',
  };
  const sentences = (identity: EvidenceCase['identity'], source: string): string[] => {
    const own = cases.filter((each) => each.identity === identity);
    if (own.length === 0) return [];
    const counts = describeCounts({
      disallowed: sumBy(own, ({ charged }) => charged.disallowed),
      tooFast: sumBy(own, ({ charged }) => charged.tooFast),
      offHours: sumBy(own, ({ charged }) => charged.offHours),
    });
    const requests = sumBy(own, (each) => each.requests);
    const seen = `Our logs show ${counted(requests, 'request')} ${source}.`;
    return [seen, ...(counts.length > 0 ? [`Of these, ${allOf(counts)}.`] : []), describeLoad(own)];
  };
  return [
    ...sentences('verified', `by ${name} from addresses verified as yours`),
    ...sentences(
      'unchecked',
      `under the name ${name}${cases.some(({ identity }) => identity === 'verified') ? ' from other addresses' : ''}`,
    ),
    ...(verdict === 'violator' ? [] : [outcomes[verdict]]),
  ];
}

function describeRobots(cited: CitedRobots, { evidenceFor: name }: EvidenceFile, nameVersion: NameVersion): Block[] {
  return [
    heading(`Our ${nameVersion(cited.version)}`),
    ...paragraph(
      cited.from !== null && `In force from ${moment(cited.from)} UTC.`,
      "The SHA-256 of the file's bytes, as sha256sum prints it:",
    ),
    ...lines([cited.sha256]),
    ...paragraph(
      cited.lines.length > 0
        ? `The lines that apply to ${name}, without comments:`
        : `No group in it applies to ${name}.`,
    ),
    ...lines([
      ...columns(cited.lines.map(({ line, text }) => [`line ${line}`, text])),
      cited.otherLines > 0 && `... and ${counted(cited.otherLines, 'more rule')}`,
    ]),
  ];
}

function declaredPolicy({ declared: { summary, page } }: EvidenceFile): Block[] {
  if (summary === null) return [];
  return [
    heading('Your published policy'),
    ...paragraph('As we understand it, in our own words:', summary),
    ...lines([page]),
  ];
}

function method({ cases, redacted, assumedZones }: EvidenceFile): Block[] {
  if (cases.length === 0) return [];
  return [
    heading('How to read this'),
    ...paragraph(
      'This record was made from our access logs with crawlwatch. Allow and Disallow are read as RFC 9309 says.',
      'Times are UTC, and are the start of a request where the log gives its duration.',
      assumedZones.length > 0 && `Logged times that name no time zone were read as ${allOf(assumedZones)}.`,
      'Each request is cited by log file and line number, with its fields as logged.',
      redacted && 'Query values are replaced with REDACTED, except for what a rule itself spells out.',
      'A request may count both as disallowed and as too fast.',
    ),
  ];
}

/** One change for each kind of offence that the letter charges, and a reply. */
function askForChanges({ cases, sharedSoftware }: EvidenceFile): Block[] {
  const isClaimed = cases.some(({ identity, verdict }) => identity === 'unchecked' && verdict === 'violator');
  const sites = new Set(cases.map(({ site }) => site));
  const changes = cases.flatMap((each) =>
    changesFor(each, sharedSoftware).map(
      (change) => `${change}${sites.size > 1 && each.site ? ` on ${each.site}` : ''}.`,
    ),
  );
  const asks = [
    ...new Set(changes),
    `Tell us within ${DAYS_TO_REPLY} days what caused this, and from which date it will stop.`,
  ];
  return [
    ...paragraph(
      isClaimed ? 'If the requests are not yours, please tell us. If they are, we' : 'We',
      'ask this of you:',
    ),
    ...asks.flatMap((ask, index) => paragraph(`(${index + 1}) ${ask}`)),
    ...paragraph('The details follow. If we have misread anything, we would be glad to hear it. Thank you.'),
  ];
}

function changesFor({ charged, rules, pace, hours }: EvidenceCase, perAddress: boolean): string[] {
  const quoted = [...new Set(rules.map(({ text }) => `"${text}"`))];
  const rate = pace ? `Make at most one request every ${seconds(pace.delay)}` : 'Keep the delay in robots.txt';
  return [
    charged.disallowed > 0 && `Stop requesting the paths that fall under ${allOfFirst(quoted, MOST_RULES)}`,
    charged.tooFast > 0 && `${rate}, ${perAddress ? 'from each address' : 'over all your addresses together'}`,
    hours !== null && `Crawl only within "${hours.text}" (UTC)`,
  ].filter((change) => change !== false);
}
