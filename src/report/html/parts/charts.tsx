// Charts. Sizes are SVG attributes, because the page's policy forbids style attributes.
import type { ComponentChildren } from 'preact';
import { maxOf, sumBy } from '../../../base/collections.js';
import { DAY, HOUR, isoDate, isoTime, MINUTE } from '../../../base/time.js';
import { counted, duration, minute, number } from '../../../base/words.js';
import { printable } from '../../text/printable.js';
import { present } from '../../words.js';
import type { ChartData, ChartSeries, Timeframe, Tone } from '../chart-data.js';
import { List } from './text.js';

/** The number of steps in a bar's height. */
const SPARK_HEIGHT = 40;

export const total = (values: readonly number[]): number => sumBy(values, Number);

export function slotName(seconds: number): string {
  if (seconds >= DAY) return seconds === DAY ? 'day' : counted(seconds / DAY, 'day');
  return { [MINUTE]: 'minute', [HOUR]: 'hour' }[seconds] ?? duration(seconds);
}

export function slotStart({ start, seconds }: Timeframe, slot: number): string {
  const time = start + slot * seconds;
  return seconds < DAY ? minute(isoTime(time)) : isoDate(time);
}

export function busiestIn({ series }: ChartData, slot: number): { name: string; requests: number } | undefined {
  const named = ({ names = [], busiest }: ChartSeries) =>
    busiest?.[slot].map(([at, requests]) => ({ name: names[at], requests })) ?? [];
  return series.flatMap(named).sort((a, b) => b.requests - a.requests)[0];
}

/** Without scripts it shows the totals alone. */
export function Chart({ data, title }: { data: ChartData; title: string }) {
  const series = data.series.filter(({ values }) => values.some(Boolean));
  if (series.length === 0) return null;
  const summed = data.stacked ? series : series.slice(0, 1);
  const totals = series[0].values.map((_, slot) => sumBy(summed, ({ values }) => values[slot]));
  // The page spells out invisible characters with backslashes, which inside finished JSON would break it.
  const json = JSON.stringify({ ...data, series }, (_, value: unknown) =>
    typeof value === 'string' ? printable(value) : value,
  );
  return (
    <figure>
      <Legend series={series} frames={[data]} />
      <div class="plot" data-chart={json}>
        <Sparkline frame={data} values={totals} tone="grey" label={title} />
      </div>
      <figcaption>{`${title} per ${slotName(data.seconds)}. ${describePeak(data, totals)}`}</figcaption>
    </figure>
  );
}

function describePeak(data: ChartData, totals: readonly number[]): string {
  const peak = maxOf(totals, (value) => value);
  const slot = totals.indexOf(peak);
  const when = `${data.seconds === DAY ? 'on' : 'from'} ${slotStart(data, slot)} UTC`;
  const busiest = busiestIn(data, slot);
  return `The peak is ${number(peak)}, ${when}${busiest ? `, when ${busiest.name} made ${number(busiest.requests)}` : ''}.`;
}

/** The series with their totals, and what the charts show besides their counts. */
export function Legend({ series = [], frames }: { series?: ChartSeries[]; frames: Timeframe[] }) {
  const items = present(
    ...series.map(({ label, tone, shape = 'bar', values }) => [
      <i class={`${tone} ${shape}`} />,
      `${label} `,
      <b>{number(total(values))}</b>,
    ]),
    frames.some(({ edits }) => edits.length > 0) && [<i class="edit" />, 'Edit of robots.txt'],
    frames.some(({ gaps }) => gaps.length > 0) && [<i class="gap" />, 'No logs'],
  );
  return <List kind="legend" items={items} />;
}

interface SparklineProps {
  frame: Timeframe;
  /** Null for a slot without logs. */
  values: (number | null)[];
  tone: Tone;
  label: string;
}

export function Sparkline({ frame, values, tone, label }: SparklineProps) {
  const peak = maxOf(values, Number);
  const x = (time: number) => Number(((time - frame.start) / frame.seconds - 0.5).toFixed(2));
  const bars = values.map((value, at) => (value ? `M${at} 0v-${Math.ceil((value / peak) * SPARK_HEIGHT)}` : ''));
  const gaps = frame.gaps.map(({ from, until }) => `M${x(from)} 0v-${SPARK_HEIGHT}H${x(until)}V0z`);
  const edits = frame.edits.map(({ time }) => `M${x(time)} 0v-${SPARK_HEIGHT}`);
  const box = `-.5 -${SPARK_HEIGHT} ${values.length} ${SPARK_HEIGHT}`;
  return (
    <svg class={`spark ${tone}`} viewBox={box} preserveAspectRatio="none" role="img" aria-label={label}>
      {gaps.length > 0 && <path class="gap" d={gaps.join('')} />}
      <path d={bars.join('')} />
      {edits.length > 0 && <path class="edit" d={edits.join('')} />}
    </svg>
  );
}

export function Meter({ value, most, tone }: { value: number; most: number; tone: Tone }) {
  const width = value === 0 ? 0 : Math.max(1, Math.round((100 * value) / most));
  return (
    <svg class={`meter ${tone}`} aria-hidden="true">
      <rect width={`${width}%`} height="100%" rx="2" />
    </svg>
  );
}

interface Bar {
  label: ComponentChildren;
  value: number;
  tone?: Tone;
  note?: string;
}

/** A short ranking, each entry with a bar below it. */
export function Bars({ title, bars, estimate }: { title: string; bars: Bar[]; estimate?: boolean }) {
  if (bars.length === 0) return null;
  const most = maxOf(bars, ({ value }) => value);
  return (
    <div class="bars">
      <h4>
        {title} {estimate && <span class="badge">estimate</span>}
      </h4>
      <ul>
        {bars.map(({ label, value, tone = 'blue', note }) => (
          <li>
            <span>
              {label} {note && <small>{note}</small>}
            </span>{' '}
            <b>{(estimate ? '≈ ' : '') + number(value)}</b>
            <Meter value={value} most={most} tone={tone} />
          </li>
        ))}
      </ul>
    </div>
  );
}
