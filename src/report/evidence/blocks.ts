// What a letter is made of, in any format.
import { moment } from '../../base/words.js';
import { present, type Maybe } from '../words.js';

export type Block =
  | { kind: 'title' | 'heading' | 'subheading' | 'paragraph'; text: string }
  /** Shown as they are, and never wrapped or cut. */
  | { kind: 'lines'; lines: readonly string[] };

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const subheading = (text: string): Block => ({ kind: 'subheading', text });

export function paragraph(...sentences: Maybe[]): Block[] {
  const text = present(...sentences).join(' ');
  return text === '' ? [] : [{ kind: 'paragraph', text }];
}

export function lines(all: readonly Maybe[]): Block[] {
  const kept = all.filter((line) => typeof line === 'string');
  return kept.length === 0 ? [] : [{ kind: 'lines', lines: kept }];
}

/** Lines with their cells set in columns. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widthAt = (column: number): number => Math.max(...rows.map((row) => row.at(column)?.length ?? 0));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widthAt(column))).join('  '));
}

export const span = (from: string, until: string): string => `${moment(from)} to ${moment(until)}`;
