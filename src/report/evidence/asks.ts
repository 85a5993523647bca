// What a letter asks of the operator: one change for each kind of offence that it charges, and a reply.
import type { EvidenceCase, EvidenceFile } from '../../answers/evidence/result.js';
import { allOfFirst } from '../../base/words.js';
import { paragraph, type Block } from './blocks.js';
import { seconds } from './case.js';

const DAYS_TO_REPLY = 14;
const MOST_RULES = 3;

export function askForChanges({ cases, sharedSoftware }: EvidenceFile): Block[] {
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
      isClaimed
        ? 'If the requests are not yours, please tell us. If they are, we ask this of you:'
        : 'We ask this of you:',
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
