// Each robots.txt: its mistakes, what changed from the version before, and its lines with their hits.
import type { AuditResult, RobotsFinding } from '../../../audit/result.js';
import { addTo } from '../../../base/collections.js';
import { brief, minute, number, someOf } from '../../../base/words.js';
import { compareRobots, type EditedLine } from '../../../rules/robots/compare.js';
import { parseRobots } from '../../../rules/robots/parse.js';
import { Badge, Code, Entry, More, Name } from '../parts/text.js';
import type { Section, View } from '../view.js';
import { RobotsListing } from './robots-listing.js';

const MOST = { files: 12, lines: 1500, linesOfOne: 400, findings: 8, edits: 25 };

export function robotsSection(view: View): Section | null {
  const { result, room } = view;
  const { robots, robotsFindings, detail, period } = result;
  if (!detail || robots.length === 0) return null;
  const latestFirst = [...robots.keys()].sort((a, b) => (robots[b].from ?? '').localeCompare(robots[a].from ?? ''));
  const isLater = (version: number) => period !== null && (robots[version].from ?? '') > period.until;
  const shown = latestFirst.toSorted((a, b) => Number(isLater(a)) - Number(isLater(b))).slice(0, MOST.files);
  const mostLines = Math.floor(room * Math.min(MOST.linesOfOne, MOST.lines / shown.length));
  const findings = robotsFindings.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  const entryOf = (version: number, index: number) => {
    const { host, source, from } = robots[version];
    const file = detail.robots[version];
    const previous = latestFirst.slice(latestFirst.indexOf(version) + 1).find((other) => robots[other].host === host);
    const name = host === null ? 'robots.txt' : `${brief(host)}/robots.txt`;
    const summary = [
      <Name name={name} remark={brief(source.replace(/^(?!https?:).*[\\/]/, ''))} />,
      from && <span class="faint">{`from ${minute(from)}${isLater(version) ? ', after this period' : ''}`}</span>,
    ];
    return (
      <Entry open={index === 0 && !isLater(version)} summary={summary}>
        {previous !== undefined && <Edits before={detail.robots[previous].text} after={file.text} />}
        <RobotsListing file={file} tooFast={tooFastByLine(result, version)} room={mostLines} />
      </Entry>
    );
  };
  return {
    id: 'robots',
    tab: 'robots.txt',
    title: 'The rules: robots.txt',
    lead: 'Beside each Allow and Disallow line is the number of crawler requests that it decided, excused or not.',
    content: (
      <>
        {findings.slice(0, MOST.findings).map((finding) => mistake(finding, view))}
        <More count={findings.length - MOST.findings} noun="finding" />
        <div class="card profiles">
          {shown.map(entryOf)}
          <More count={robots.length - shown.length} noun="file" />
        </div>
      </>
    ),
  };
}

function tooFastByLine({ crawlers }: AuditResult, version: number): Map<number, number> {
  const counts = new Map<number, number>();
  for (const rule of crawlers.flatMap(({ pace }) => pace?.rules ?? []))
    if (rule.version === version) addTo(counts, rule.line, rule.requests);
  return counts;
}

function mistake(finding: RobotsFinding, { result, labels }: View) {
  const { message, effect, fix, version, severity } = finding;
  return (
    <div class={`callout ${severity === 'note' ? 'note' : 'caution'}`}>
      <strong>{message}</strong>
      <p>{effect}</p>
      <p>
        <b>Fix:</b> {fix} <small>{`${result.robots[version].host ?? ''} ${labels.place(finding)}`}</small>
      </p>
    </div>
  );
}

function Edits({ before, after }: { before: string | null; after: string | null }) {
  const comparison = before !== null && after !== null && compareRobots(parseRobots(before), parseRobots(after));
  if (!comparison)
    return <p class="aside">It is not compared with the version before, since one of them is missing or too long.</p>;
  const { added, removed } = comparison;
  const list = (verb: string, lines: EditedLine[]) => (
    <>
      {lines.slice(0, MOST.edits).map(({ text, agents }) => (
        <li>
          <Badge kind={verb.toLowerCase()}>{verb}</Badge> <Code text={text} />{' '}
          {agents.length > 0 && <small>for {someOf(agents)}</small>}
        </li>
      ))}
      {lines.length > MOST.edits && <li class="faint">and {number(lines.length - MOST.edits)} more</li>}
    </>
  );
  return (
    <div class="edits">
      <h4>Changes from the version before</h4>
      <ul>
        {list('Added', added)}
        {list('Removed', removed)}
        {added.length + removed.length === 0 && <li>No rule changed.</li>}
      </ul>
    </div>
  );
}
