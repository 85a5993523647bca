// The digest as text, short enough for a mail: the news first, then what was read.
import type {
  Changes,
  EditedLine,
  Follower,
  NewFinding,
  NightlyResult,
  RobotsEdit,
  Stop,
  Surge,
  Violator,
  Who,
} from '../../answers/digest/changes.js';
import { allOf, counted, minute, number, offer } from '../../base/words.js';
import { describeRefusal } from '../load.js';
import { describeFault, describeUnexcused, present, TITLES, type Maybe } from '../words.js';
import { TextPage, tie, type Look, type Tone } from './page.js';
import { fit } from './printable.js';

/** How many entries each part shows. The JSON report has them all. */
const MOST = { entries: 15, names: 10 };
const WIDTH = { name: 40, rule: 60 };

type Named = Pick<Who, 'name' | 'site'> & Partial<Who>;

/** One sentence without any text from a log. */
export function summarise(changes: Changes): string {
  const { newViolators, worse, stopped, newCrawlers, robotsEdits, health } = changes;
  const count = (list: readonly unknown[], noun: string, plural?: string) =>
    list.length > 0 && counted(list.length, noun, plural);
  const surges = changes.surges.filter(({ kind }, _, all) => kind !== 'site' || all.length === 1);
  const refused = changes.refused.filter(({ isNew }) => isNew);
  const parts = present(
    count(surges, 'surge'),
    count(changes.newDisguised, 'likely disguised crawler'),
    changes.searchErrors.length > 0 && 'server errors to search engines',
    count(newViolators, changes.firstRun ? 'violator' : 'new violator'),
    count(worse, 'worse', 'worse'),
    count(refused, 'now refused', 'now refused'),
    count(stopped, 'stopped', 'stopped'),
    count(newCrawlers, 'new crawler'),
    count(changes.renames, 'likely change of name', 'likely changes of name'),
    robotsEdits.length > 0 &&
      (robotsEdits.some(({ isNew }) => isNew) ? 'robots.txt edited' : 'news of a robots.txt edit'),
    health.length > 0 && (health.some(({ kind }) => kind !== 'resumed') ? 'check the input' : 'the logs are back'),
  );
  if (changes.firstRun)
    return `First run, so there is nothing to compare with${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
  return parts.length > 0 ? `Since the last run: ${parts.join(', ')}.` : 'Nothing new since the last run.';
}

export function renderDigest(result: NightlyResult, look: Look): string {
  const { changes } = result;
  const page = new TextPage(look);
  page.headline(summarise(changes), result.complete);

  addList(page, 'Input', 'caution', changes.health, ({ message }) => message);
  addList(page, 'Surges', 'bad', changes.surges, describeSurge);
  addList(page, 'Likely crawlers disguised as browsers', 'bad', changes.newDisguised, describeFinding);
  addList(page, 'Server errors to search engines', 'bad', changes.searchErrors, ({ requests, errors, ...who }) => {
    return `${nameOf(who)} got a 5xx for ${number(errors)} of ${counted(requests, 'request')}.`;
  });
  addList(page, changes.firstRun ? 'Violators' : 'New violators', 'bad', changes.newViolators, (violator) => {
    const { previously, refusal } = violator;
    return describeViolator(
      violator,
      previously && `It had stopped after ${previously}.`,
      refusal && describeRefusal(refusal),
    );
  });
  addList(page, 'Worse', 'bad', changes.worse, ({ surge, newOffences, ...violator }) => {
    const rise = surge && `${number(surge.offences)} on ${surge.day}; its worst day had ${number(surge.before)}.`;
    const kinds = allOf(newOffences.map((kind) => TITLES[kind].toLowerCase()));
    return describeViolator(violator, rise, kinds && `New for it: ${kinds}.`);
  });
  addList(page, 'Refused', 'good', changes.refused, (each) => `${nameOf(each)}: ${describeRefusal(each.refusal)}`);
  addList(page, 'Stopped', 'good', changes.stopped, describeStop);
  addList(page, 'Likely changes of name', 'caution', changes.renames, ({ formerly, lastSeen, addresses, ...who }) => {
    const former = `${fit(formerly, WIDTH.name)}, which has not come since ${minute(lastSeen)}`;
    return `${nameOf(who)} is new, and uses ${counted(addresses, 'address', 'addresses')} of ${former}.`;
  });
  for (const edit of changes.robotsEdits) addEdit(page, edit);

  page.gap();
  addNames(page, 'Never seen before', changes.newCrawlers, 0, ({ requests }) => counted(requests, 'request'));
  addNames(page, 'Still violating', changes.ongoing, 0, describeUnexcused);
  const stillDisguised = result.disguised.filter(
    ({ name, site }) => !changes.newDisguised.some((other) => other.name === name && other.site === site),
  );
  addNames(page, 'Likely disguised, as before', stillDisguised, 0, ({ requests, refused }) => {
    return counted(requests, 'request') + (refused > 0 ? `, ${number(refused)} refused` : '');
  });
  addNames(page, 'Violated in older lines only', changes.past, 0, describeUnexcused);
  addList(page, 'Your site', 'caution', result.siteFaults, describeFault);
  const notes = result.notes.filter((note) => !changes.health.some(({ message }) => message === note));
  addList(page, 'Notes', 'caution', notes, String);
  page.gap();
  page.aside(describeInput(result));
  return page.toString();
}

function addList<Entry>(
  page: TextPage,
  title: string,
  tone: Tone,
  entries: readonly Entry[],
  describe: (entry: Entry) => string,
): void {
  if (entries.length === 0) return;
  page.gap();
  page.line([{ text: title, tone }]);
  for (const entry of entries.slice(0, MOST.entries)) page.paragraph(describe(entry), 0, '- ');
  if (entries.length > MOST.entries) page.paragraph(`and ${number(entries.length - MOST.entries)} more`, 2);
}

function addNames<Entry extends Named>(
  page: TextPage,
  title: string,
  entries: readonly Entry[],
  indent: number,
  detail?: (entry: Entry) => string,
): void {
  const names = entries.map((entry) => nameOf(entry) + (detail ? ` ${tie(`(${detail(entry)})`)}` : ''));
  if (names.length > 0) page.paragraph(`${title}: ${offer(names, MOST.names)}`, indent);
}

function nameOf({ name, site, impostor }: Named): string {
  return fit(name, WIDTH.name) + (impostor ? ' (impostor)' : '') + (site ? ` on ${fit(site, WIDTH.name)}` : '');
}

function describeViolator(violator: Violator, ...more: Maybe[]): string {
  const rules = violator.broke.map((rule) => fit(rule, WIDTH.rule)).join('; ');
  return present(`${nameOf(violator)}: ${describeUnexcused(violator)} (${rules}).`, ...more).join(' ');
}

function describeSurge(surge: Surge): string {
  const who = surge.kind === 'site' ? 'Everyone together' : nameOf(surge);
  const before = surge.usual > 0 ? `a busy day had ${number(surge.usual)} before` : 'it usually makes none';
  return `${who}: ${counted(surge.requests, 'request')} on ${surge.day}; ${before}.`;
}

function describeFinding(finding: NewFinding): string {
  const { requests, disallowed, serverErrors, refused, probing, began, reasons, previously } = finding;
  const figures = present(
    `${counted(requests, 'request')} since ${minute(began)}`,
    disallowed > 0 && `${number(disallowed)} disallowed`,
    serverErrors > 0 && counted(serverErrors, 'server error'),
    refused > 0 && `${number(refused)} refused`,
  );
  return present(
    `${nameOf(finding)}: ${figures.join(', ')}.`,
    probing && 'It seems to probe for holes.',
    reasons.at(0),
    previously && `It had not been found since ${previously}.`,
  ).join(' ');
}

function describeStop(stop: Stop): string {
  if (stop.how === 'cleared')
    return `${nameOf(stop)} is no violator after all: the whole history excuses what it did, last on ${stop.lastOffence}.`;
  const deeds = {
    keptRules: 'has come and kept the rules',
    excused: 'has done only what is excused',
    absent: 'has not come',
  };
  return `${nameOf(stop)} ${deeds[stop.how]} since its last offence, on ${stop.lastOffence}.`;
}

function addEdit(page: TextPage, { host, from, isNew, isCompared, added, removed, followers }: RobotsEdit): void {
  const file = `robots.txt${host ? ` of ${host}` : ''}`;
  const title = isNew ? `${file} changed, in force from ${minute(from)}` : `${file}, since its edit of ${minute(from)}`;
  const describe = (verb: string) => (line: EditedLine) => {
    const agents = line.agents.map((agent) => fit(agent, WIDTH.name));
    return `${verb}${agents.length > 0 ? ` for ${offer(agents, MOST.names)}` : ''}: ${fit(line.text, WIDTH.rule)}`;
  };
  const lines = [...added.map(describe('Added')), ...removed.map(describe('Removed'))];
  addList(page, title, 'strong', isCompared ? lines : ['It is too large to list what changed.'], String);

  const add = (heading: string, test: (follower: Follower) => boolean) =>
    addNames(page, heading, followers.filter(test), 2);
  if (followers.length === 0) page.paragraph('No crawler has come since. The next runs will tell who obeys it.', 2);
  add('Fetched the new file', ({ fetched }) => fetched !== null);
  add('Came without fetching it', ({ fetched, conduct }) => fetched === null && conduct !== null);
  add('Breaks the new rules', ({ conduct }) => conduct === 'breaks');
  add('Does not keep them, with an excuse', ({ conduct }) => conduct === 'excused');
  add('Obeys them so far', ({ conduct }) => conduct === 'obeys');
}

function describeInput({ input, period, load }: NightlyResult): string {
  if (input.lines === 0) return 'No new lines.';
  const span = period ? `, from ${minute(period.from)} to ${minute(period.until)} UTC` : '';
  const disguised = load.disguised > 0 ? `${number(load.disguised)} likely disguised, ` : '';
  return `Read ${counted(input.lines, 'new line')}${span}: ${number(input.crawlerRequests)} from crawlers, ${disguised}${number(input.skipped)} skipped.`;
}
