import { expect, test } from 'vitest';
import { crawl, logLine } from '../support/log-lines.js';
import { RULES, stored } from '../support/routes.js';
import { audit, scratch } from '../support/scratch.js';

const DAY = 86_400;
const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n';
const people = (day) => crawl('browser', { count: 24, gap: 3599 + 140, second: day * DAY });
const DAYS = [
  people(0) + crawl('GPTBot', { count: 500, gap: 20 }),
  people(1) +
    crawl('GPTBot', { count: 30, folder: '/private/', second: DAY, status: 403 }) +
    crawl('CCBot', { count: 4, gap: 60, second: DAY }),
  people(2) +
    crawl('GPTBot', { count: 15, gap: 60, second: 2 * DAY }) +
    logLine('bingbot', '/', { second: 3 * DAY - 1 }),
];
const COMPARE = ['--since', '2026-05-06', '--compare'];
const NONE = { requests: 0, disallowed: 0, tooFast: 0, offHours: 0, bytes: 0, statuses: {} };

test('logs, a pipe, parts and history give each row its counts in the period before', () => {
  const t = stored({ 'robots.txt': ROBOTS }, DAYS);
  const { tooFast } = audit(ROBOTS, DAYS[1]).crawlers.find(({ name }) => name === 'GPTBot');
  expect(tooFast).toBeGreaterThan(20);
  for (const route of [...Object.values(t.routes), ['analyze', '-', ...RULES]]) {
    for (const until of [[], ['--until', '2026-05-06']]) {
      const { crawlers, comparison } = t.json([...route, ...COMPARE, ...until], { input: DAYS.join('') });
      expect(crawlers.map(({ name, requests, previous }) => [name, requests, previous])).toEqual([
        ['GPTBot', 15, { ...NONE, requests: 30, disallowed: 30, tooFast, bytes: 30 * 1024, statuses: { 403: 30 } }],
        ['bingbot', 1, NONE],
      ]);
      expect(comparison).toMatchObject({
        from: '2026-05-05T00:00:00Z',
        until: '2026-05-06T00:00:00Z',
        gap: null,
        absent: [{ name: 'CCBot', previous: { requests: 4 } }],
      });
    }
  }
});

test('all else counts only the period asked for', () => {
  const compared = audit(ROBOTS, DAYS.join(''), ...COMPARE);
  delete compared.comparison;
  for (const row of compared.crawlers) delete row.previous;
  expect(compared).toEqual(audit(ROBOTS, DAYS.join(''), '--since', '2026-05-06'));
});

test('every format shows the counts, and the crawler that came only before', () => {
  const t = scratch({ 'robots.txt': ROBOTS, 'access.log': DAYS.join('') });
  const show = (format) => t.run(['analyze', 'access.log', ...RULES, ...COMPARE, '--format', format]).stdout;
  expect(show('text')).toMatch(/GPTBot +15 +30 +-50%.*\nCCBot +0 +4 +gone.*\nbingbot +1 +0 +new/);
  expect(show('markdown')).toContain('| `CCBot` | 0 | 4 | gone |');
  expect(show('csv')).toMatch(/\nCCBot,,unchecked,,0,0,0,0,.*,4,0,0,0,4096,true,true\n/);
  expect(show('html')).toContain('Came only before: CCBot (4).');
});

const busy = (day) => crawl('GPTBot', { count: 96, gap: 900, second: day * DAY });
test.each([
  [[2, 3], 'The logs begin only at 2026-05-06 00:00.'],
  [[1, 2, 3], 'The logs begin only at 2026-05-05 00:00.'],
  [[0, 2, 3], 'The logs seem to lack 2026-05-05.'],
  [[0, 1, 2], 'The logs end at 2026-05-06 23:45.'],
])('logs of the days %j show no rise or fall', (days, gap) => {
  const t = scratch({ 'access.log': days.map(busy).join('') });
  const args = ['analyze', 'access.log', ...COMPARE, '--until', '2026-05-07'];
  expect(t.json(args).comparison.gap).toBe(gap);
  expect(t.run(args).stdout).toMatch(/GPTBot +\d+ +\d+ +- /);
});

test('it needs --since', () => {
  const { status, stderr } = scratch({ 'access.log': DAYS[0] }).run(['analyze', 'access.log', '--compare']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('--compare needs --since')]);
});

test('each day has its statuses', () => {
  const t = stored({ 'robots.txt': ROBOTS }, DAYS);
  for (const route of Object.values(t.routes)) {
    const { days } = t.json(route).crawlers.find(({ name }) => name === 'GPTBot');
    expect(days.map(({ statuses }) => statuses)).toEqual([{ 200: 500 }, { 403: 30 }, { 200: 15 }]);
  }
});
