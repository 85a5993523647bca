// Each crawler in detail: its timeline, what it broke, and where it went.
import prettyBytes from 'pretty-bytes';
import type { CrawlerRow, GapBin, Timeline } from '../../../audit/result.js';
import { platform } from '../../../base/platform.js';
import { counted, duration, minute, number } from '../../../base/words.js';
import { describeFetches, serverTime } from '../../words.js';
import type { ChartSeries, Timeframe, Tone } from '../chart-data.js';
import { BudgetLists, Traps } from '../parts/budget.js';
import { Bars, Chart } from '../parts/charts.js';
import { Callout, Code, CrawlerName, Facts, VerdictBadge, WebLink } from '../parts/text.js';
import { timeframeOf } from '../timeframe.js';
import type { Section, View } from '../view.js';
import { Offences } from './offences.js';

const MOST = { agents: 2, statuses: 6, addresses: 6 };

export function profilesSection(view: View): Section | null {
  const { profiles, inFull } = view;
  if (profiles.size === 0) return null;
  const which = inFull.size < profiles.size ? ` The ${inFull.size} worst and busiest are shown in full.` : '';
  return {
    id: 'details',
    tab: 'Details',
    title: 'Crawler by crawler',
    lead: `When each came, what it did, and the log lines that show it.${which}`,
    content: (
      <div class="card profiles" data-list>
        {[...profiles].map(([row, id], index) => (
          <details id={id} class={`profile ${row.verdict}`} open={index === 0}>
            <summary>
              <CrawlerName row={row} view={view} plain />
              <span class="minor tight faint">{counted(row.requests, 'request')}</span>
              <VerdictBadge row={row} />
            </summary>
            {inFull.has(row) ? <Profile row={row} view={view} /> : <BriefProfile row={row} view={view} />}
          </details>
        ))}
      </div>
    ),
  };
}

function Profile({ row, view }: { row: CrawlerRow; view: View }) {
  const { detail } = row;
  const axis = view.result.detail?.axis;
  return (
    <div class="body">
      {detail && axis && <Visits timeline={detail.timeline} frame={timeframeOf(view.result, axis, row)} />}
      <Offences row={row} view={view} />
      <Callout kind="note" title="What is excused, and why" texts={row.explanations} />
      {detail?.budget && <Traps traps={detail.budget.traps} />}
      <About row={row} view={view} />
      <div class="lists">
        {detail && row.crawlDelay !== null && <Gaps gaps={detail.gaps} delay={row.crawlDelay} />}
        {detail?.budget && <BudgetLists budget={detail.budget} />}
        <Statuses row={row} />
        {detail && (
          <Bars
            title={`Addresses (${number(detail.addresses.distinct)})`}
            bars={detail.addresses.top
              .slice(0, MOST.addresses)
              .map(({ address, requests }) => ({ label: <Code text={address} />, value: requests }))}
          />
        )}
      </div>
    </div>
  );
}

function BriefProfile({ row, view }: { row: CrawlerRow; view: View }) {
  return (
    <div class="body">
      <Offences row={row} view={view} most={{ rules: 1, examples: 1 }} />
      <Callout kind="note" title="What is excused, and why" texts={row.explanations} />
      <Facts facts={basicFacts(row, view)} />
    </div>
  );
}

function basicFacts(row: CrawlerRow, { labels }: View) {
  return {
    Seen: `${minute(row.firstSeen)} to ${minute(row.lastSeen)}`,
    'Falls under': row.group && labels.rule(row.group),
  };
}

function Visits({ timeline, frame }: { timeline: Timeline; frame: Timeframe }) {
  const series: ChartSeries[] = [
    { label: 'Requests', tone: 'grey', values: timeline.requests },
    { label: 'Off hours', tone: 'sky', values: timeline.offHours },
    { label: 'Too fast', tone: 'amber', values: timeline.tooFast },
    {
      label: 'Disallowed',
      tone: 'red',
      values: timeline.disallowed,
      shape: timeline.tooFast.some(Boolean) ? 'thin' : undefined,
    },
    { label: 'Read robots.txt', tone: 'blue', values: timeline.robotsFetches, shape: 'mark' },
  ];
  return <Chart title="Its requests" data={{ ...frame, stacked: false, series }} />;
}

function About({ row, view }: { row: CrawlerRow; view: View }) {
  const { cost, declared } = row;
  const time = serverTime(cost);
  return (
    <Facts
      facts={{
        ...basicFacts(row, view),
        Cost: `${counted(row.requests, 'request')}, ${prettyBytes(cost.bytes)}${time ? `, ${time} of server time` : ''}`,
        'Site’s answer':
          row.disallowed > 0 &&
          `Of ${counted(row.disallowed, 'disallowed request')}, ${number(cost.disallowedServed)} served and ${number(cost.disallowedRefused)} refused`,
        'robots.txt': describeFetches(row.robotsTxt),
        Identity: row.identityBasis.join('; ') || 'Not checked: anyone can send this name.',
        'User-agent': row.userAgents.slice(0, MOST.agents).map((agent) => (
          <div>
            <Code text={agent} />
          </div>
        )),
        'Operator says': declared.summary,
        'Its page': declared.page && <WebLink url={declared.page} />,
      }}
    />
  );
}

function Gaps({ gaps, delay }: { gaps: GapBin[]; delay: number }) {
  const bars = gaps.flatMap(({ seconds, count }, at) => {
    const end = gaps.at(at + 1)?.seconds;
    const range =
      end === undefined
        ? `${duration(seconds)} or more`
        : seconds === 0
          ? `Under ${duration(end)}`
          : `${duration(seconds)} to ${duration(end)}`;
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
