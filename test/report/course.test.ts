// How reports show the course of time: peaks, days without logs, violators that stopped, and edits of robots.txt.
import { expect, test } from 'vitest';
import { crawl, logLine } from '../support/log-lines.js';
import { stored } from '../support/routes.js';
import { audit, scratch } from '../support/scratch.js';
import { simulate, SITES, toLine } from '../support/visitors.js';
import { DAY, offend, ROBOTS, visit } from '../digest/site.js';

const days = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const offends = (list) => list.map((day) => offend('GPTBot', day)).join('');
const visits = (agent, list) => list.map((day) => visit(agent, day)).join('');
const stopIn = (log) => audit(ROBOTS, log).crawlers.find(({ name }) => name === 'GPTBot').stoppedAfter;
const captionsOf = (page) => [...page.matchAll(/<figcaption>([^<]*)/g)].map(([, text]) => text);
const analyze = (files, ...args) =>
  scratch({ 'robots.txt': ROBOTS, ...files }).run(['analyze', '--robots', 'robots.txt', ...args]).stdout;

test.each([
  ['after seven days of browsers alone', offends([0, 1]) + visits('browser', days(2, 8)), '2026-05-05'],
  ['not after six', offends([0, 1]) + visits('browser', days(2, 7)), null],
  ['not over days without logs', offends([0, 1]) + visits('GPTBot', [20, 21]), null],
  ['not within twice its own pause', offends([0, 6]) + visits('GPTBot', days(7, 17)), null],
  ['after twice its own pause', offends([0, 6]) + visits('GPTBot', days(7, 18)), '2026-05-10'],
])('a violator has stopped %s', (_, log, expected) => {
  expect(stopIn(log)).toBe(expected);
});

test('a violator has not stopped where only another site has logs, or a log could not be read', () => {
  const t = scratch({ 'robots.txt': ROBOTS, 'a.log': offends(days(0, 2)), 'b.log': visits('bingbot', days(0, 12)) });
  const sites = ['a.example=a.log', 'b.example=b.log', '--robots', 'a.example=robots.txt'];
  expect(t.json(['analyze', ...sites]).crawlers[0]).toMatchObject({ verdict: 'violator', stoppedAfter: null });
  expect(t.run(['analyze', ...sites]).stdout).toMatch(/███\?{10}\n/);

  const whole = ['analyze', 'a.log', 'b.log', '--robots', 'robots.txt', '--format', 'json'];
  expect(JSON.parse(t.run(whole).stdout).crawlers[0].stoppedAfter).toBe('2026-05-06');
  t.write({ 'c.log.gz': Buffer.from([0x1f, 0x8b, 8, 0, 1, 2, 3]) });
  expect(JSON.parse(t.run([...whole, 'c.log.gz']).stdout).crawlers[0].stoppedAfter).toBe(null);
});

test('every route tells a day without logs from a day without offences, and says who stopped', () => {
  const logs = [offends(days(0, 2)) + visit('browser', 3), visits('GPTBot', days(6, 11))];
  const { routes, json, run } = stored({ 'robots.txt': ROBOTS }, logs);
  for (const route of Object.values(routes)) {
    expect(json(route).logGaps).toEqual([{ first: '2026-05-08', last: '2026-05-09' }]);
    const text = run(route).stdout;
    expect(text).toContain('███·??······\n');
    expect(text).toContain('stopped: no offence after 2026-05-06');
    expect(text).toMatch(/2026-05-07( +0){4}\n2026-05-08\*( +\?){4}\n2026-05-10 /);
    expect(text).toContain('* The logs hold no request for 2026-05-08 to 2026-05-09.');
  }
});

test('browsers are drawn as finely as crawlers from logs, and by the hour from what is stored', () => {
  const log = crawl('GPTBot', { count: 120, gap: 60 }) + crawl('browser', { count: 240, gap: 30 });
  const { routes, run, read } = stored({ 'robots.txt': ROBOTS }, [log]);
  for (const [name, route] of Object.entries(routes)) {
    const [crawlers, browsers] = captionsOf(run([...route, '--format', 'html']).stdout);
    expect(crawlers).toContain('per minute. The peak is 1,');
    expect(browsers).toContain(name === 'logs' ? 'per minute. The peak is 2,' : 'per hour. The peak is 120,');
  }
  expect(read('0.part')).not.toContain('"minutes"');
});

test('a chart marks the edits that changed a rule of its site during the period', () => {
  const files = {
    'a.log': offends(days(0, 5)),
    'b.log': visits('bingbot', days(0, 5)),
    'comment.txt': `${ROBOTS}# A remark\n`,
    'new.txt': `${ROBOTS}Disallow: /cart\n`,
  };
  const versions = ['robots.txt', 'comment.txt@2026-05-05', 'new.txt@2026-05-07', 'robots.txt@2026-06-01'];
  const robots = versions.flatMap((version) => ['--robots', `a.example=${version}`]);
  const page = analyze(files, 'a.example=a.log', 'b.example=b.log', ...robots, '--format', 'html');
  expect(page).toContain('<p>robots.txt was edited at 2026-05-07 00:00 (a.example).</p>');
  const charts = [...page.matchAll(/data-chart="([^"]*)"/g)].map(([, json]) =>
    JSON.parse(json.replaceAll('&quot;', '"')),
  );
  expect(charts.map(({ edits }) => edits.length)).toEqual([1, 1, 0]);
});

test('a long name leaves the latest bars of its sparkline whole', () => {
  const log = days(0, 30).map((day) => offend(`${'Long'.repeat(10)}Bot/1.0`, day));
  expect(analyze({ 'a.log': log.join('') }, 'a.log')).toMatch(/ █{31}\n/);
});

test('a disguised crawler keeps its own timeline when nights are joined', () => {
  const nights = [{ heavy: 2000 }, { heavy: 2000, swarm: 6000 }].map((add, day) =>
    simulate({ visits: 1000, add, seed: day + 1 }).map((request) =>
      toLine({ ...request, time: request.time + day * DAY }),
    ),
  );
  const { json, routes } = stored(
    { 'robots.txt': SITES.shop.robots },
    nights.map((lines) => lines.join('')),
  );
  const { disguised, load, detail } = json(routes.state);
  const sum = (values) => values.reduce((a, b) => a + b);
  expect(disguised.map(({ kind }) => kind)).toEqual(['swarm', 'address']);
  expect(detail.load.disguised.map(sum)).toEqual(disguised.map(({ requests }) => requests));
  expect(sum(detail.load.browsers)).toBe(load.browsers);
});

test('a fetch for an AI assistant’s user is drawn under AI', () => {
  const page = analyze({ 'a.log': crawl('ChatGPT-User/1.0', { count: 4 }) }, 'a.log', '--format', 'html');
  expect(page).toContain('</i>AI <b>4</b>');
});

test('a stray date makes one gap, and no long table', () => {
  const log = logLine('GPTBot', '/', { second: -9000 * DAY }) + offends(days(0, 2));
  expect(audit(ROBOTS, log).logGaps).toHaveLength(1);
  expect(analyze({ 'a.log': log }, 'a.log')).not.toContain('earlier week');
});
