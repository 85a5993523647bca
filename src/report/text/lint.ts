// Findings in a robots.txt as text: in full for `lint`, and in brief for the audit.
import type { AuditResult } from '../../audit/result.js';
import { sumBy } from '../../base/collections.js';
import { allOf, counted, number, someOf } from '../../base/words.js';
import type { Finding, Severity } from '../../rules/lint/finding.js';
import { moreInJson } from '../words.js';
import type { Labels } from './labels.js';
import { TextPage, tie, type Look, type Tone } from './page.js';
import { fit, printable, tail, widthOf } from './printable.js';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'caution', note: 'strong' };
/** Of one kind of mistake: how many are shown in full, and how many more lines are named. */
const MOST = { shown: 3, lines: 8, inAudit: 4 };
const INDENT = 2;
/** In columns: what stands before the mistake gives way beyond this. */
const LONGEST_LEAD = 28;

export function renderLint(findings: readonly Finding[], look: Look): string {
  const page = new TextPage(look);
  for (const { finding, repeats } of fold(findings)) {
    const { line, severity, code, message, effect, fix, excerpt } = finding;
    page.gap();
    const tone = TONES[severity];
    page.line([{ text: severity, tone }, excerpt ? ` on line ${line}` : '', { text: ` [${code}]`, tone: 'faint' }]);
    page.paragraph(message, INDENT);
    if (excerpt) addExcerpt(page, line, excerpt, tone, look.width);
    page.paragraph(effect, INDENT, 'Effect: ');
    page.paragraph(fix, INDENT, 'Fix:    ');
    if (repeats.length > 0) page.paragraph(describeRepeats(repeats), INDENT, 'Also:   ');
  }
  page.gap();
  page.paragraph({ text: summarise(findings), tone: 'strong' });
  return page.toString();
}

/** A repeat joins the first finding that says the same, or the last of its kind that is shown. */
function fold(findings: readonly Finding[]): { finding: Finding; repeats: Finding[] }[] {
  const entries: ReturnType<typeof fold> = [];
  for (const finding of findings) {
    const { code, severity, message } = finding;
    const kin = entries.filter((entry) => entry.finding.code === code && entry.finding.severity === severity);
    const host = kin.find((entry) => entry.finding.message === message) ?? kin.at(MOST.shown - 1);
    if (host) host.repeats.push(finding);
    else entries.push({ finding, repeats: [] });
  }
  return entries;
}

function countOf(findings: readonly Finding[]): number {
  return sumBy(findings, ({ unlisted = 0 }) => 1 + unlisted);
}

function describeRepeats(repeats: readonly Finding[]): string {
  const named = repeats.slice(0, MOST.lines);
  const lines = [...new Set(named.map(({ line }) => String(line)))];
  const more = countOf(repeats) - named.length;
  return `${lines.length > 1 ? 'lines' : 'line'} ${allOf(more > 0 ? [...lines, `${number(more)} more`] : lines)}`;
}

function summarise(findings: readonly Finding[]): string {
  const counts = Object.keys(TONES).flatMap((severity) => {
    const count = countOf(findings.filter((finding) => finding.severity === severity));
    return count > 0 ? [counted(count, severity)] : [];
  });
  return counts.length > 0 ? `${allOf(counts)}.` : 'No mistakes found.';
}

/** The underline is measured on the text as it is shown, with a tab as a space and control characters spelt out. */
function addExcerpt(page: TextPage, line: number, excerpt: NonNullable<Finding['excerpt']>, tone: Tone, width: number) {
  const show = (text: string) => printable(text.replaceAll('\t', ' '));
  const margin = `${line} | `;
  const lead = show(excerpt.before);
  const before = widthOf(lead) <= LONGEST_LEAD ? lead : `…${tail(lead, LONGEST_LEAD - 1)}`;
  const marked = fit(show(excerpt.marked), width - INDENT - margin.length - widthOf(before) - 1);
  page.line([{ text: margin, tone: 'faint' }, before + marked, show(excerpt.after)], INDENT);
  const underline = { text: '^'.repeat(Math.max(1, widthOf(marked))), tone };
  page.line([{ text: '| '.padStart(margin.length), tone: 'faint' }, ' '.repeat(widthOf(before)), underline], INDENT);
}

/** One paragraph for each kind of mistake, the gravest first. */
export function addRobotsFindings(page: TextPage, { robotsFindings, robots }: AuditResult, labels: Labels): void {
  if (robotsFindings.length === 0) return;
  const gravity = ({ severity }: Finding) => Object.keys(TONES).indexOf(severity);
  const shown = robotsFindings
    .filter((finding) => robotsFindings.find(({ code }) => code === finding.code) === finding)
    .sort((a, b) => gravity(a) - gravity(b))
    .slice(0, MOST.inAudit);
  page.gap();
  for (const { message, crawlers, line, version } of shown) {
    const { host } = robots[version];
    const concerns =
      message.includes(someOf(crawlers)) || crawlers.every((name) => message.includes(name))
        ? ''
        : ` It concerns ${someOf(crawlers)}.`;
    const place = `${host === null ? '' : `${host} `}${labels.place({ version, line })}`;
    page.paragraph(`${message}${concerns} ${tie(`(${place})`)}`, 0, { text: 'Your rules: ', tone: 'caution' });
  }
  const more = countOf(robotsFindings) - shown.length;
  const rest = more > 0 ? `${moreInJson(more)}. ` : '';
  page.aside(`${rest}"crawlwatch lint" shows each fix.`, 'Your rules: '.length);
}
