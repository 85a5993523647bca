// Draws a chart with uPlot once it is in view, and reads out its values under the pointer or by the arrow keys.
import uPlot from 'uplot';
import { isGap, type ChartData, type ChartSeries } from '../chart-data.js';
import { element } from './dom.js';

/** In CSS pixels: what fits on A4 and on Letter, at the zoom that styles/media.css gives them. */
const PAPER_WIDTH = 860;
const DAY = 86_400;
/** As multiples of the highest bar. */
const HEADROOM = { marks: 1.1, top: 1.16 };
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** The colours of charts are the same in every theme and on paper, so that a canvas never needs to be drawn again. */
const colour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const iso = (seconds: number) => new Date(seconds * 1000).toISOString();

export function addChart(frame: HTMLElement): { fitPaper(onPaper: boolean): void } {
  const data = JSON.parse(frame.dataset.chart!) as ChartData;
  let plot: uPlot | undefined;
  let isOnPaper = false;

  function fit(): void {
    if (frame.closest('details:not([open])') || frame.clientWidth === 0) return;
    const size = { width: isOnPaper ? PAPER_WIDTH : frame.clientWidth, height: frame.clientHeight };
    if (plot) plot.setSize(size);
    else plot = draw(frame, data, size);
  }

  new ResizeObserver(fit).observe(frame);
  frame.closest('details')?.addEventListener('toggle', fit);
  return {
    fitPaper(onPaper) {
      isOnPaper = onPaper;
      fit();
    },
  };
}

function draw(frame: HTMLElement, data: ChartData, size: { width: number; height: number }): uPlot {
  const { start, seconds } = data;
  const middles = data.series[0].values.map((_, slot) => start + (slot + 0.5) * seconds);
  const { layers, peak, peakSlot } = arrange(data);
  const readout = element('div', 'readout');
  readout.role = 'status';
  const axis = { stroke: colour('axis'), font: `12px ${colour('sans')}`, ticks: { show: false } };
  frame.replaceChildren();
  const plot = new uPlot(
    {
      ...size,
      legend: { show: false },
      padding: [6, 22, 0, 0],
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
      tzDate: (time) => uPlot.tzDate(new Date(time * 1000), 'Etc/UTC'),
      scales: { x: { range: [start, start + middles.length * seconds] }, y: { range: [0, peak * HEADROOM.top] } },
      axes: [
        { ...axis, size: 28, space: 70, grid: { show: false }, values: (_, times) => times.map(timeLabel) },
        {
          ...axis,
          size: 44,
          space: size.height / 7,
          incrs: WHOLE_STEPS,
          grid: { stroke: colour('grid'), width: 1 },
          values: (_, counts) => counts.map((count) => compact.format(count)),
        },
      ],
      series: [{}, ...layers.map(({ series }) => lookOf(series))],
      hooks: {
        drawClear: [(drawn) => drawGaps(drawn, data)],
        draw: [(drawn) => drawEdits(drawn, data)],
        setCursor: [({ cursor }) => readOut(readout, data, cursor.idx ?? null)],
      },
    },
    [middles, ...layers.map(({ heights }) => heights)],
    frame,
  );
  frame.append(readout);
  addKeys(frame, plot, middles, peakSlot);
  return plot;
}

/** In the order of drawing. A stack is drawn from its top down, each bar over the taller ones. */
function arrange({ series, stacked }: ChartData) {
  const bars = series.filter(({ shape }) => shape !== 'mark');
  const layers = bars.map((each, at) => {
    const below = stacked ? bars.slice(0, at) : [];
    const heights = each.values.map((value, slot) =>
      value ? below.reduce((sum, { values }) => sum + values[slot], value) : null,
    );
    return { series: each, heights };
  });
  const peak = Math.max(1, ...layers.flatMap(({ heights }) => heights.map(Number)));
  const peakSlot = Math.max(0, ...layers.map(({ heights }) => heights.indexOf(peak)));
  const marks = series
    .filter(({ shape }) => shape === 'mark')
    .map((each) => ({ series: each, heights: each.values.map((value) => (value ? peak * HEADROOM.marks : null)) }));
  return { layers: [...(stacked ? layers.reverse() : layers), ...marks], peak, peakSlot };
}

function lookOf({ tone, shape }: ChartSeries): uPlot.Series {
  const fill = colour(tone);
  if (shape === 'mark') return { paths: () => null, points: { show: true, size: 6, width: 0, fill } };
  const size: [number, number, number] = shape === 'thin' ? [0.45, 24, 1] : [0.82, 48, 1];
  return { fill, width: 0, points: { show: false }, paths: uPlot.paths.bars!({ size }) };
}

function drawGaps(plot: uPlot, { gaps }: ChartData): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.fillStyle = colour('grid');
  for (const { from, until } of gaps) {
    const [left, right] = [from, until].map((time) => Math.max(bbox.left, plot.valToPos(time, 'x', true)));
    ctx.fillRect(left, bbox.top, Math.min(right, bbox.left + bbox.width) - left, bbox.height);
  }
  ctx.restore();
}

function drawEdits(plot: uPlot, { edits }: ChartData): void {
  const { ctx, bbox } = plot;
  const width = 2 * uPlot.pxRatio;
  ctx.save();
  ctx.fillStyle = colour('violet');
  for (const { time } of edits) ctx.fillRect(plot.valToPos(time, 'x', true) - width / 2, bbox.top, width, bbox.height);
  ctx.restore();
}

function timeLabel(time: number): string {
  if (time % DAY === 0)
    return new Date(time * 1000).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
  return iso(time).slice(11, time % 60 === 0 ? 16 : 19);
}

function readOut(readout: HTMLElement, data: ChartData, slot: number | null): void {
  if (slot === null) return readout.replaceChildren();
  const { start, seconds, series, edits } = data;
  const from = start + slot * seconds;
  const when = iso(from).slice(0, seconds < DAY ? 16 : 10);
  const figure = (value: number) => element('b', '', value.toLocaleString('en'));
  const lines = series
    .filter(({ values }) => values[slot] > 0)
    .flatMap(({ label, tone, shape = 'bar', values, names = [], busiest }) => [
      element('p', '', element('i', `${tone} ${shape}`), `${label} `, figure(values[slot])),
      ...(busiest?.[slot] ?? []).map(([at, value]) =>
        element('p', 'who', element('span', '', `${names[at]} `), figure(value)),
      ),
    ]);
  readout.classList.toggle('left', slot > series[0].values.length / 2);
  readout.replaceChildren(
    element('b', '', `${when.replace('T', ' ')} UTC`),
    ...edits
      .filter(({ time }) => time >= from && time < from + seconds)
      .map(({ label }) => element('p', '', element('i', 'edit'), label)),
    ...(lines.length > 0 ? lines : [element('p', '', isGap(data, slot) ? 'No logs' : 'No requests')]),
  );
}

function addKeys(frame: HTMLElement, plot: uPlot, middles: number[], peakSlot: number): void {
  frame.tabIndex = 0;
  frame.role = 'group';
  frame.ariaLabel = 'Chart. The left and right arrow keys read out its values, and the up arrow its peak.';
  frame.addEventListener('keydown', (event) => {
    const [slot, last] = [plot.cursor.idx ?? -1, middles.length - 1];
    const next = {
      ArrowLeft: Math.max(0, slot - 1),
      ArrowRight: Math.min(last, slot + 1),
      ArrowUp: peakSlot,
      Home: 0,
      End: last,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    plot.setCursor({ left: plot.valToPos(middles[next], 'x'), top: 1 });
  });
  frame.addEventListener('blur', () => plot.setCursor({ left: -10, top: -10 }));
}
