// What one violator did: each rule that it broke, with log lines that show it.
import type { BrokenLine, CrawlerRow, LoggedAt, LogPosition, PaceFinding, RuleFinding } from '../../audit/result.js';
import { sumBy } from '../../base/collections.js';
import { counted, duration, minute, moment, number } from '../../base/words.js';
import { describeRefusal } from '../load.js';
import { describeFetches, KIND_NAMES, readablePath } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';
import { fit, fitPath } from './printable.js';

const MOST = { rules: 3, examples: 3, addresses: 3 };
/** Of a path or a user-agent, in columns. */
const LONGEST_VALUE = 220;
const INDENT = { finding: 2, detail: 4 };
const LABEL_WIDTH = 7;

export function addEvidence(page: TextPage, row: CrawlerRow, rank: number, labels: Labels): void {
  const about = [row.operator, KIND_NAMES[row.kind]].filter(Boolean).join(', ');
  page.gap();
  page.line([{ text: `${rank}. ${labels.crawler(row)}`, tone: 'strong' }, about && ` (${about})`]);
  addProfile(page, row, labels);

  const findings = new Findings(page, labels);
  findings.addRules(row.rules);
  if (row.pace && row.tooFast > 0) findings.addPace(row, row.pace);
  for (const rule of row.hours?.rules ?? []) findings.addHours(rule);
  for (const explanation of row.explanations) page.paragraph(explanation, INDENT.finding, 'Excused: ');
}

function addProfile(page: TextPage, row: CrawlerRow, labels: Labels): void {
  const [from, until] = [minute(row.firstSeen), minute(row.lastSeen)];
  const addresses = [...new Set(row.rules.flatMap((rule) => rule.examples.map(({ address }) => address)))];
  const fields = {
    Agent: row.userAgents[0],
    Seen: `${counted(row.requests, 'request')}, ${from === until ? `at ${from}` : `${from} to ${until}`}`,
    Now: row.refusal && describeRefusal(row.refusal),
    From: addresses.length > 0 && `${addresses.slice(0, MOST.addresses).join(', ')} (a sample)`,
    Proof: row.identityBasis.join('; '),
    Group: row.group && labels.rule(row.group),
    Robots: describeFetches(row.robotsTxt),
    About: row.declared.page,
  };
  for (const [label, value] of Object.entries(fields)) {
    if (value)
      page.paragraph(fit(value, LONGEST_VALUE), INDENT.finding, { text: label.padEnd(LABEL_WIDTH), tone: 'faint' });
  }
}

export function describePace(delay: number, { perAddress, typicalGap }: PaceFinding): string {
  const asked = `Asked to wait ${duration(delay)}${perAddress ? ' at each address' : ''}`;
  if (typicalGap === null) return `${asked}.`;
  const gap = typicalGap < 1 ? 'under 1 s' : duration(typicalGap);
  return `${asked}; its typical gap was ${gap}${typicalGap >= delay ? ', but at times it came faster' : ''}.`;
}

class Findings {
  constructor(
    private readonly page: TextPage,
    private readonly labels: Labels,
  ) {}

  addRules(rules: readonly RuleFinding[]): void {
    const ranked = rules.toSorted((a, b) => b.unexcused - a.unexcused);
    for (const rule of ranked.slice(0, MOST.rules)) {
      this.addTitle(this.labels.rule(rule), rule.requests, rule.unexcused, 'disallowed');
      for (const example of rule.examples.slice(0, MOST.examples)) {
        this.addRequest(example, `${example.status} ${example.method} ${readablePath(example.path)}`);
      }
      if (rule.unexcused > 0 && rule.unexcused < rule.requests) this.addFirst(rule.first, 'First without an excuse');
    }
    const rest = ranked.slice(MOST.rules);
    if (rest.length === 0) return;
    const sum = (key: 'requests' | 'unexcused') => sumBy(rest, (rule) => rule[key]);
    const title = `${counted(rest.length, 'more rule')}, in --format json`;
    this.addTitle(title, sum('requests'), sum('unexcused'), 'disallowed');
  }

  addPace(row: CrawlerRow, pace: PaceFinding): void {
    for (const rule of pace.rules) {
      this.addTitle(this.labels.rule(rule), rule.requests, rule.unexcused, 'too fast');
      if (row.crawlDelay !== null && rule.version === pace.version)
        this.page.paragraph(describePace(row.crawlDelay, pace), INDENT.detail);
      this.addFirst(rule.first, 'First too fast');
    }
    if (!pace.busiestMinute) return;
    const { first, requests, start } = pace.busiestMinute;
    this.addRequest(first, `Busiest minute: ${counted(requests, 'request')} at ${minute(start)}`);
  }

  addHours(rule: BrokenLine): void {
    this.addTitle(this.labels.rule(rule), rule.requests, rule.unexcused, 'off hours');
    this.addFirst(rule.first, 'First');
  }

  private addTitle(rule: string, total: number, unexcused: number, what: string): void {
    const excused = unexcused === total ? '' : `, ${unexcused === 0 ? 'all' : number(total - unexcused)} excused`;
    const text = `${number(total)} ${what}${excused}: ${rule}`;
    this.page.paragraph({ text, tone: unexcused > 0 ? 'bad' : 'caution' }, INDENT.finding);
  }

  private addFirst(request: LoggedAt, what: string): void {
    this.addRequest(request, `${what} at ${moment(request.time)}`);
  }

  private addRequest(position: LogPosition, what: string): void {
    this.page.spread(
      fitPath(what, LONGEST_VALUE),
      { text: this.labels.position(position), tone: 'faint' },
      INDENT.detail,
    );
  }
}
