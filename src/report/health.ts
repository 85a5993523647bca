// Crawl health in words, for every report.
import type { AuditResult, CrawlHealth, HealthItem, HealthProblem, Trouble } from '../audit/result.js';
import { mostFirst } from '../base/collections.js';
import { SLOW_MILLIS } from '../base/statuses.js';
import { allOf, allOfFirst, brief, counted, minute, number, percent } from '../base/words.js';
import { flagsOf, type Options } from './invocation.js';
import { present, readablePath } from './words.js';

const NOUNS: Record<Trouble, string> = {
  serverErrors: 'server error',
  clientErrors: 'client error',
  slow: 'slow answer',
  redirects: 'redirect',
};
const STATUS_CLASSES: Partial<Record<Trouble, string>> = { serverErrors: '5xx', clientErrors: '4xx', redirects: '3xx' };
/** A problem with less than this share of its kind of trouble is told from the rest by its dates. */
const OWN_SHARE = 0.9;
const MOST = { problems: 3, names: 3, statuses: 3, folders: 3, urls: 3 };

/** Server errors, and whatever has begun and goes on. Dead links and redirects that were always there are no news. */
function isUrgent({ trouble, began, ongoing }: HealthProblem): boolean {
  return trouble === 'serverErrors' || (began !== null && ongoing);
}

export function hasUrgentProblem({ health }: AuditResult): boolean {
  return health.problems.some(isUrgent);
}

/** One sentence on the worst problem, if it is urgent. */
export function healthHeadline({ health, crawlers }: AuditResult): string[] {
  const problem = health.problems.find(isUrgent);
  if (!problem) return [];
  const { trouble, site, requests, began, ongoing, lastSeen, folder } = problem;
  const isOneOfSeveral = site !== null && crawlers.some((row) => row.site !== site);
  const what = present(
    `${NOUNS[trouble]}s`,
    isOneOfSeveral && `on ${brief(site)}`,
    folder && `under ${nameOf(folder)}`,
  ).join(' ');
  const count = number(folder?.requests ?? requests);
  if (!ongoing) return [`Search engines got ${what}: ${count}, up to ${dateOf(lastSeen)}.`];
  const when = began ? ` since ${began}` : requests === health[trouble] ? ' in all' : '';
  return [`Search engines are getting ${what}: ${count}${when}.`];
}

/** The totals in one line. Empty if no search engine came. */
export function summariseHealth({ health, crawlers }: AuditResult): string {
  if (health.requests === 0) return '';
  const counts = (Object.keys(NOUNS) as Trouble[]).flatMap((trouble) =>
    health[trouble] > 0 ? counted(health[trouble], NOUNS[trouble]) : [],
  );
  const hasStatuses = crawlers.some(({ cost }) => Object.keys(cost.statuses).length > 0);
  const none = hasStatuses ? 'no error or redirect' : 'answers whose status was not logged';
  return `Search engines got ${allOf(counts) || none} in ${counted(health.requests, 'request')}.`;
}

/** The worst problems in words, with their worst URLs and the `filters` with which `urls` lists them all. */
export function describeProblems(result: AuditResult) {
  const { health } = result;
  const worst = health.problems.toSorted((a, b) => Number(isUrgent(b)) - Number(isUrgent(a))).slice(0, MOST.problems);
  const problems = worst.map((problem) => ({
    sentences: present(describeAnswers(problem), describePlace(problem), describeCourse(problem, result)).join(' '),
    urls: problem.urls
      .slice(0, MOST.urls)
      .map((item) => ({ text: readablePath(item.text), count: countOf(item, problem) })),
    filters: filtersFor(problem, health),
  }));
  return { problems, more: health.problems.length - worst.length };
}

export const urlsCommandLine = (filters: Options): string => `crawlwatch urls LOG... ${flagsOf(filters).join(' ')}`;

function describeAnswers({ trouble, site, requests, outOf, statuses, crawlers }: HealthProblem): string {
  const names = crawlers.map(({ text }) => text);
  const codes = mostFirst(Object.entries(statuses) as [string, number][]).slice(0, MOST.statuses);
  const which = trouble === 'slow' ? `${SLOW_MILLIS / 1000} s or more` : codes.join(', ');
  return (
    `${allOfFirst(names, MOST.names)} got ${counted(requests, NOUNS[trouble])} (${which})${site === null ? '' : ` on ${site}`}, ` +
    `${percent(requests, outOf)} of search engines' requests on those days.`
  );
}

function describePlace(problem: HealthProblem): string {
  const { requests, folder, folders, withoutUrl } = problem;
  const lost = withoutUrl > 0 ? `The URLs of ${number(withoutUrl)} were not kept.` : '';
  const worst = folders.slice(0, MOST.folders).map((item) => `${nameOf(item)} (${countOf(item, problem)})`);
  let place = worst.length > 0 ? `The worst folders are ${allOf(worst)}.` : '';
  if (folder)
    place = `${folder.requests === requests ? 'All' : `Of these, ${countOf(folder, problem)}`} are under ${nameOf(folder)}.`;
  return `${place} ${lost}`.trim();
}

function describeCourse({ began, ongoing, firstSeen, lastSeen }: HealthProblem, { period }: AuditResult): string {
  const isFromFirstDay = dateOf(firstSeen) === dateOf(period?.from ?? '');
  const seen = isFromFirstDay ? 'It was there from the first day' : `It was first seen on ${dateOf(firstSeen)}`;
  const start = began ? `It began on ${began}` : seen;
  return ongoing
    ? `${start} and still goes on: the last was at ${minute(lastSeen)}.`
    : `${start} and ended at ${minute(lastSeen)}.`;
}

const nameOf = ({ text }: HealthItem): string => brief(readablePath(text));
const dateOf = (time: string): string => time.split('T')[0];

function countOf({ requests }: HealthItem, { withoutUrl }: HealthProblem): string {
  return (withoutUrl > 0 ? 'at least ' : '') + number(requests);
}

function filtersFor(problem: HealthProblem, health: CrawlHealth): Options {
  const { trouble, requests, folder, began, ongoing, lastSeen } = problem;
  const status = STATUS_CLASSES[trouble];
  const needsDates = requests < health[trouble] * OWN_SHARE;
  return {
    kind: ['search'],
    ...(status && { status: [status] }),
    ...(folder && { path: [folder.text] }),
    ...(needsDates && began && { since: [began] }),
    ...(needsDates && !ongoing && { until: [dateOf(lastSeen)] }),
  };
}
