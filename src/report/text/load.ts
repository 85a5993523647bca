// Who loads the site, who is now refused, and what seems to be crawlers in disguise.
import { rankLoad, type LoadResult } from '../../audit/ranking.js';
import { nowRefused } from '../../audit/refusal.js';
import type { CrawlerRow, DisguisedFinding } from '../../audit/result.js';
import { minute, number, percent } from '../../base/words.js';
import { factsOf, INFERENCE, natureOf, shapeName } from '../disguised.js';
import { loadColumns, loadLines, nameOfLine, remarkOn, type LoadColumn, type LoadLine } from '../load.js';
import type { Labels } from './labels.js';
import type { Span, TextCell, TextPage, Tone } from './page.js';
import { fit, widthOf } from './printable.js';

const MOST = { refused: 10, findings: 10, rules: 3, shapes: 3 };
const LONGEST_SHAPE = 120;
const LABEL_WIDTH = 8;
const TONES: Partial<Record<LoadLine['kind'], Tone>> = { disguised: 'caution', own: 'faint', others: 'faint' };
const NOTHING: Span = { text: '-', tone: 'faint' };

/** The `most` busiest, the browsers, and one line for all the others. */
export function addRanking(page: TextPage, result: LoadResult, labels: Labels, most: number): void {
  const ranking = rankLoad(result);
  if (ranking.entries.length > 0) page.gap();
  page.table(loadLines(ranking, most), rankingCells(loadColumns(ranking), labels), (line, room) => {
    // An address that is cut short is of no use.
    const isCut = line.kind === 'disguised' && widthOf(nameOfLine(line, labels)) > room;
    page.aside(isCut ? labels.name(line.finding) : remarkOn(line), 2);
  });
}

export function rankingCells(columns: readonly Omit<LoadColumn, 'value'>[], labels: Labels) {
  return (line: LoadLine): TextCell[] => [
    ['Load', { text: nameOfLine(line, labels), tone: TONES[line.kind] }],
    ...columns.map(({ title, text }): TextCell => [title, text(line) ?? NOTHING]),
  ];
}

export function addRefused(page: TextPage, subjects: readonly (CrawlerRow | DisguisedFinding)[], labels: Labels): void {
  const rows = nowRefused(subjects);
  if (rows.length > 0) page.gap();
  page.table(rows.slice(0, MOST.refused), ({ subject, refusal: { since, refused, admitted } }) => [
    ['Now refused', labels.name(subject)],
    ['Since', minute(since)],
    ['Refused', number(refused)],
    ['Got through', admitted === 0 ? 'none' : `${number(admitted)} (${percent(admitted, admitted + refused)})`],
  ]);
  page.more(rows.length - MOST.refused);
}

export function addFindings(page: TextPage, findings: readonly DisguisedFinding[], labels: Labels): void {
  if (findings.length === 0) return;
  page.heading('Disguised');
  page.aside(INFERENCE);
  page.some(findings, MOST.findings, 0, (finding) => {
    const { rules, shapes, reasons } = finding;
    page.gap();
    page.paragraph({ text: `${labels.name(finding)}: ${natureOf(finding)}`, tone: 'strong' });
    const fields = {
      ...factsOf(finding),
      '': rules.slice(0, MOST.rules).map((rule) => `${number(rule.requests)} ${labels.rule(rule)}`),
      URLs: shapes.slice(0, MOST.shapes).map(({ shape, requests }) => `${number(requests)} ${showShape(shape)}`),
      Why: reasons,
    };
    page.fields(fields, LABEL_WIDTH, 2);
  });
}

const showShape = (shape: string): string => fit(shapeName(shape), LONGEST_SHAPE);
