// Each crawler in detail: its timeline, what it broke, and where it went.
import prettyBytes from 'pretty-bytes';
import type { CrawlerRow, GapBin, Timeline } from '../../../audit/result.js';
import { platform } from '../../../base/platform.js';
import { counted, duration, minute, moment, number } from '../../../base/words.js';
import { describeExcused, disallowRules, timingRules, type BrokenRuleWords } from '../../broken-rules.js';
import { serverTime } from '../../cost.js';
import { describeFetches } from '../../words.js';
import type { ChartSeries, Timeframe, Tone } from '../chart-data.js';
import { budgetLists, Traps } from '../parts/budget.js';
import { Bars, Chart } from '../parts/charts.js';
import { Callout, Code, lines, CrawlerName, Entry, Facts, List, More, VerdictBadge, WebLink } from '../parts/text.js';
import { timeframeOf } from '../timeframe.js';
import type { OfCrawler, Section, View } from '../view.js';

const MOST = { rules: 4, examples: 3, agents: 2, statuses: 6, addresses: 6 };

export function profilesSection(view: View): Section | null {
  const { profiles, inFull } = view;
  if (profiles.size === 0) return null;
  const which = inFull.size < profiles.size ? ` The ${inFull.size} worst and busiest are shown in full.` : '';
  const summaryOf = (row: CrawlerRow) => [
    <CrawlerName row={row} view={view} plain />,
    <span class="minor tight faint">{counted(row.requests, 'request')}</span>,
    <VerdictBadge row={row} />,
  ];
  return {
    id: 'details',
    tab: 'Details',
    title: 'Crawler by crawler',
    lead: `When each came, what it did, and the log lines that show it.${which}`,
    content: (
      <div class="card profiles" data-list>
        {[...profiles].map(([row, id], index) => (
          <Entry id={id} class={`profile ${row.verdict}`} open={index === 0} summary={summaryOf(row)}>
            {inFull.has(row) ? <Profile row={row} view={view} /> : <BriefProfile row={row} view={view} />}
          </Entry>
        ))}
      </div>
    ),
  };
}

function Profile({ row, view }: OfCrawler) {
  const { detail } = row;
  const axis = view.result.detail?.axis;
  const addresses = detail?.addresses.top.slice(0, MOST.addresses) ?? [];
  const bars = addresses.map(({ address, requests }) => ({ label: <Code text={address} />, value: requests }));
  return (
    <>
      {detail && axis && <Visits timeline={detail.timeline} frame={timeframeOf(view.result, axis, row)} />}
      <Offences row={row} view={view} most={MOST} />
      {detail?.budget && <Traps traps={detail.budget.traps} />}
      <Facts facts={{ ...basicFacts(row, view), ...moreFacts(row) }} />
      <div class="lists">
        {detail && row.crawlDelay !== null && <Gaps gaps={detail.gaps} delay={row.crawlDelay} />}
        {detail?.budget && budgetLists(detail.budget)}
        <Statuses row={row} />
        {detail && <Bars title={`Addresses (${number(detail.addresses.distinct)})`} bars={bars} />}
      </div>
    </>
  );
}

function BriefProfile({ row, view }: OfCrawler) {
  return (
    <>
      <Offences row={row} view={view} most={{ rules: 1, examples: 1 }} />
      <Facts facts={basicFacts(row, view)} />
    </>
  );
}

function Offences({ row, view, most }: OfCrawler & { most: { rules: number; examples: number } }) {
  const broken = [...disallowRules(row, most.examples).slice(0, most.rules), ...timingRules(row)];
  const lineOf = ({ at, text, when }: BrokenRuleWords['lines'][number]) => (
    <>
      <time>{moment(at.time)}</time> <span>{when ? text : <Code text={text} />}</span>{' '}
      <Code text={view.labels.position(at)} />
    </>
  );
  return (
    <>
      {broken.map(({ rule, what, remark, lines: shown }) => (
        <div class="offence">
          <p>
            <b class={rule.unexcused > 0 ? 'bad' : undefined}>{`${number(rule.requests)} ${what}`}</b>
            {describeExcused(rule)} <Code text={rule.text} /> <small>{view.labels.place(rule)}</small>
          </p>
          {remark && <p>{remark}</p>}
          <List items={shown.map(lineOf)} />
        </div>
      ))}
      <More count={row.rules.length - most.rules} noun="rule" />
      <Callout kind="note" title="What is excused, and why" texts={row.explanations} />
    </>
  );
}

function basicFacts(row: CrawlerRow, { labels }: View) {
  return {
    Seen: `${minute(row.firstSeen)} to ${minute(row.lastSeen)}`,
    'Falls under': row.group && labels.rule(row.group),
  };
}

function Visits({ timeline, frame }: { timeline: Timeline; frame: Timeframe }) {
  const { requests, offHours, tooFast, disallowed, robotsFetches } = timeline;
  const series: ChartSeries[] = [
    { label: 'Requests', tone: 'grey', values: requests },
    { label: 'Off hours', tone: 'sky', values: offHours },
    { label: 'Too fast', tone: 'amber', values: tooFast },
    { label: 'Disallowed', tone: 'red', values: disallowed, shape: tooFast.some(Boolean) ? 'thin' : undefined },
    { label: 'Read robots.txt', tone: 'blue', values: robotsFetches, shape: 'mark' },
  ];
  return <Chart title="Its requests" data={{ ...frame, stacked: false, series }} />;
}

function moreFacts(row: CrawlerRow) {
  const { cost, declared } = row;
  const time = serverTime(cost);
  return {
    Cost: `${counted(row.requests, 'request')}, ${prettyBytes(cost.bytes)}${time ? `, ${time} of server time` : ''}`,
    'Site’s answer':
      row.disallowed > 0 &&
      `Of ${counted(row.disallowed, 'disallowed request')}, ${number(cost.disallowedServed)} served and ${number(cost.disallowedRefused)} refused`,
    'robots.txt': describeFetches(row.robotsTxt),
    Identity: row.identityBasis.join('; ') || 'Not checked: anyone can send this name.',
    'User-agent': lines(row.userAgents.slice(0, MOST.agents).map((agent) => <Code text={agent} />)),
    'Operator says': declared.summary,
    'Its page': declared.page && <WebLink url={declared.page} />,
  };
}

function Gaps({ gaps, delay }: { gaps: GapBin[]; delay: number }) {
  const bars = gaps.flatMap(({ seconds, count }, at) => {
    const end = gaps.at(at + 1)?.seconds;
    const start = seconds === 0 ? 'Under' : `${duration(seconds)} to`;
    const range = end === undefined ? `${duration(seconds)} or more` : `${start} ${duration(end)}`;
    const isShort = seconds < delay;
    const tone: Tone = isShort ? 'amber' : 'blue';
    return count > 0 ? { label: range, value: count, tone, note: isShort ? 'under the delay' : undefined } : [];
  });
  return <Bars title={`Gaps between requests (${duration(delay)} asked)`} bars={bars} />;
}

function Statuses({ row }: { row: CrawlerRow }) {
  const bars = Object.entries(row.cost.statuses)
    .map(([status, value = 0]) => ({ label: status, note: platform.statusText(Number(status)), value }))
    .sort((a, b) => b.value - a.value);
  return <Bars title="Statuses" bars={bars.slice(0, MOST.statuses)} />;
}
