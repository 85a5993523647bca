// Small pieces of text that many sections share.
import type { ComponentChildren, RenderableProps } from 'preact';
import type { CrawlerRow } from '../../../audit/result.js';
import { brief, counted, number } from '../../../base/words.js';
import { standingOf, type Standing } from '../../standing.js';
import { fitPath } from '../../text/printable.js';
import { KIND_NAMES, present, readablePath } from '../../words.js';
import type { OfCrawler } from '../view.js';

const LONGEST = { code: 200, sentence: 1000 };
const MOST_TEXTS = 5;

const STANDING_NAMES: Record<Standing, string> = {
  violator: 'Broke the rules',
  excused: 'Excused',
  clean: 'Kept the rules',
  impostor: 'Impostor',
  scanner: 'Scanner',
  failing: 'Mostly errors',
  unjudged: 'Not judged',
};

export const verdictName = (row: CrawlerRow): string => STANDING_NAMES[standingOf(row)];

/** Text from a log or a robots.txt. Escaped letters are decoded, unless it is `verbatim`. */
export function Code({ text, verbatim }: { text: string; verbatim?: boolean }) {
  return <code>{fitPath(verbatim ? text : readablePath(text), LONGEST.code)}</code>;
}

/** Each item on a line of its own, as a fact's value. */
export function lines(items: ComponentChildren[]) {
  return items.length > 0 && items.map((item) => <div>{item}</div>);
}

export function List({ items, kind }: { items: readonly ComponentChildren[]; kind?: string }) {
  const entries = items.map((item) => <li>{item}</li>);
  return <ul class={kind}>{entries}</ul>;
}

export function Name({ name, remark }: { name: string; remark: string }) {
  return (
    <span class="name">
      <b>{name}</b> <small>{remark}</small>
    </span>
  );
}

type EntryProps = RenderableProps<{ id?: string; class?: string; open: boolean; summary: ComponentChildren[] }>;

/** One entry in a card of profiles. */
export function Entry({ summary, children, ...attributes }: EntryProps) {
  return (
    <details {...attributes}>
      <summary>{summary}</summary>
      <div class="body">{children}</div>
    </details>
  );
}

/** A link only if it leads to the web. */
export function WebLink({ url }: { url: string }) {
  if (!/^https?:\/\//i.test(url)) return <Code text={url} />;
  return (
    <a href={url} rel="noreferrer">
      {brief(url, LONGEST.code)}
    </a>
  );
}

export function Badge({ kind, children }: { kind: string; children: ComponentChildren }) {
  return <span class={`badge ${kind}`}>{children}</span>;
}

export function VerdictBadge({ row }: { row: CrawlerRow }) {
  if (row.verdict === 'violator' && row.refusal) return <Badge kind="unjudged">Now refused</Badge>;
  return <Badge kind={standingOf(row)}>{verdictName(row)}</Badge>;
}

export function CrawlerName({ row, view, plain, remark }: OfCrawler & { plain?: boolean; remark?: string }) {
  const anchor = plain ? undefined : view.profiles.get(row);
  const kind = row.identity === 'impostor' ? 'Not who it claims to be' : KIND_NAMES[row.kind];
  const about = present(row.operator, kind, view.sites.length > 1 && row.site, remark).map((part) => brief(part));
  return (
    <span class="name">
      <b>{anchor ? <a href={`#${anchor}`}>{brief(row.name)}</a> : brief(row.name)}</b>{' '}
      {view.result.identityChecked && <Badge kind={row.identity}>{row.identity}</Badge>}{' '}
      {about.length > 0 && <small>{about.join(' · ')}</small>}
    </span>
  );
}

/** A zero gives way to the figures around it. */
export function count(value: number): ComponentChildren {
  return value === 0 ? <span class="faint">–</span> : number(value);
}

export function More({ count, noun, plural }: { count: number; noun: string; plural?: string }) {
  if (count <= 0) return null;
  return <p class="aside">The JSON report has {counted(count, `more ${noun}`, plural && `more ${plural}`)}.</p>;
}

export function Callout({ kind, title, texts }: { kind: string; title: string; texts: string[] }) {
  if (texts.length === 0) return null;
  return (
    <div class={`callout ${kind}`}>
      <strong>{title}</strong>
      {texts.slice(0, MOST_TEXTS).map((text) => (
        <p>{brief(text, LONGEST.sentence)}</p>
      ))}
      <More count={texts.length - MOST_TEXTS} noun="of these" plural="of these" />
    </div>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  const entries = Object.entries(facts).map(([name, value]) => (value ? [<dt>{name}</dt>, <dd>{value}</dd>] : null));
  return <dl class="facts">{entries}</dl>;
}

interface Tile {
  label: string;
  value: string;
  note: string;
  alarming?: boolean;
}

export function Tiles({ tiles }: { tiles: (Tile | false)[] }) {
  return (
    <dl class="tiles">
      {present(...tiles).map(({ label, value, note, alarming }) => (
        <div>
          <dt>{label}</dt>
          <dd class={alarming ? 'value bad' : 'value'}>{value}</dd>
          <dd>{note}</dd>
        </div>
      ))}
    </dl>
  );
}
