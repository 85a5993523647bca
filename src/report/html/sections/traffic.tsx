// Crawler traffic over time, by kind.
import type { CrawlerRow } from '../../../audit/result.js';
import { sumBy } from '../../../base/collections.js';
import { secondsOf } from '../../../base/time.js';
import { percent } from '../../../base/words.js';
import type { Kind } from '../../../rules/crawlers/types.js';
import type { ChartData, Tone } from '../chart-data.js';
import { Chart, slotStart } from '../parts/charts.js';
import { numeric, Table } from '../parts/table.js';
import type { Section, View } from '../view.js';

interface KindGroup {
  label: string;
  tone: Tone;
  kinds: Kind[];
}

const IMPOSTORS: KindGroup = { label: 'Impostors', tone: 'pink', kinds: [] };
const OTHERS: KindGroup = { label: 'Others', tone: 'grey', kinds: [] };
/** Fewer than there are kinds, so that their colours can be told apart. */
const KIND_GROUPS: KindGroup[] = [
  { label: 'Search engines', tone: 'blue', kinds: ['search'] },
  { label: 'AI', tone: 'amber', kinds: ['ai-training', 'ai-search'] },
  { label: 'SEO and advertising', tone: 'green', kinds: ['seo', 'advertising'] },
  { label: 'Feeds, previews and fetches for users', tone: 'sky', kinds: ['feed', 'preview', 'user-triggered'] },
  IMPOSTORS,
  OTHERS,
];

export function kindGroupOf({ kind: own, ai, identity }: CrawlerRow): KindGroup {
  const kind = ai ? 'ai-search' : own;
  return identity === 'impostor' ? IMPOSTORS : (KIND_GROUPS.find(({ kinds }) => kinds.includes(kind)) ?? OTHERS);
}

export function trafficSection({ result: { crawlers, detail } }: View): Section | null {
  const axis = detail?.axis;
  const drawn = crawlers.filter((row) => row.detail);
  if (!axis || drawn.length === 0) return null;
  const slots = Array.from({ length: axis.slots }, (_, slot) => slot);
  const series = KIND_GROUPS.flatMap((family) => {
    const rows = drawn.filter((row) => kindGroupOf(row) === family);
    const values = slots.map((slot) => sumBy(rows, (row) => row.detail!.timeline.requests[slot]));
    return rows.length > 0 ? { label: family.label, tone: family.tone, values } : [];
  });
  const data: ChartData = { start: secondsOf(axis.start), seconds: axis.seconds, stacked: true, series };
  const [part, whole] = [drawn, crawlers].map((rows) => sumBy(rows, (row) => row.requests));
  return {
    id: 'traffic',
    tab: 'Traffic',
    title: 'Crawler traffic over time',
    lead:
      part < whole
        ? `The chart leaves out the smallest crawlers, and covers ${percent(part, whole)} of crawler requests.`
        : undefined,
    content: (
      <div class="card">
        <Chart data={data} title="Requests" />
        <details class="numbers">
          <summary>Show as a table</summary>
          <Table
            label="Crawler requests over time"
            rows={slots}
            most={slots.length}
            columns={[
              { title: 'From (UTC)', class: 'tight', value: (slot) => slotStart(data, slot) },
              ...series.map(({ label, values }) => numeric<number>(label, (slot) => values[slot])),
            ]}
          />
        </details>
      </div>
    ),
  };
}
