// What the worst crawler or finding did, in a sentence, and what to do about it.
import type { ComponentChildren } from 'preact';
import { LEAST_OFFENCES } from '../../../answers/block/offenders.js';
import { NOBODYS } from '../../../answers/evidence/choose.js';
import { countOffences, OFFENCES, type Offence } from '../../../audit/offences.js';
import { refusalOf } from '../../../audit/refusal.js';
import { allOf, brief, capitalised, counted, minute, number } from '../../../base/words.js';
import type { Kind } from '../../../rules/crawlers/types.js';
import { natureOf } from '../../disguised.js';
import type { Options } from '../../invocation.js';
import { subjectOf } from '../../load.js';
import { Command } from '../parts/command.js';
import type { OfCrawler, View } from '../view.js';

const DEEDS: Record<Offence, (count: number) => string> = {
  disallowed: (count) => `made ${counted(count, 'request')} for disallowed pages`,
  tooFast: (count) => `came too fast ${count === 1 ? 'once' : `${number(count)} times`}`,
  offHours: (count) => `made ${counted(count, 'request')} outside the hours that robots.txt sets`,
};
/** A site may depend on the other kinds, so `block` spares them. */
const REFUSABLE: readonly Kind[] = ['ai-training', 'ai-search', 'seo', 'archive', 'unknown'];
/** Refusing some of their requests can cost a site its listing or its adverts. */
const NOT_TO_SLOW: readonly Kind[] = ['search', 'advertising'];

export function ViolatorStep({ row, view }: OfCrawler) {
  const { unexcused, identity, robotsTxt } = row;
  const deeds = allOf(
    OFFENCES.flatMap((offence) => (unexcused[offence] > 0 ? DEEDS[offence](unexcused[offence]) : [])),
  );
  const site = view.sites.length > 1 ? row.site : null;
  const knew = robotsTxt.beforeFirstOffence?.status === 200 ? ', although it had fetched robots.txt' : '';
  const ask = identity === 'unchecked' && row.operator ? 'Anyone can send this name. If it is real, ask' : 'Ask';
  const canWrite = identity !== 'impostor' && !NOBODYS.includes(row.name);
  const canRefuse = REFUSABLE.includes(row.kind) && countOffences(unexcused) >= LEAST_OFFENCES;
  const refuse = canWrite
    ? 'If it goes on, see whether it can be refused.'
    : 'There is nobody to write to, so see whether it can be refused.';
  const sentence = `${subjectOf(row)} ${deeds}${site ? ` on ${brief(site)}` : ''}${knew}.`;
  if (row.stoppedAfter)
    return step(sentence, <p>It has not done so since {row.stoppedAfter}, so there is nothing to do now.</p>);
  const letter = canWrite && (
    <Command view={view} name="evidence" options={{ crawler: [row.name] }}>
      {ask} its operator to stop. This drafts the letter, with the evidence, and sends nothing:
    </Command>
  );
  const isUndated = row.kind === 'search' && row.rules.some(({ version }) => view.result.robots[version].from === null);
  const doubt = isUndated && <p>Search engines seldom break a rule, so first make sure that it was in force then.</p>;
  return step(sentence, doubt, letter, (canRefuse || !canWrite) && blockCommand(view, refuse));
}

/** For the heaviest finding that the site still lets in, or a crawler that makes most of the load. */
export function LoadStep({ view }: { view: View }) {
  const entry = view.ranking.entries.find((each) =>
    each.kind === 'disguised'
      ? !refusalOf(each.finding)
      : each.kind === 'crawler' && !each.row.refusal && each.requests * 2 > view.ranking.requests,
  );
  if (!entry || entry.kind === 'browsers') return null;
  const load = `${counted(entry.requests, 'request')}, up to ${number(entry.peakPerMinute)} a minute`;
  if (entry.kind === 'disguised') {
    const { finding } = entry;
    const who = capitalised(brief(view.labels.name(finding)));
    const sentence = `${who} ${natureOf(finding)} under a browser’s name: ${load}, since ${minute(finding.began)}.`;
    return step(sentence, blockCommand(view, 'See what can be refused or slowed.', { disguised: true }));
  }
  const { row } = entry;
  if (row.identity === 'impostor' || NOBODYS.includes(row.name) || NOT_TO_SLOW.includes(row.kind)) return null;
  const throttle = blockCommand(view, 'If that strains the site, slow it down.', { throttle: [row.name] });
  return step(`${subjectOf(row)} is the busiest crawler, with ${load}.`, throttle);
}

const step = (sentence: string, ...advice: ComponentChildren[]) => (
  <div class="callout step">
    <strong>{sentence}</strong>
    {advice}
  </div>
);

const blockCommand = (view: View, purpose: string, options?: Options) => (
  <Command view={view} name="block" options={options}>
    {purpose} This shows the plan and how to get the server’s rules, and changes nothing:
  </Command>
);
