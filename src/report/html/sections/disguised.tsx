// What seems to be crawlers that pose as browsers, each with its figures and the reasons.
import type { DisguisedFinding } from '../../../audit/result.js';
import { brief, counted, number } from '../../../base/words.js';
import { factsOf, INFERENCE, natureOf, shapeName } from '../../disguised.js';
import { Code, Entry, Facts, lines, More, Name } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST = { findings: 40, rules: 5, open: 3 };

export function disguisedSection(view: View): Section | null {
  const { disguised } = view.result;
  if (disguised.length === 0) return null;
  const shown = disguised.slice(0, MOST.findings * view.room);
  return {
    id: 'disguised',
    tab: 'Disguised',
    title: 'Disguised as browsers',
    lead: INFERENCE,
    content: (
      <div class="card profiles">
        {shown.map((finding, index) => entryOf(finding, index < MOST.open, view))}
        <More count={disguised.length - shown.length} noun="finding" />
      </div>
    ),
  };
}

function entryOf(finding: DisguisedFinding, open: boolean, { labels }: View) {
  const line = (text: string, requests: number) => [
    <Code text={text} />,
    ' ',
    <span class="faint">{number(requests)}</span>,
  ];
  const summary = [
    <Name name={brief(labels.name(finding))} remark={natureOf(finding)} />,
    <span class="tight faint">{counted(finding.requests, 'request')}</span>,
  ];
  const facts = {
    Why: finding.reasons.join(' '),
    ...factsOf(finding),
    Rules: lines(finding.rules.slice(0, MOST.rules).map((rule) => line(labels.rule(rule), rule.requests))),
    URLs: lines(finding.shapes.map(({ shape, requests }) => line(shapeName(shape), requests))),
  };
  return (
    <Entry open={open} summary={summary}>
      <Facts facts={facts} />
    </Entry>
  );
}
