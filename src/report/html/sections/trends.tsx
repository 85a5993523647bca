// The course of a period of several days.
import { OFFENCES } from '../../../audit/offences.js';
import { DAY } from '../../../base/time.js';
import { number } from '../../../base/words.js';
import { describeGaps, nameOfTotal, trendsOf, type CrawlerTrend, type Total } from '../../trends.js';
import { TITLES } from '../../words.js';
import { bytesCell, nameCell } from '../parts/cells.js';
import { Legend, slotName, slotStart, Sparkline } from '../parts/charts.js';
import { minor, numeric, Table } from '../parts/table.js';
import { timeframeOf } from '../timeframe.js';
import type { Section, View } from '../view.js';

const MOST_TOTALS = 14;

export function trendsSection(view: View): Section | null {
  const { result } = view;
  const trends = trendsOf(result);
  if (!trends) return null;
  const { crawlerTrends, totals, byWeek, daysPerBar, start, first, last, ofViolators } = trends;
  const measure = ofViolators ? 'Offences' : 'Requests';
  const frameOf = ({ row }: CrawlerTrend) => timeframeOf(result, { start, seconds: daysPerBar * DAY }, row);
  const trendCells = (trend: CrawlerTrend) => {
    const { row, values, peak } = trend;
    const frame = frameOf(trend);
    const label = values.map((value, at) => `${slotStart(frame, at)}: ${value ?? 'no logs'}`).join(', ');
    const content = [
      <Sparkline frame={frame} values={values} tone={ofViolators ? 'red' : 'blue'} label={label} />,
      <small class="dates">
        <time>{shortDate(first)}</time> <time>{shortDate(last)}</time>
      </small>,
    ];
    return [
      nameCell(row, view),
      { title: `${measure} per ${slotName(frame.seconds)}`, class: 'course', content },
      numeric('Peak', peak.value, [`${number(peak.value)} `, <small>{shortDate(peak.day)}</small>]),
    ];
  };
  const offences = OFFENCES.filter((offence) => totals.some((sums) => sums[offence] > 0));
  const totalCells = (sums: Total) => [
    { title: byWeek ? 'Week of' : 'Day', class: 'tight', content: nameOfTotal(sums) },
    ...[
      numeric('Requests', sums.requests),
      ...offences.map((offence) => numeric(TITLES[offence], sums[offence])),
      minor(bytesCell(sums.bytes)),
    ].map((cell) => (sums.hasLogs ? cell : { ...cell, content: '?' })),
  ];
  return {
    id: 'trends',
    tab: 'Trends',
    title: 'Trends',
    lead: `From ${first} to ${last}. Counts include what is excused, and the first and last ${byWeek ? 'week' : 'day'} may be partial.`,
    content: (
      <div class="pair">
        <div class="card">
          <h3>{ofViolators ? 'The worst violators' : 'The busiest crawlers'}</h3>
          <Legend frames={crawlerTrends.map(frameOf)} />
          <Table label={`${measure} over time`} rows={crawlerTrends} cells={trendCells} />
        </div>
        <div class="card">
          <h3>All crawlers, latest first</h3>
          <Table label="Totals over time" rows={totals.toReversed()} most={MOST_TOTALS} cells={totalCells} />
          {result.logGaps.length > 0 && <p class="aside">* {describeGaps(result)}</p>}
        </div>
      </div>
    ),
  };
}

/** "4 May", as on the axis of a chart. */
function shortDate(date: string): string {
  return new Date(date).toUTCString().replace(/^\w+, 0?(\d+ \w+).*/, '$1');
}
