// The first screen: the answer, what casts doubt on it, the main figures, the violators and the load.
import prettyBytes from 'pretty-bytes';
import type { NightlyResult } from '../../../answers/digest/changes.js';
import { countOffences } from '../../../audit/offences.js';
import type { AuditResult, CrawlerRow } from '../../../audit/result.js';
import { maxOf, sumBy } from '../../../base/collections.js';
import { counted, minute, number, percent } from '../../../base/words.js';
import { mainRule } from '../../broken-rules.js';
import { describeFlood } from '../../flood.js';
import { headline } from '../../headline.js';
import { describeSearch, gotThrough, loadLines } from '../../load.js';
import { stillViolating, withVerdict } from '../../standing.js';
import { summarise } from '../../text/digest.js';
import { describeFault } from '../../words.js';
import { bytesCell, gaugeCell, loadCells, nameCell, offenceCells } from '../parts/cells.js';
import { Health } from '../parts/health.js';
import { minor, numeric, Table } from '../parts/table.js';
import { Callout, Code, Tiles, verdictName } from '../parts/text.js';
import type { View } from '../view.js';
import { LoadStep, ViolatorStep } from './next-step.js';

const MOST = { violators: 5, ranked: 5, refused: 10 };

export function Masthead({ view: { subject, result, invocation } }: { view: View }) {
  const { period } = result;
  return (
    <header class="masthead">
      <p>
        <b>{invocation?.title ?? 'Crawler report'}</b> <span>{subject}</span>
      </p>
      {period && <p>{`${minute(period.from)} to ${minute(period.until)} UTC`}</p>}
    </header>
  );
}

export function Answer({ view }: { view: View }) {
  const { result, labels } = view;
  // Its first clause is the title.
  const [, title, rest] = /^(.*?(?::|\.(?= |$)))(.*)$/s.exec(headline(result))!;
  const { leads } = describeFlood(result);
  const problems = result.complete
    ? []
    : ['Every figure below covers only the part that was read.', ...result.problems];
  const faults = result.siteFaults.map((fault) => `${describeFault(fault)} (${labels.position(fault.first)})`);
  return (
    <section id="answer" aria-label="Summary">
      <Callout kind="alarm" title="Incomplete: some input could not be read or understood." texts={problems} />
      <h1>
        {title}
        <span>{rest}</span>
      </h1>
      {'changes' in result && <p class="news">{summarise((result as NightlyResult).changes)}</p>}
      {result.crawlers.length > 0 && <MainFigures view={view} />}
      <Callout kind="caution" title="The site had trouble with its own robots.txt" texts={faults} />
      <Health view={view} />
      {leads && <Load view={view} />}
      <Violators view={view} />
      {!leads && <Load view={view} />}
      <Refused view={view} />
      <Caveats result={result} />
    </section>
  );
}

function MainFigures({ view: { result, ranking } }: { view: View }) {
  const { crawlers, input, load } = result;
  const own = sumBy(ranking.entries, (entry) => (entry.kind === 'own' ? entry.requests : 0));
  const requests = sumBy(crawlers, (row) => row.requests);
  const bytes = sumBy(crawlers, (row) => row.cost.bytes);
  const toViolators = sumBy(withVerdict(result, 'violator'), (row) => row.cost.bytes);
  const isJudged = crawlers.some(({ verdict }) => verdict !== 'unjudged');
  const offence = (label: string, kind: 'disallowed' | 'tooFast', none: string) => {
    const charged = sumBy(crawlers, (row) => row.unexcused[kind]);
    const excused = sumBy(crawlers, (row) => row[kind]) - charged;
    const by = charged > 0 ? `${percent(charged, requests)} of crawler requests` : none;
    const note = excused > 0 ? `not counting ${number(excused)} excused` : by;
    return isJudged && { label, value: number(charged), note, alarming: charged > 0 };
  };
  const hasDelay = crawlers.some(({ crawlDelay }) => crawlDelay !== null);
  // Stored history counts its input by run, which may cover more than the period.
  const share = requests === input.crawlerRequests && `${percent(requests - own, input.requests)} of all requests`;
  const tiles = [
    { label: 'Requests from crawlers', value: number(requests - own), note: share || 'in this period' },
    load.disguised > 0 && {
      label: 'Disguised as browsers',
      value: number(load.disguised),
      note: `${percent(load.disguised, ranking.requests)} of all, inferred`,
    },
    offence(
      'Requests for disallowed pages',
      'disallowed',
      load.disguised > 0 ? 'none by a named crawler' : 'none were made',
    ),
    offence('Requests that came too fast', 'tooFast', hasDelay ? 'none came too fast' : 'no delay was asked'),
    {
      label: 'Data sent to crawlers',
      value: prettyBytes(bytes),
      note: toViolators > 0 ? `${percent(toViolators, bytes)} to those that broke the rules` : 'as logged',
    },
  ];
  return <Tiles tiles={tiles} />;
}

