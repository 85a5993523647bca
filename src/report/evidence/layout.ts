// Sets a letter as plain text or as Markdown.
import type { EvidenceFile } from '../../answers/evidence/result.js';
import { prose } from '../markdown-text.js';
import { wrap } from '../text/page.js';
import { printable } from '../text/printable.js';
import type { Block } from './blocks.js';
import { composeLetter } from './letter.js';

/** Leaves room for the marks that a reply puts before each line. */
const MAIL_WIDTH = 72;
/** In Markdown this makes a block of code, which nothing in it can end. */
const INDENT = '    ';

const quote = (lines: readonly string[]): string =>
  lines.map((line) => (INDENT + printable(line)).trimEnd()).join('\n');

const set = (file: EvidenceFile, setBlock: (block: Block) => string): string =>
  `${composeLetter(file).map(setBlock).join('\n\n')}\n`;

export function renderEvidenceText(file: EvidenceFile): string {
  return set(file, (block) => {
    if (block.kind === 'lines') return quote(block.lines);
    if (block.kind === 'paragraph') return wrap(block.text, MAIL_WIDTH).join('\n');
    const text = printable(block.text);
    return `${text}\n${(block.kind === 'subheading' ? '-' : '=').repeat(Math.min(text.length, MAIL_WIDTH))}`;
  });
}

const MARKS = { title: '# ', heading: '## ', subheading: '### ', paragraph: '' };

export function renderEvidenceMarkdown(file: EvidenceFile): string {
  return set(file, (block) => (block.kind === 'lines' ? quote(block.lines) : MARKS[block.kind] + markUp(block.text)));
}

/** A sentence's own punctuation stays outside the code spans that guard its names. */
function markUp(text: string): string {
  return prose(text).replace(/`(\(?)([^`]+?)([).,:;]*)`/g, '$1`$2`$3');
}
