// The course of a period of several days.
import { OFFENCES } from '../../../audit/offences.js';
import { DAY } from '../../../base/time.js';
import { counted, number } from '../../../base/words.js';
import { describeGaps, describeStop, nameOfTotal, trendsOf, type CrawlerTrend, type Total } from '../../trends.js';
import { TITLES } from '../../words.js';
import { Signs, slotStart, Sparkline } from '../parts/charts.js';
import { bytesColumn } from '../parts/columns.js';
import { minor, numeric, Table, type HtmlColumn } from '../parts/table.js';
import { CrawlerName } from '../parts/text.js';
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
  return {
    id: 'trends',
    tab: 'Trends',
    title: 'Trends',
    lead: `From ${first} to ${last}. Counts include what is excused, and the first and last ${byWeek ? 'week' : 'day'} may be partial.`,
    content: (
      <div class="pair">
        <div class="card">
          <h3>{ofViolators ? 'The worst violators' : 'The busiest crawlers'}</h3>
          <ul class="legend">
            <Signs frames={crawlerTrends.map(frameOf)} />
          </ul>
          <Table<CrawlerTrend>
            label={`${measure} over time`}
            rows={crawlerTrends}
            most={crawlerTrends.length}
            columns={[
              { title: 'Crawler', cell: ({ row }) => <CrawlerName row={row} view={view} remark={describeStop(row)} /> },
              {
                title: `${measure} per ${daysPerBar === 1 ? 'day' : counted(daysPerBar, 'day')}`,
                class: 'course',
                cell: (trend) => {
                  const frame = frameOf(trend);
                  const { values } = trend;
                  const label = values.map((value, at) => `${slotStart(frame, at)}: ${value ?? 'no logs'}`).join(', ');
                  return (
                    <>
                      <Sparkline frame={frame} values={values} tone={ofViolators ? 'red' : 'blue'} label={label} />
                      <small class="dates">
                        <time>{shortDate(first)}</time> <time>{shortDate(last)}</time>
                      </small>
                    </>
                  );
                },
              },
              numeric(
                'Peak',
                ({ peak }) => peak.value,
                ({ peak }) => (
                  <>
                    {number(peak.value)} <small>{shortDate(peak.day)}</small>
                  </>
                ),
              ),
            ]}
          />
        </div>
        <div class="card">
          <h3>All crawlers, latest first</h3>
          <Table<Total>
            label="Totals over time"
            rows={totals.toReversed()}
            most={MOST_TOTALS}
            columns={[
              { title: byWeek ? 'Week of' : 'Day', class: 'tight', value: nameOfTotal },
              ...[
                numeric<Total>('Requests', ({ requests }) => requests),
                ...OFFENCES.filter((offence) => totals.some((sums) => sums[offence] > 0)).map((offence) =>
                  numeric<Total>(TITLES[offence], (sums) => sums[offence]),
                ),
                minor(bytesColumn<Total>(({ bytes }) => bytes)),
              ].map(unknownWithoutLogs),
            ]}
          />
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

function unknownWithoutLogs(column: HtmlColumn<Total>): HtmlColumn<Total> {
  return { ...column, cell: (sums, index) => (sums.hasLogs ? column.cell?.(sums, index) : '?') };
}