function Violators({ view }: { view: View }) {
  const violators = stillViolating(view.result);
  if (violators.length === 0) return null;
  const shown = violators.slice(0, MOST.violators);
  const most = maxOf(shown, (row) => countOffences(row.unexcused));
  const cells = (row: CrawlerRow) => [
    { title: '#', class: 'rank', content: shown.indexOf(row) + 1 },
    nameCell(row, view),
    gaugeCell('Offences', countOffences(row.unexcused), most, 'red'),
    ...offenceCells(row, view),
    minor(numeric('Requests', row.requests)),
    minor(bytesCell(row.cost.bytes)),
    { title: 'Rule broken most', class: 'rule minor', content: <Code text={mainRule(row)?.text ?? ''} /> },
  ];
  return (
    <div class="card">
      <h2>Who broke the rules</h2>
      <Table label="Violators" rows={shown} cells={cells} />
      <p class="aside">
        {violators.length > shown.length && (
          <>
            <a href="#crawlers" data-verdict={verdictName(shown[0])}>
              See {counted(violators.length - shown.length, 'more violator')}
            </a>
            .{' '}
          </>
        )}
        robots.txt is the file in which a site tells crawlers which pages to leave alone and how long to wait between
        requests.
      </p>
      <ViolatorStep row={shown.find(({ stoppedAfter }) => !stoppedAfter) ?? shown[0]} view={view} />
    </div>
  );
}

function Load({ view }: { view: View }) {
  const { ranking, result } = view;
  if (ranking.entries.length === 0) return null;
  const search = describeSearch(result.load);
  return (
    <div class="card">
      <h2>Who is loading the site</h2>
      <Table label="Load" rows={loadLines(ranking, MOST.ranked)} cells={loadCells(view)} />
      {search && <p class="aside">{search}</p>}
      {describeFlood(result).leads && <LoadStep view={view} />}
    </div>
  );
}

function Refused({ view }: { view: View }) {
  const rows = view.result.crawlers.filter(({ refusal }) => refusal);
  if (rows.length === 0) return null;
  const cells = (row: CrawlerRow) => [
    nameCell(row, view),
    { title: 'Since', class: 'minor', content: minute(row.refusal!.since) },
    { title: 'Outcome', content: gotThrough([row.refusal!]) },
  ];
  return (
    <div class="card">
      <h2>Who is now refused</h2>
      <Table label="Refused" rows={rows} most={MOST.refused} cells={cells} />
    </div>
  );
}

/** The notes themselves speak of options and files, so they stand further down. */
function Caveats({ result: { crawlers, identityChecked, notes } }: { result: AuditResult }) {
  const isUnchecked = crawlers.length > 0 && !identityChecked;
  if (!isUnchecked && notes.length === 0) return null;
  const link = <a href="#notes">{notes.length === 1 ? 'the note' : `the ${number(notes.length)} notes`}</a>;
  return (
    <p class="faint">
      {isUnchecked && 'Anyone can use a crawler’s name, and these names were not checked. '}
      {notes.length > 0 && <>Before you act, read {link} on this report.</>}
    </p>
  );
}
