// Each robots.txt: its mistakes, what changed from the version before, and its lines with their hits.
import type { AuditResult, RobotsFinding } from '../../../audit/result.js';
import { addTo } from '../../../base/collections.js';
import { brief, minute, number, someOf } from '../../../base/words.js';
import { compareRobots, type EditedLine } from '../../../rules/robots/compare.js';
import { parseRobots } from '../../../rules/robots/parse.js';
import { versionName } from '../../words.js';
import { Code, More } from '../parts/text.js';
import type { Section, View } from '../view.js';
import { RobotsListing } from './robots-listing.js';

const MOST = { files: 12, lines: 1500, linesOfOne: 400, findings: 8, edits: 25 };

export function robotsSection({ result, room }: View): Section | null {
  const { robots, robotsFindings, detail, period } = result;
  if (!detail || robots.length === 0) return null;
  const latestFirst = [...robots.keys()].sort((a, b) => (robots[b].from ?? '').localeCompare(robots[a].from ?? ''));
  const isLater = (version: number) => period !== null && (robots[version].from ?? '') > period.until;
  const shown = latestFirst.toSorted((a, b) => Number(isLater(a)) - Number(isLater(b))).slice(0, MOST.files);
  const mostLines = Math.floor(room * Math.min(MOST.linesOfOne, MOST.lines / shown.length));
  const findings = robotsFindings.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  return {
    id: 'robots',
    tab: 'robots.txt',
    title: 'The rules: robots.txt',
    lead: 'Beside each Allow and Disallow line is the number of crawler requests that it decided, excused or not.',
    content: (
      <>
        {findings.slice(0, MOST.findings).map((finding) => (
          <Mistake finding={finding} result={result} />
        ))}
        <More count={findings.length - MOST.findings} noun="finding" />
        <div class="card profiles">
          {shown.map((version, index) => {
            const { host, source, from } = robots[version];
            const previous = latestFirst
              .slice(latestFirst.indexOf(version) + 1)
              .find((other) => robots[other].host === host);
            return (
              <details open={index === 0 && !isLater(version)}>
                <summary>
                  <span class="name">
                    <b>{host === null ? 'robots.txt' : `${brief(host)}/robots.txt`}</b>{' '}
                    <small>{brief(source.replace(/^(?!https?:).*[\\/]/, ''))}</small>
                  </span>
                  {from && (
                    <span class="faint">
                      from {minute(from)}
                      {isLater(version) && ', after this period'}
                    </span>
                  )}
                </summary>
                <div class="body">
                  {previous !== undefined && (
                    <Edits before={detail.robots[previous].text} after={detail.robots[version].text} />
                  )}
                  <RobotsListing
                    file={detail.robots[version]}
                    tooFast={tooFastByLine(result, version)}
                    room={mostLines}
                  />
                </div>
              </details>
            );
          })}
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

function Mistake({ finding, result: { robots } }: { finding: RobotsFinding; result: AuditResult }) {
  const { message, effect, fix, line, version, severity } = finding;
  return (
    <div class={`callout ${severity === 'note' ? 'note' : 'caution'}`}>
      <strong>{message}</strong>
      <p>{effect}</p>
      <p>
        <b>Fix:</b> {fix} <small>{`${robots[version].host ?? ''} ${versionName(robots, version)} line ${line}`}</small>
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
          <span class={`badge ${verb.toLowerCase()}`}>{verb}</span> <Code text={text} />{' '}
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
