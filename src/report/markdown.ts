// The audit as Markdown, for an issue or a wiki.
import type { Changes } from '../answers/digest/changes.js';
import { OFFENCES, type Offence } from '../audit/offences.js';
import { rankLoad } from '../audit/ranking.js';
import { nowRefused } from '../audit/refusal.js';
import type { AuditResult, BrokenLine, CrawlerRow, DisguisedFinding, OperatorCost } from '../audit/result.js';
import { counted, duration, moment, number } from '../base/words.js';
import { comparedRows, describeComparison } from './comparison.js';
import { VISIT_MEANING, visitCells, withVisits } from './cost.js';
import { factsOf, INFERENCE, natureOf, shapeName } from './disguised.js';
import { headline } from './headline.js';
import { describeProblems, summariseHealth, urlsCommandLine } from './health.js';
import { describeRefusal, describeSearch, loadColumns, loadLines, nameOfLine, remarkOn } from './load.js';
import { code, codeSpan, prose, typed } from './markdown-text.js';
import type { Report } from './schema.js';
import { cleanGroups, stillViolating, withVerdict } from './standing.js';
import { summarise } from './text/digest.js';
import { labelsFor, type Labels } from './text/labels.js';
import { textOf, type TextCell } from './text/page.js';
import { printable } from './text/printable.js';
import { describeFault, describeFetches, present, readablePath, TITLES, type Maybe } from './words.js';

/** How many entries each part shows, so that the whole fits in a GitHub issue. */
const MOST = { rows: 30, ranked: 15, sentences: 10, evidence: 10, rules: 3 };

/** Paragraphs, headings, lists and tables. Empty ones are left out. */
type Blocks = string[];

