// The offending requests as CSV or JSON lines. There may be millions, so each is one template, and what many share is
// worded once.
import type { ChargedRequest, Charges } from '../audit/offence-list.js';
import type { RobotsSource } from '../audit/result.js';
import { getOrAdd } from '../base/collections.js';
import { isoTime } from '../base/time.js';
import type { TextColumn } from '../tally/columns.js';
import { textAt } from '../tally/runs.js';
import type { TextList } from '../tally/texts.js';
import { inChunks } from './chunks.js';
import { csvCell } from './csv.js';
import { jsonValue } from './json.js';

export type RequestsFormat = 'csv' | 'jsonl';
type Robots = readonly RobotsSource[];
type Line = (request: ChargedRequest) => string;

const CSV_HEADING =
  'time,site,crawler,identity,address,method,path,status,bytes,userAgent,' +
  'offences,unexcused,excuses,rule,ruleLine,robots,file,line\n';
/** What is remembered of each kind is forgotten at this size, so that a flood of user-agents takes no memory. */
const MOST_REMEMBERED = 1 << 16;

/** The scan must have kept whole requests. */
export function renderRequests(
  requests: Iterable<ChargedRequest>,
  robots: Robots,
  format: RequestsFormat,
): Iterable<string> {
  return format === 'csv' ? inChunks(CSV_HEADING, requests, csvLine(robots)) : inChunks('', requests, jsonLine(robots));
}

function csvLine(robots: Robots): Line {
  const { address, method, userAgent, file } = sharedTexts(csvCell);
  const who = once(({ offender: { site, name, identity } }: Charges) => [site, name, identity].map(csvCell).join(','));
  const why = once(({ charges }: Charges) =>
    [
      charges.map(({ offence }) => offence),
      charges.filter(({ excuses }) => excuses.length === 0).map(({ offence }) => offence),
      [...new Set(charges.flatMap(({ excuses }) => excuses))],
      charges.map(({ rule }) => rule.text),
      charges.map(({ rule }) => rule.line),
      robots[charges[0].rule.version].source,
    ]
      .map(csvCell)
      .join(','),
  );
  return (request) => {
    const { charged, run, index } = request;
    const { time, status, bytes } = run.requests;
    return (
      `${isoTime(time[index])},${who(charged)},${address(request)},${method(request)},` +
      `${csvCell(textAt(run, 'target', index))},${status[index]},${bytes[index]},${userAgent(request)},` +
      `${why(charged)},${file(request.file)},${request.line}\n`
    );
  };
}

function jsonLine(robots: Robots): Line {
  const { address, method, userAgent, file } = sharedTexts(jsonValue);
  const who = once(({ offender: { site, name, identity } }: Charges) =>
    jsonValue({ site, crawler: name, identity }).slice(1, -1),
  );
  const why = once(({ charges }: Charges) =>
    jsonValue(
      charges.map(({ offence, rule, excuses }) => {
        return { offence, rule: rule.text, ruleLine: rule.line, robots: robots[rule.version].source, excuses };
      }),
    ),
  );
  return (request) => {
    const { charged, run, index } = request;
    const { time, status, bytes } = run.requests;
    return (
      `{"time":"${isoTime(time[index])}",${who(charged)},"address":${address(request)},"method":${method(request)},` +
      `"path":${jsonValue(textAt(run, 'target', index))},"status":${status[index]},"bytes":${bytes[index]},` +
      `"userAgent":${userAgent(request)},"offences":${why(charged)},"file":${file(request.file)},"line":${request.line}}\n`
    );
  };
}

function sharedTexts(quote: (text: string) => string) {
  const of = (column: TextColumn): Line => {
    const textsOf = once((list: TextList) => once((number: number) => quote(list.at(number))));
    return ({ run, index }) => textsOf(run.origin.texts[column])(run.requests[column][index]);
  };
  return { address: of('address'), method: of('method'), userAgent: of('userAgent'), file: once(quote) };
}

function once<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.size === MOST_REMEMBERED) known.clear();
    return known.get(key) ?? getOrAdd(known, key, () => make(key));
  };
}
