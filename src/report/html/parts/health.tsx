// How the site answered search engines: one quiet line, or a card with each problem and the next step.
import type { AuditResult } from '../../../audit/result.js';
import { describeProblems, summariseHealth } from '../../health.js';
import { Code, More } from './text.js';

export function Health({ result }: { result: AuditResult }) {
  const summary = summariseHealth(result);
  const { problems, more } = describeProblems(result);
  if (problems.length === 0) return summary ? <p class="faint">{summary}</p> : null;
  return (
    <div class="card health">
      <h2>Crawl health</h2>
      <p class="faint">{summary}</p>
      {problems.map(({ sentences, urls, command }) => (
        <div class="callout caution">
          <p>{sentences}</p>
          <ul>
            {urls.map(({ text, count }) => (
              <li>
                <Code text={text} /> ({count})
              </li>
            ))}
          </ul>
          <p>
            Next: <code>{command}</code>
          </p>
        </div>
      ))}
      <More count={more} noun="problem" />
    </div>
  );
}
