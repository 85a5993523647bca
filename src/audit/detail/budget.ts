// Where a crawl went. It is counted where the scan kept every URL, and estimated from a sample where it did not.
import { getOrAdd, groupBy, sumBy } from '../../base/collections.js';
import { withoutTags } from '../../base/masks.js';
import { parametersOf } from '../../rules/robots/url-parts.js';
import { RulingFlag, type Ruling } from '../../tally/ruling.js';
import type { Run } from '../../tally/runs.js';
import { mergeSamples, SAMPLE_SIZE, type SampledRequest } from '../../tally/sample.js';
import { NOT_KEPT, UrlTable } from '../../tally/url-table.js';
import { wasteOf } from '../cost.js';
import type { CrawlerRow, OperatorCost } from '../result.js';
import { MOST_LISTED, TextTotals } from './text-totals.js';
import type { CrawlBudget, ParameterTrap } from './result.js';
import { TrapFinder } from './traps.js';

const OPERATOR_SAMPLE_SIZE = 4 * SAMPLE_SIZE;
/** A sample this small stays whole, so that its row still counts. */
const SMALL_SAMPLE = 20;
/** A folder with over half of the requests is opened, unless each folder in it has less than this share of them. */
const LEAST_SUBFOLDER = 0.02;
const DEEPEST = 8;

/** What is known of the URLs of one row. */
export interface RowUrls {
  row: CrawlerRow;
  mayBePerson: boolean;
  /** All its requests, or null if some have no URL. */
  runs: readonly Run[] | null;
  sample: SampledRequest[];
}

export function hasEveryUrl({ requests: { url }, start, end }: Run): boolean {
  return !url.subarray(start, end).includes(NOT_KEPT);
}

export class Budgets {
  private readonly operators = new Map<string | null, { rows: RowUrls[]; sampled: number; room: number }>();
  private readonly table = new UrlTable();
  private readonly paths = new TextTotals(this.table.urls);
  private readonly folders = new TextTotals(this.table.folders);
  private readonly subfolders = new TextTotals(this.table.folders);
  private readonly parameters = new TextTotals(this.table.parameters);

  addRow(urls: RowUrls): void {
    const { row, sample } = urls;
    if (row.detail) row.detail.budget = this.budgetOf([urls]);
    const operator = getOrAdd(this.operators, row.operator, () => ({
      rows: [],
      sampled: 0,
      room: OPERATOR_SAMPLE_SIZE,
    }));
    operator.rows.push(urls);
    operator.sampled += sample.length;
    if (operator.sampled <= operator.room) return;
    for (const each of operator.rows) each.sample = halve(each.sample);
    operator.sampled = sumBy(operator.rows, (each) => each.sample.length);
    operator.room = Math.max(OPERATOR_SAMPLE_SIZE, 2 * operator.sampled);
  }

  fill(operators: readonly OperatorCost[]): void {
    for (const total of operators) {
      const rows = this.operators.get(total.operator)?.rows;
      if (rows) total.budget = (rows.length === 1 ? rows[0].row.detail?.budget : null) ?? this.budgetOf(rows);
    }
  }

  private budgetOf(rows: readonly RowUrls[]): CrawlBudget {
    const { paths, folders, parameters, table } = this;
    for (const totals of [paths, parameters]) totals.clear();
    for (const urls of rows) {
      if (urls.runs) for (const run of urls.runs) this.count(run, urls);
      else this.estimate(urls);
    }
    for (let entry = 0; entry < paths.length; entry++)
      for (const name of table.parametersOf(paths.textAt(entry))) parameters.addEntry(name, paths, entry);
    this.rankFolders(sumBy(rows, ({ row }) => row.requests));
    const estimate = rows.some((urls) => !urls.runs && isPartial(urls));
    return {
      paths: paths.top(estimate),
      folders: folders.top(estimate),
      parameters: parameters.top(estimate),
      traps: findTraps(rows),
    };
  }

  private count({ requests, start, end, origin, ruling }: Run, { row, mayBePerson }: RowUrls): void {
    const { paths, table } = this;
    const { url, bytes, status } = requests;
    const numbers = table.numbersIn(origin);
    const disallowed = isDisallowed(row, ruling);
    for (let i = start; i < end; i++)
      paths.add(table.shown(numbers[url[i]], mayBePerson), 1, bytes[i], disallowed, wasteOf(status[i]) !== undefined);
  }

  private estimate({ row, sample }: RowUrls): void {
    const weight = row.requests / sample.length;
    const byteWeight = row.cost.bytes / (sumBy(sample, ({ bytes }) => bytes) || 1);
    // Requests that are alike in all three are sampled together, so they count as one draw.
    for (const alike of groupBy(sample, ({ time, bytes, path }) => `${time} ${bytes} ${path}`).values()) {
      const url = this.table.urls.numberOf(withoutTags(alike[0].path));
      const variance = alike.length * weight * (weight - 1);
      // Whole numbers add up alike in any order.
      for (const { bytes, status, ruling } of alike)
        this.paths.add(
          url,
          weight,
          Math.round(bytes * byteWeight),
          isDisallowed(row, ruling),
          wasteOf(status) !== undefined,
          variance,
        );
    }
  }

  /** Folders open to the depth at which they differ: a site under `/en/` is shown by the folders in that one. */
  private rankFolders(requests: number): void {
    const { paths, folders, subfolders, table } = this;
    /** By entry of `paths`. */
    const depths = new Uint8Array(paths.length).fill(1);
    for (let depth = 1; ; depth++) {
      folders.clear();
      for (let entry = 0; entry < paths.length; entry++)
        folders.addEntry(table.folderOf(paths.textAt(entry), depths[entry]), paths, entry);
      const top = folders.busiest(1).at(0);
      if (top === undefined || depth === DEEPEST || folders.requestsAt(top) <= requests / 2) return;
      subfolders.clear();
      for (let entry = 0; entry < paths.length; entry++) {
        const url = paths.textAt(entry);
        if (table.folderOf(url, depths[entry]) !== folders.textAt(top)) continue;
        const inner = table.folderOf(url, ++depths[entry]);
        if (inner !== folders.textAt(top)) subfolders.addEntry(inner, paths, entry);
      }
      const inner = subfolders.busiest(1).at(0);
      if (inner === undefined || subfolders.requestsAt(inner) < LEAST_SUBFOLDER * folders.requestsAt(top)) return;
    }
  }
}

const isPartial = ({ row, sample }: RowUrls): boolean => sample.length < row.requests;

/** A site that is not judged has rulings too, which mean nothing. */
const isDisallowed = (row: CrawlerRow, { flags }: Ruling): boolean =>
  row.disallowed > 0 && (flags & RulingFlag.Disallowed) !== 0;

function halve(requests: SampledRequest[]): SampledRequest[] {
  return mergeSamples([{ leastRank: 0, requests }], Math.max(requests.length / 2, SMALL_SAMPLE)).requests;
}

/** A trap is told by the variety of its URLs, which a sample shows as well as all would. */
function findTraps(rows: readonly RowUrls[]): ParameterTrap[] {
  const traps = new TrapFinder();
  for (const { row, sample } of rows)
    for (const { path, ruling } of sample)
      traps.add(path, parametersOf(path), row.requests / sample.length, isDisallowed(row, ruling));
  return traps.find(rows.some(isPartial)).slice(0, MOST_LISTED);
}
