// How the site answered search engines: one quiet line, or a card with each problem and the next step.
import { describeProblems, summariseHealth } from '../../health.js';
import type { View } from '../view.js';
import { Command } from './command.js';
import { Code, List, More } from './text.js';

export function Health({ view }: { view: View }) {
  const { result } = view;
  const summary = summariseHealth(result);
  const { problems, more } = describeProblems(result);
  if (problems.length === 0) return summary ? <p class="faint">{summary}</p> : null;
  return (
    <div class="card health">
      <h2>Crawl health</h2>
      <p class="faint">{summary}</p>
      {problems.map(({ sentences, urls, filters }) => (
        <div class="callout caution">
          <p>{sentences}</p>
          <List items={urls.map(({ text, count }) => [<Code text={text} />, ` (${count})`])} />
          <Command view={view} name="urls" options={{ tolerance: [], ...filters }}>
            This lists them all:
          </Command>
        </div>
      ))}
      <More count={more} noun="problem" />
    </div>
  );
}
