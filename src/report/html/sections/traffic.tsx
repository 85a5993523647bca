// Traffic over time: the crawlers by kind, and below them what has browsers' user-agents.
import type { CrawlerRow } from '../../../audit/result.js';
import { sumBy } from '../../../base/collections.js';
import { brief, percent } from '../../../base/words.js';
import type { Kind } from '../../../rules/crawlers/types.js';
import { describeGaps } from '../../trends.js';
import { isGap, type ChartData, type ChartSeries, type Tone } from '../chart-data.js';
import { busiestIn, Chart, slotStart, total } from '../parts/charts.js';
import { numeric, Table } from '../parts/table.js';
import { describeEdits, timeframeOf } from '../timeframe.js';
import type { Section, View } from '../view.js';

interface Group {
  label: string;
  tone: Tone;
}

/** One timeline in a chart. Browsers have no name. */
interface Source {
  group: Group;
  name?: string;
  values: number[];
}

const MOST_NAMED = 5;
/** The hours that a period cuts are estimated, so they may not quite add up. */
const NEARLY_ALL = 0.99;
const BROWSERS: Group = { label: 'Browsers', tone: 'grey' };
const DISGUISED: Group = { label: 'Disguised crawlers', tone: 'red' };
const IMPOSTORS: Group = { label: 'Impostors', tone: 'pink' };
const OTHERS: Group = { label: 'Others', tone: 'grey' };
/** Fewer than there are kinds, so that their colours can be told apart. */
const KIND_GROUPS: (Group & { kinds: Kind[] })[] = [
  { label: 'Search engines', tone: 'blue', kinds: ['search'] },
  { label: 'AI', tone: 'amber', kinds: ['ai-training', 'ai-search'] },
  { label: 'SEO and advertising', tone: 'green', kinds: ['seo', 'advertising'] },
  { label: 'Feeds, previews and fetches for users', tone: 'sky', kinds: ['feed', 'preview', 'user-triggered'] },
];
/** From the bottom of a stack up. */
const GROUPS = [...KIND_GROUPS, IMPOSTORS, OTHERS, BROWSERS, DISGUISED];

export function kindGroupOf({ kind, ai, identity }: CrawlerRow): Group {
  if (identity === 'impostor') return IMPOSTORS;
  return KIND_GROUPS.find(({ kinds }) => kinds.includes(ai ? 'ai-search' : kind)) ?? OTHERS;
}

export function trafficSection({ result, labels }: View): Section | null {
  const { crawlers, disguised, detail, load } = result;
  if (!detail?.axis || !detail.load) return null;
  const ofCrawlers = crawlers.flatMap((row) =>
    row.detail ? { group: kindGroupOf(row), name: labels.name(row), values: row.detail.timeline.requests } : [],
  );
  const ofBrowsers = [
    { group: BROWSERS, values: detail.load.browsers },
    ...detail.load.disguised.map((values, at) => ({ group: DISGUISED, name: labels.name(disguised[at]), values })),
  ];
  const [drawn, drawnBrowsers] = [ofCrawlers, ofBrowsers].map((all: Source[]) =>
    sumBy(all, ({ values }) => total(values)),
  );
  if (drawn + drawnBrowsers === 0) return null;
  const whole = sumBy(crawlers, (row) => row.requests);
  const timed = total(detail.load.browsers);
  const remarks = [
    describeEdits(result),
    describeGaps(result),
    drawn < whole &&
      `The chart leaves out the smallest crawlers, and covers ${percent(drawn, whole)} of crawler requests.`,
    timed < load.ofBrowsers.requests * NEARLY_ALL &&
      `The times of ${percent(load.ofBrowsers.requests - timed, load.ofBrowsers.requests)} of browsers’ requests were not stored.`,
  ];
  const isEstimate = disguised.some(({ estimate }) => estimate);
  return {
    id: 'traffic',
    tab: 'Traffic',
    title: 'Traffic over time',
    lead: remarks.filter(Boolean).join(' '),
    content: (
      <div class="card">
        <Stack title="Crawlers’ requests" data={{ ...timeframeOf(result, detail.axis), ...stack(ofCrawlers) }} />
        <Stack
          title={`${load.disguised > 0 ? 'Requests with browsers’ user-agents' : 'Browsers’ requests'}${isEstimate ? ', partly estimated,' : ''}`}
          data={{ ...timeframeOf(result, detail.load.axis), ...stack(ofBrowsers) }}
        />
      </div>
    ),
  };
}

/** A series for each group, with the busiest names of each slot. */
function stack(sources: readonly Source[]): Pick<ChartData, 'stacked' | 'series'> {
  const slots = [...(sources.at(0)?.values.keys() ?? [])];
  const leaders = slots.map((slot) =>
    sources
      .filter(({ name, values }) => name !== undefined && values[slot] > 0)
      .sort((a, b) => b.values[slot] - a.values[slot])
      .slice(0, MOST_NAMED),
  );
  const series = GROUPS.map((group): ChartSeries => {
    const own = sources.filter((source) => source.group === group);
    const named = own.filter((source) => leaders.some((leading) => leading.includes(source)));
    return {
      label: group.label,
      tone: group.tone,
      values: slots.map((slot) => sumBy(own, ({ values }) => values[slot])),
      names: named.map(({ name = '' }) => brief(name)),
      busiest: leaders.map((leading, slot) =>
        leading
          .filter((source) => source.group === group)
          .map((source) => [named.indexOf(source), source.values[slot]]),
      ),
    };
  });
  return { stacked: true, series: series.filter(({ values }) => values.some(Boolean)) };
}

function Stack({ title, data }: { title: string; data: ChartData }) {
  if (data.series.length === 0) return null;
  const slots = [...data.series[0].values.keys()];
  const hasNames = data.series.some(({ names }) => names?.length);
  const cells = (slot: number) => [
    { title: 'From (UTC)', class: 'tight', content: slotStart(data, slot) },
    ...data.series.map(({ label, values }) =>
      numeric(label, values[slot], isGap(data, slot) ? <small>no logs</small> : undefined),
    ),
    hasNames && { title: 'Busiest', class: 'tight', content: busiestIn(data, slot)?.name },
  ];
  return (
    <div class="stack">
      <Chart data={data} title={title} />
      <details class="numbers">
        <summary>Show as a table</summary>
        <Table label={`${title} over time`} rows={slots} cells={cells} />
      </details>
    </div>
  );
}