export function renderMarkdown(report: Report, title = 'crawlwatch report'): string {
  const labels = labelsFor(report);
  const violators = withVerdict(report, 'violator');
  const inBrief = (rows: readonly CrawlerRow[]): Blocks =>
    listed(rows, MOST.rows, ', ', (row) => `${code(labels.name(row))} (${number(row.requests)})`);
  const proof = violators.slice(0, MOST.evidence).flatMap((row) => evidence(row, labels));
  const blocks = [
    `# ${typed(title)}`,
    report.complete ? '' : '> **INCOMPLETE:** some input could not be read or understood.',
    ...sentences(report.problems),
    `**${prose(headline(report))}**`,
    describeInput(report),
    ...section('Since the last run', report.changes ? digest(report.changes) : []),
    ...section('Your site', sentences(report.siteFaults.map(describeFault))),
    ...section('Crawl health', crawlHealth(report)),
    ...section('Violators', crawlerTable(stillViolating(report), labels)),
    ...section('Load', [...loadTable(report, labels), prose(describeSearch(report.load))]),
    ...section('Beside the period before', comparisonTable(report, labels)),
    ...section('Requests and visits', visitTable(report.operators)),
    ...section('Now refused', refused(report.crawlers, labels)),
    ...section('Disguised', findings(report.disguised, labels)),
    ...section('Excused', crawlerTable(withVerdict(report, 'excused'), labels)),
    ...cleanGroups(report).flatMap(({ title, rows }) => section(title, inBrief(rows))),
    ...section('Not judged, for want of a robots.txt', inBrief(withVerdict(report, 'unjudged'))),
    ...section('Notes', sentences(report.notes)),
    ...section('Evidence', proof),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(title: string, blocks: Blocks): Blocks {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

const andMore = (count: number): string => (count > 0 ? `And ${number(count)} more in the JSON report.` : '');

function listed<Item>(items: readonly Item[], most: number, separator: string, render: (item: Item) => string): Blocks {
  return [items.slice(0, most).map(render).join(separator), andMore(items.length - most)];
}

function sentences(texts: readonly string[]): Blocks {
  return listed(texts, MOST.sentences, '\n', (text) => `- ${prose(text)}`);
}

function table<Item>(items: readonly Item[], most: number, cellsOf: (item: Item) => Maybe<TextCell>[]): Blocks {
  if (items.length === 0) return [];
  const rows = items.slice(0, most).map((item) => present(...cellsOf(item)));
  const lines = [
    rows[0].map(([title]) => title),
    rows[0].map(([, , kind], column) => (column === 0 || kind === 'text' ? '---' : '--:')),
    ...rows.map((cells) => cells.map(([, content]) => textOf(content))),
  ];
  return [lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'), andMore(items.length - most)];
}

function describeInput({ input, period }: AuditResult): string {
  const when = period ? `, from ${moment(period.from)} to ${moment(period.until)} UTC` : '';
  const requests = `${counted(input.requests, 'request')} read, ${number(input.crawlerRequests)} of them from crawlers`;
  return `${requests}${when}. ${counted(input.skipped, 'line')} skipped.`;
}

function digest(changes: Changes): Blocks {
  const { newViolators, worse, stopped, newCrawlers, health } = changes;
  const groups = { 'New violators': newViolators, Worse: worse, Stopped: stopped, 'New crawlers': newCrawlers };
  return [
    prose(summarise(changes)),
    ...Object.entries(groups).flatMap(([title, crawlers]) => {
      const [names, more] = listed<{ name: string }>(crawlers, MOST.rows, ', ', ({ name }) => code(name));
      return [names && `${title}: ${names}`, more];
    }),
    ...sentences(health.filter(({ kind }) => kind !== 'incomplete').map(({ message }) => message)),
  ];
}

function crawlHealth(result: AuditResult): Blocks {
  const { problems, more } = describeProblems(result);
  return [
    prose(summariseHealth(result)),
    ...problems.flatMap(({ sentences, urls, filters }) => [
      prose(sentences),
      urls.map(({ text, count }) => `- ${code(text)}: ${count}`).join('\n'),
      `Next: ${codeSpan(printable(urlsCommandLine(filters)))}`,
    ]),
    andMore(more),
  ];
}

function crawlerTable(rows: readonly CrawlerRow[], labels: Labels): Blocks {
  const offences = OFFENCES.filter((offence) => rows.some((row) => row[offence] > 0));
  const count = (row: CrawlerRow, offence: Offence): string => {
    const excused = row[offence] - row.unexcused[offence];
    if (row.verdict === 'excused' || excused === 0) return number(row[offence]);
    return `${number(row.unexcused[offence])} (+${number(excused)} excused)`;
  };
  return table(rows, MOST.rows, (row) => [
    ['Crawler', code(labels.name(row))],
    ['Operator', prose(row.operator ?? ''), 'text'],
    ['Requests', number(row.requests)],
    ...offences.map((offence): TextCell => [TITLES[offence], count(row, offence)]),
    row.verdict === 'excused' && ['Why', prose(row.explanations.join(' ')), 'text'],
  ]);
}

function loadTable(result: AuditResult, labels: Labels): Blocks {
  const ranking = rankLoad(result);
  const columns = loadColumns(ranking);
  return table(loadLines(ranking, MOST.ranked), Infinity, (line) => [
    ['Who', `${code(nameOfLine(line, labels))} ${prose(remarkOn(line))}`.trimEnd()],
    ...columns.map(({ title, text }): TextCell => [title, text(line)?.replace('<', '&lt;') ?? '-']),
  ]);
}

function comparisonTable(result: AuditResult, labels: Labels): Blocks {
  const { comparison } = result;
  if (!comparison) return [];
  return [
    prose(describeComparison(comparison)),
    ...table(comparedRows(result, comparison, labels), MOST.rows, ({ name, cells }) => [
      ['Crawler', code(name)],
      ...cells,
    ]),
  ];
}

function visitTable(operators: readonly OperatorCost[]): Blocks {
  const rows = withVisits(operators, MOST.ranked);
  const blocks = table(rows, Infinity, (row) => [['Operator', prose(row.operator ?? '')], ...visitCells(row)]);
  return rows.length > 0 ? [...blocks, VISIT_MEANING] : [];
}

function refused(rows: readonly CrawlerRow[], labels: Labels): Blocks {
  return listed(nowRefused(rows), MOST.rows, '\n', ({ subject, refusal }) => {
    return `- ${code(labels.name(subject))}: ${describeRefusal(refusal)}`;
  });
}

function findings(all: readonly DisguisedFinding[], labels: Labels): Blocks {
  const describe = (finding: DisguisedFinding): string => {
    const item = (text: string, requests: number): string => `  - ${code(text)}: ${counted(requests, 'request')}`;
    return [
      `### ${code(labels.name(finding))} ${natureOf(finding)}\n`,
      ...Object.entries(factsOf(finding)).map(([label, text]) => `- ${label}: ${text}`),
      ...finding.rules.slice(0, MOST.rules).map((rule) => item(labels.rule(rule), rule.requests)),
      '- URLs:',
      ...finding.shapes.slice(0, MOST.rules).map(({ shape, requests }) => item(shapeName(shape), requests)),
      `- Why: ${prose(finding.reasons.join(' '))}`,
    ].join('\n');
  };
  return all.length > 0 ? [INFERENCE, ...listed(all, MOST.evidence, '\n\n', describe)] : [];
}

function evidence(row: CrawlerRow, labels: Labels): Blocks {
  const { pace, hours } = row;
  const broke = (rule: BrokenLine): string =>
    `- ${code(rule.text)} (${prose(labels.place(rule))}): ${counted(rule.unexcused, 'request')}`;
  const charged = <Rule extends BrokenLine>(rules: Rule[] = []) => rules.filter(({ unexcused }) => unexcused > 0);
  const rules = charged(row.rules).slice(0, MOST.rules);
  const lines = rules.flatMap((rule) => [
    broke(rule),
    ...rule.examples.map((example) => {
      const request = code(`${example.method} ${readablePath(example.path)}`);
      return `  - ${moment(example.time)} ${request}, answered ${example.status} (${code(labels.position(example))})`;
    }),
  ]);
  const typicalGap = pace?.typicalGap ?? null;
  const gap = typicalGap === null ? '' : `, with a typical gap of ${duration(typicalGap)}`;
  for (const rule of charged(pace?.rules)) lines.push(`${broke(rule)} too fast${gap}`);
  for (const rule of charged(hours?.rules)) lines.push(`${broke(rule)} off hours`);
  return [`### ${code(labels.name(row))}`, lines.join('\n'), prose(describeFetches(row.robotsTxt))];
}
