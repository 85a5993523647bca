// The lines of one robots.txt, each with the number of requests that it decided.
import type { RobotsDetail } from '../../../audit/result.js';
import { maxOf } from '../../../base/collections.js';
import { counted, number } from '../../../base/words.js';
import { splitLines } from '../../../rules/robots/lines.js';
import { Meter } from '../parts/charts.js';
import { Code } from '../parts/text.js';

const LINE_END = /\r\n|\r|\n/;

interface Props {
  file: RobotsDetail;
  /** By line. */
  tooFast: Map<number, number>;
  /** Of a longer file, the lines with most hits are kept, and then its beginning. */
  room: number;
}

export function RobotsListing({ file: { text, tooLong, hits }, tooFast, room }: Props) {
  const lines =
    text
      ?.replace(/^\uFEFF/, '')
      .trimEnd()
      .split(LINE_END) ?? [];
  const busiest = hits.toSorted((a, b) => b.requests - a.requests).slice(0, room);
  const hitsOf = new Map(busiest.map((hit) => [hit.line, hit]));
  const kept = new Set(hitsOf.keys());
  for (let line = 1; line <= lines.length && kept.size < room; line++) kept.add(line);
  if (text === null && !tooLong) return <p class="aside">The site had no robots.txt.</p>;
  if (text?.trim() === '') return <p class="aside">The file is empty, so it asks nothing.</p>;
  if (kept.size === 0)
    return <p class="aside">The file is too long to show, and none of its lines decided a request.</p>;
  const most = maxOf(busiest, ({ requests }) => requests);
  return (
    <>
      <table class="listing" aria-label="Lines of robots.txt">
        <thead>
          <tr>
            <th scope="col" class="rank">
              Line
            </th>
            <th scope="col">Rule</th>
            <th scope="col" class="numeric">
              Requests
            </th>
            <td class="gauge minor" />
          </tr>
        </thead>
        <tbody>
          {[...kept]
            .sort((a, b) => a - b)
            .map((line) => (
              <Line
                line={line}
                text={lines.at(line - 1) ?? hitsOf.get(line)?.text ?? ''}
                requests={hitsOf.get(line)?.requests ?? 0}
                tooFast={tooFast.get(line)}
                most={most}
              />
            ))}
        </tbody>
      </table>
      {(tooLong || kept.size < lines.length) && (
        <p class="aside">
          The file is too long to show whole. This is {counted(kept.size, 'line')} of it, with the rules that decided
          most requests.
        </p>
      )}
    </>
  );
}

function Line({
  line,
  text,
  requests,
  tooFast,
  most,
}: {
  line: number;
  text: string;
  requests: number;
  tooFast?: number;
  most: number;
}) {
  const directive = [...splitLines(text)].at(0)?.directive;
  const isRule = directive === 'allow' || directive === 'disallow';
  return (
    <tr class={requests > 0 || tooFast ? 'hit' : directive === 'user-agent' ? 'group' : undefined}>
      <td class="rank">{line}</td>
      <td>
        <Code verbatim text={text.replaceAll('\t', ' ')} />
      </td>
      <td class="numeric">{isRule ? number(requests) : tooFast && `${number(tooFast)} too fast`}</td>
      <td class="gauge minor">
        {requests > 0 && <Meter value={requests} most={most} tone={directive === 'allow' ? 'blue' : 'red'} />}
      </td>
    </tr>
  );
}
