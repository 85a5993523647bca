// Lays out text for a terminal. Whatever is put on a page is made printable here, and only then coloured.
import { maxOf } from '../../base/collections.js';
import { moreInJson, present, type Maybe } from '../words.js';
import { fit, head, printable, widthOf } from './printable.js';

export interface Look {
  colour: boolean;
  /** In columns, at least 80. */
  width: number;
}

/** For files and pipes. */
export const PLAIN: Look = { colour: false, width: 80 };

/** The terminal's code for each tone. */
const TONES = { strong: '1', faint: '2', bad: '31', good: '32', caution: '33' };
export type Tone = keyof typeof TONES;

export type Span = string | { text: string; tone: Tone | undefined };

/** A cell with the title of its column. The first of a row is text, and the others are figures unless marked. */
export type TextCell = [title: string, content: Span, kind?: 'text'];

const NO_BREAK_SPACE = '\u00a0';

/** Keeps words on one line of a paragraph. They are printed with plain spaces. */
export function tie(words: string): string {
  return words.replaceAll(' ', NO_BREAK_SPACE);
}

export const GUTTER = '  ';

export const textOf = (span: Span) => (typeof span === 'string' ? span : span.text);

export class TextPage {
  private readonly lines: string[] = [];

  constructor(private readonly look: Look) {}

  /** One empty line, however often it is asked for. */
  gap(): void {
    if (this.lines.at(-1)) this.lines.push('');
  }

  /** The answer, with which a report opens. */
  headline(text: string, isComplete: boolean): void {
    if (!isComplete) this.paragraph({ text: 'INCOMPLETE: some input could not be read or understood.', tone: 'bad' });
    this.paragraph({ text, tone: 'strong' });
  }

  notes(notes: readonly string[]): void {
    if (notes.length > 0) this.gap();
    for (const note of notes) this.paragraph(note, 0, 'Note: ');
  }

  /** Adds the first `most` items, and says how many are left out. */
  some<Item>(items: readonly Item[], most: number, indent: number, add: (item: Item) => void): void {
    for (const item of items.slice(0, most)) add(item);
    this.more(items.length - most, indent);
  }

  more(count: number, indent = 0): void {
    if (count > 0) this.aside(moreInJson(count), indent);
  }

  /** A faint paragraph, unless it is empty. */
  aside(text: string, indent = 0): void {
    if (text) this.paragraph({ text, tone: 'faint' }, indent);
  }

  /** Each label before the first of its texts, in a margin of `width`. A label without a text is left out. */
  fields(fields: Record<string, Maybe | readonly string[]>, width: number, indent = 0): void {
    for (const [label, texts] of Object.entries(fields))
      for (const [index, text] of present(...[texts].flat()).entries())
        this.paragraph(text, indent, { text: (index === 0 ? label : '').padEnd(width), tone: 'faint' });
  }

  /** A title in a rule across the page. */
  heading(text: string): void {
    this.gap();
    this.line([{ text: `-- ${text} `.padEnd(this.look.width, '-'), tone: 'faint' }]);
  }

  /** One line, whole however long, for text that is to be copied. */
  verbatim(text: string): void {
    this.lines.push(printable(text));
  }

  /** One line, cut where it would overflow. */
  line(spans: readonly Span[], indent = 0): void {
    let room = this.look.width - indent;
    let line = ' '.repeat(indent);
    for (const span of spans) {
      if (room <= 0) break;
      const text = fit(textOf(span), room);
      room -= widthOf(text);
      line += this.paint(span, text);
    }
    this.lines.push(line);
  }

  /** `left`, wrapped, with `right` at the margin of its last line, or below it if there is no room. */
  spread(left: string, right: Span, indent = 0): void {
    this.paragraph(left, indent);
    const text = printable(textOf(right));
    const room = this.look.width - widthOf(text);
    if (room < indent) return this.paragraph(right, indent);
    if (widthOf(this.lines.at(-1)!) + GUTTER.length > room) this.lines.push('');
    const line = this.lines.pop()!;
    this.lines.push(line + ' '.repeat(room - widthOf(line)) + this.paint(right, text));
  }

  /** Wrapped between words, with nothing cut. `bullet` hangs before the first line. */
  paragraph(span: Span, indent = 0, bullet: Span = ''): void {
    const hang = textOf(bullet).length;
    wrap(textOf(span), this.look.width - indent - hang).forEach((line, index) => {
      const margin = ' '.repeat(indent) + (index === 0 ? this.paint(bullet, textOf(bullet)) : ' '.repeat(hang));
      this.lines.push(margin + this.paint(span, line));
    });
  }

  /** Figures are set to the right and never cut: the widest text gives way. `below` may add lines to each row. */
  table<Item>(
    items: readonly Item[],
    cellsOf: (item: Item) => Maybe<TextCell>[],
    below?: (item: Item, nameWidth: number) => void,
  ): void {
    const rows = items.map((item) => present(...cellsOf(item)));
    if (rows.length === 0) return;
    const isText = rows[0].map(([, , kind], column) => column === 0 || kind === 'text');
    const titles = rows[0].map(([title]): TextCell => [title, { text: title, tone: 'strong' }]);
    const widths = titles.map((_, column) =>
      maxOf([titles, ...rows], (row) => widthOf(fit(textOf(row[column][1]), this.look.width))),
    );
    const room = this.look.width - GUTTER.length * (titles.length - 1);
    for (let excess = widths.reduce((sum, width) => sum + width) - room; excess > 0; excess--) {
      const flexible = widths.map((width, column) => (isText[column] ? width : 0));
      widths[flexible.lastIndexOf(Math.max(...flexible))]--;
    }
    [titles, ...rows].forEach((row, index) => {
      const cells = row.map(([, span], column) => {
        const text = fit(textOf(span), widths[column]);
        const padding = ' '.repeat(widths[column] - widthOf(text));
        return isText[column] ? this.paint(span, text) + padding : padding + this.paint(span, text);
      });
      this.lines.push(cells.join(GUTTER).trimEnd());
      if (index > 0) below?.(items[index - 1], widths[0]);
    });
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }

  private paint(span: Span, text: string): string {
    if (!this.look.colour || typeof span === 'string' || !span.tone || text === '') return text;
    return `\x1b[${TONES[span.tone]}m${text}\x1b[0m`;
  }
}

/** Any text as printable lines, broken between words. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (let rest = printable(text); ;) {
    const fitting = head(rest, width + 1);
    if (fitting === rest && widthOf(rest) <= width)
      return [...lines, rest].map((line) => line.replaceAll(NO_BREAK_SPACE, ' '));
    const space = fitting.lastIndexOf(' ');
    const [nextWord] = head(rest.slice(space + 1), width + 2).split(' ');
    // A word that no line could hold is broken anyway, so it starts where it stands.
    const line = space > 0 && widthOf(nextWord) <= width ? rest.slice(0, space) : head(rest, width);
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
  }
}
