// The audit as Markdown, for an issue or a wiki.
import type { Changes } from '../answers/digest/changes.js';
import { OFFENCES, type Offence } from '../audit/offences.js';
import { rankLoad } from '../audit/ranking.js';
import type {
  AuditResult,
  BrokenLine,
  CrawlerRow,
  DisguisedFinding,
  OperatorCost,
  RobotsCitation,
} from '../audit/result.js';
import { counted, duration, moment, number } from '../base/words.js';
import { COMPARISON_TITLES, comparisonLines, describeComparison } from './comparison.js';
import { headline, stillViolating, withVerdict } from './headline.js';
import { describeProblems, summariseHealth } from './health.js';
import {
  describeRefusal,
  describeSearch,
  factsOf,
  INFERENCE,
  loadColumns,
  loadLines,
  nameOfLine,
  natureOf,
  remarkOn,
  shapeName,
} from './load.js';
import { code, prose, typed } from './markdown-text.js';
import type { Report } from './schema.js';
import { cleanGroups } from './standing.js';
import { summarise } from './text/digest.js';
import { labelsFor, type Labels } from './text/labels.js';
import { VISIT_MEANING, VISIT_TITLES, visitLines } from './visits.js';
import { describeFault, describeFetches, readablePath, TITLES, versionName } from './words.js';

/** How many entries each part shows, so that the whole fits in a GitHub issue. */
const MOST = { rows: 30, ranked: 15, sentences: 10, evidence: 10, rules: 3 };

/** Paragraphs, headings, lists and tables. Empty ones are left out. */
type Blocks = string[];

