// The lines of one robots.txt, each with the number of requests that it decided.
import type { RobotsDetail } from '../../../audit/result.js';
import { maxOf } from '../../../base/collections.js';
import { counted, number } from '../../../base/words.js';
import { splitLines } from '../../../rules/robots/lines.js';
import { gaugeCell } from '../parts/cells.js';
import { Table } from '../parts/table.js';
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
  const rows = [...kept]
    .sort((a, b) => a - b)
    .map((line) => {
      const text = lines.at(line - 1) ?? hitsOf.get(line)?.text ?? '';
      const directive = [...splitLines(text)].at(0)?.directive;
      return { line, text, directive, requests: hitsOf.get(line)?.requests ?? 0, early: tooFast.get(line) };
    });
  const cells = ({ line, text, directive, requests, early }: (typeof rows)[number]) => {
    const isRule = directive === 'allow' || directive === 'disallow';
    return [
      { title: 'Line', class: 'rank', content: line },
      { title: 'Rule', content: <Code verbatim text={text.replaceAll('\t', ' ')} /> },
      {
        title: 'Requests',
        class: 'numeric',
        content: isRule ? number(requests) : early && `${number(early)} too fast`,
      },
      gaugeCell('', requests || null, most, directive === 'allow' ? 'blue' : 'red'),
    ];
  };
  const attributes = ({ directive, requests, early }: (typeof rows)[number]) => ({
    class: requests > 0 || early ? 'hit' : directive === 'user-agent' ? 'group' : undefined,
  });
  return (
    <>
      <Table label="Lines of robots.txt" kind="listing" rows={rows} cells={cells} attributes={attributes} />
      {(tooLong || kept.size < lines.length) && (
        <p class="aside">
          The file is too long to show whole. This is {counted(kept.size, 'line')} of it, with the rules that decided
          most requests.
        </p>
      )}
    </>
  );
}