export function renderMarkdown(report: Report, title = 'crawlwatch report'): string {
  const labels = labelsFor(report);
  const violators = withVerdict(report, 'violator');
  const table = (rows: readonly CrawlerRow[]): Blocks => crawlerTable(rows, labels);
  const inBrief = (rows: readonly CrawlerRow[]): Blocks =>
    limited(rows, MOST.rows, (shown) =>
      shown.map((row) => `${code(labels.crawler(row))} (${number(row.requests)})`).join(', '),
    );
  const blocks = [
    `# ${typed(title)}`,
    report.complete ? '' : '> **INCOMPLETE:** some input could not be read or understood.',
    ...sentences(report.problems),
    `**${prose(headline(report))}**`,
    describeInput(report),
    ...section('Since the last run', report.changes ? digest(report.changes) : []),
    ...section('Your site', sentences(report.siteFaults.map(describeFault))),
    ...section('Crawl health', crawlHealth(report)),
    ...section('Violators', table(stillViolating(report))),
    ...section('Load', [loadTable(report, labels), prose(describeSearch(report.load))]),
    ...section('Beside the period before', comparisonTable(report, labels)),
    ...section('Requests and visits', visitTable(report.operators)),
    ...section('Now refused', refused(report.crawlers, labels)),
    ...section('Disguised', findings(report.disguised, labels)),
    ...section('Excused', table(withVerdict(report, 'excused'))),
    ...cleanGroups(report).flatMap(({ title, rows }) => section(title, inBrief(rows))),
    ...section('Not judged, for want of a robots.txt', inBrief(withVerdict(report, 'unjudged'))),
    ...section('Notes', sentences(report.notes)),
    ...section(
      'Evidence',
      violators.slice(0, MOST.evidence).flatMap((row) => evidence(row, report, labels)),
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(title: string, blocks: Blocks): Blocks {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

function limited<Item>(items: readonly Item[], most: number, render: (shown: Item[]) => string): Blocks {
  if (items.length === 0) return [];
  const more = items.length > most ? `And ${number(items.length - most)} more in the JSON report.` : '';
  return [render(items.slice(0, most)), more];
}

function sentences(texts: readonly string[]): Blocks {
  return limited(texts, MOST.sentences, (shown) => shown.map((text) => `- ${prose(text)}`).join('\n'));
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
    ...Object.entries(groups).flatMap(([title, crawlers]) =>
      limited<{ name: string }>(
        crawlers,
        MOST.rows,
        (shown) => `${title}: ${shown.map(({ name }) => code(name)).join(', ')}`,
      ),
    ),
    ...sentences(health.filter(({ kind }) => kind !== 'incomplete').map(({ message }) => message)),
  ];
}

function crawlHealth(result: AuditResult): Blocks {
  const { problems, more } = describeProblems(result);
  return [
    prose(summariseHealth(result)),
    ...problems.flatMap(({ sentences, urls, command }) => [
      prose(sentences),
      urls.map(({ text, count }) => `- ${code(text)}: ${count}`).join('\n'),
      `Next: ${code(command)}`,
    ]),
    more > 0 ? `And ${number(more)} more in the JSON report.` : '',
  ];
}

function crawlerTable(rows: readonly CrawlerRow[], labels: Labels): Blocks {
  const offences = OFFENCES.filter((offence) => rows.some((row) => row[offence] > 0));
  const count = (row: CrawlerRow, offence: Offence): string => {
    const excused = row[offence] - row.unexcused[offence];
    if (row.verdict === 'excused' || excused === 0) return number(row[offence]);
    return `${number(row.unexcused[offence])} (+${number(excused)} excused)`;
  };
  const cellsOf = (row: CrawlerRow): string[] => [
    code(labels.crawler(row)),
    prose(row.operator ?? ''),
    number(row.requests),
    ...offences.map((offence) => count(row, offence)),
    ...(row.verdict === 'excused' ? [prose(row.explanations.join(' '))] : []),
  ];
  const why = rows.at(0)?.verdict === 'excused' ? ['Why'] : [];
  const header = ['Crawler', 'Operator', 'Requests', ...offences.map((offence) => TITLES[offence]), ...why];
  const alignment = ['---', '---', '--:', ...offences.map(() => '--:'), ...why.map(() => '---')];
  return limited(rows, MOST.rows, (shown) => tableOf([header, alignment, ...shown.map(cellsOf)]));
}

function tableOf(rows: readonly string[][]): string {
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function loadTable(result: AuditResult, labels: Labels): string {
  const ranking = rankLoad(result);
  if (ranking.entries.length === 0) return '';
  const columns = loadColumns(ranking);
  return tableOf([
    ['Who', ...columns.map(({ title }) => title)],
    ['---', ...columns.map(() => '--:')],
    ...loadLines(ranking, MOST.ranked).map((line) => [
      `${code(nameOfLine(line, labels))} ${prose(remarkOn(line))}`.trimEnd(),
      ...columns.map(({ text }) => text(line)?.replace('<', '&lt;') ?? '-'),
    ]),
  ]);
}

function comparisonTable(result: AuditResult, labels: Labels): Blocks {
  const { comparison } = result;
  if (!comparison) return [];
  const head = [COMPARISON_TITLES, COMPARISON_TITLES.map((_, column) => (column > 0 ? '--:' : '---'))];
  const lines = comparisonLines(result, comparison, labels).map(([name, ...counts]) => [code(name), ...counts]);
  return [prose(describeComparison(comparison)), ...limited(lines, MOST.rows, (shown) => tableOf([...head, ...shown]))];
}

function visitTable(operators: readonly OperatorCost[]): Blocks {
  const lines = visitLines(operators, MOST.ranked).map(([name, ...counts]) => [prose(name), ...counts]);
  const head = [
    ['Operator', ...VISIT_TITLES],
    ['---', ...VISIT_TITLES.map(() => '--:')],
  ];
  return lines.length > 0 ? [tableOf([...head, ...lines]), VISIT_MEANING] : [];
}

function refused(rows: readonly CrawlerRow[], labels: Labels): Blocks {
  const lines = rows.flatMap((row) =>
    row.refusal ? `- ${code(labels.crawler(row))}: ${describeRefusal(row.refusal)}` : [],
  );
  return limited(lines, MOST.rows, (shown) => shown.join('\n'));
}

function findings(all: readonly DisguisedFinding[], labels: Labels): Blocks {
  const describe = (finding: DisguisedFinding): string => {
    const item = (text: string, requests: number): string => `  - ${code(text)}: ${counted(requests, 'request')}`;
    return [
      `### ${code(labels.finding(finding))} ${natureOf(finding)}\n`,
      ...Object.entries(factsOf(finding)).map(([label, text]) => `- ${label}: ${text}`),
      ...finding.rules.slice(0, MOST.rules).map((rule) => item(labels.rule(rule), rule.requests)),
      '- URLs:',
      ...finding.shapes.slice(0, MOST.rules).map(({ shape, requests }) => item(shapeName(shape), requests)),
      `- Why: ${prose(finding.reasons.join(' '))}`,
    ].join('\n');
  };
  return limited(all, MOST.evidence, (shown) => [INFERENCE, ...shown.map(describe)].join('\n\n'));
}

function evidence(row: CrawlerRow, { robots }: AuditResult, labels: Labels): Blocks {
  const { pace, hours } = row;
  const broke = ({ text, version, line }: RobotsCitation, requests: number): string =>
    `- ${code(text)} (${prose(versionName(robots, version))} line ${line}): ${counted(requests, 'request')}`;
  const rules = row.rules.filter((rule) => rule.unexcused > 0).slice(0, MOST.rules);
  const lines = rules.flatMap((rule) => [
    broke(rule, rule.unexcused),
    ...rule.examples.map((example) => {
      const request = code(`${example.method} ${readablePath(example.path)}`);
      return `  - ${moment(example.time)} ${request}, answered ${example.status} (${code(labels.position(example))})`;
    }),
  ]);
  const charged = (finding: { rules: BrokenLine[] } | null) =>
    finding?.rules.filter(({ unexcused }) => unexcused > 0) ?? [];
  const typicalGap = pace?.typicalGap ?? null;
  const gap = typicalGap === null ? '' : `, with a typical gap of ${duration(typicalGap)}`;
  for (const rule of charged(pace)) lines.push(`${broke(rule, rule.unexcused)} too fast${gap}`);
  for (const rule of charged(hours)) lines.push(`${broke(rule, rule.unexcused)} off hours`);
  return [`### ${code(labels.crawler(row))}`, lines.join('\n'), prose(describeFetches(row.robotsTxt))];
}
