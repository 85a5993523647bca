import { expect, test } from 'vitest';
import { logLine, START, USER_AGENTS } from '../support/log-lines.js';
import { RULES, stored } from '../support/routes.js';
import { audit, scratch } from '../support/scratch.js';

const DAY = 86_400;
const ROBOTS = 'User-agent: *\nDisallow: /private/\n';
const POSTS = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];

/** Each day, 10 requests for the blog and 40 for the shop. `answer` gives the status of those that are not 200. */
function site(days: number, answer: (day: number, path: string, hour: number) => unknown, agent = 'Googlebot') {
  return Array.from({ length: days }, (_, day) =>
    Array.from({ length: 50 }, (_, index) => {
      const path = index % 5 === 0 ? `/blog/post-${POSTS[index / 5]}` : `/shop/item-${index}`;
      const status = Number(answer(day, path, (index * 24) / 50)) || 200;
      return logLine(agent, path, { second: day * DAY + (index * DAY) / 50, status });
    }).join(''),
  );
}
const blogFails =
  (from, until = Infinity) =>
  (day, path) =>
    day >= from && day < until && path.startsWith('/blog/') && 500;
const problemsOf = (days: string[]) => audit(ROBOTS, days.join('')).health.problems;
const textOf = (days: string[], ...options) =>
  scratch({ 'robots.txt': ROBOTS, 'access.log': days.join('') })
    .run(['analyze', 'access.log', ...RULES, ...options])
    .stdout.replace(/\s+/g, ' ');

const STORY = site(51, (day, path) => (day === 3 && path === '/shop/item-1' ? 500 : blogFails(21)(day, path)));

test('a month of 500s has its folder, URLs and first day, from logs, parts and history alike', () => {
  const nights = [STORY.slice(0, 30).join(''), STORY.slice(30).join('')];
  const t = stored({ 'robots.txt': ROBOTS }, nights);
  for (const route of Object.values(t.routes)) {
    expect(t.json(route).health).toEqual({
      requests: 2550,
      serverErrors: 301,
      clientErrors: 0,
      redirects: 0,
      slow: 0,
      problems: [
        {
          trouble: 'serverErrors',
          site: null,
          requests: 300,
          outOf: 1500,
          began: '2026-05-25',
          firstSeen: '2026-05-25T00:00:00Z',
          lastSeen: '2026-06-23T21:36:00Z',
          ongoing: true,
          statuses: { 500: 300 },
          crawlers: [{ text: 'Googlebot', requests: 300 }],
          folder: { text: '/blog/', requests: 300 },
          folders: [],
          urls: [120, 90, 60, 30].map((requests, post) => ({ text: `/blog/post-${post}`, requests })),
          withoutUrl: 0,
        },
      ],
    });
  }
});

test.each(['text', 'markdown', 'html'])('the %s report says so in its headline, and gives the next step', (format) => {
  const report = textOf(STORY, '--format', format).replaceAll('`', '');
  expect(report).toMatch(/(^|\*\*|<h1>)Search engines are getting server errors under \/blog\/:/);
  expect(report).toContain('It began on 2026-05-25 and still goes on');
  expect(report).toContain('/blog/post-0');
  expect(report).toMatch(/crawlwatch urls \S+ (--robots robots\.txt )?--kind search --status 5xx --path \/blog\//);
});

test('a healthy site gets one line', () => {
  const report = textOf(
    site(10, (day, path) => (path === '/shop/item-1' ? 404 : day === 2 && path === '/shop/item-2' && 503)),
  );
  expect(report).toContain('Search engines got 1 server error and 10 client errors in 500 requests.');
  expect(report).not.toMatch(/Crawl health|crawlwatch urls/);
});

test('trouble from the first day has no beginning', () => {
  expect(problemsOf(site(30, blogFails(0)))).toMatchObject([{ began: null, ongoing: true, requests: 300 }]);
  expect(textOf(site(30, blogFails(0)))).not.toContain('began');
  expect(problemsOf(site(30, blogFails(0, 10)))).toMatchObject([{ began: null, ongoing: false, requests: 100 }]);
});

test('trouble that begins late on a day begins on that day', () => {
  const days = site(40, (day, path, hour) => blogFails(hour > 21 ? 19 : 20)(day, path));
  expect(problemsOf(days)).toMatchObject([{ began: '2026-05-23', requests: 201 }]);
});

test('a problem that ended does not hide a smaller one that goes on', () => {
  expect(problemsOf(site(60, (day, path) => blogFails(10, 30)(day, path) || blogFails(57)(day, path)))).toMatchObject([
    { began: '2026-06-30', ongoing: true, requests: 30 },
    { began: '2026-05-14', ongoing: false, requests: 200 },
  ]);
});

test('new dead links stand out from the usual ones', () => {
  const isDead = (day, path) => path === '/shop/item-1' || blogFails(20)(day, path);
  expect(problemsOf(site(30, (day, path) => isDead(day, path) && 404))).toMatchObject([
    { trouble: 'clientErrors', began: '2026-05-24', folder: { text: '/blog/', requests: 100 } },
  ]);
});

test('other crawlers and impostors do not count', () => {
  expect(problemsOf(site(5, () => 500, 'GPTBot'))).toEqual([]);
  const ranges = { creationTime: '2026-05-05T00:00:00', prefixes: [{ ipv4Prefix: '66.249.66.0/24' }] };
  const log = site(1, () => 500)[0] + logLine('Googlebot', '/', { address: '66.249.66.1' });
  const t = scratch({
    'ranges/common-crawlers.json': JSON.stringify(ranges),
    'access.log': log.replaceAll('192.0.2.1', '45.33.10.9'),
  });
  const { health } = t.json(['analyze', 'access.log', '--ip-ranges', 'ranges']);
  expect(health).toMatchObject({ requests: 1, serverErrors: 0, problems: [] });
});

test('slow answers are found, in the deepest folder that holds them', () => {
  const line = (index: number) => {
    const [url, seconds] = index % 4 === 0 ? [`/en/search/${index}`, 3] : [`/en/shop/${index}`, 0.1];
    const time = new Date(START + index * 60_000).toISOString();
    return `${JSON.stringify({ time, url, status: 200, request_time: seconds, user_agent: USER_AGENTS.bingbot })}\n`;
  };
  expect(problemsOf(Array.from({ length: 100 }, (_, index) => line(index)))).toMatchObject([
    { trouble: 'slow', requests: 25, folder: { text: '/en/search/', requests: 25 } },
  ]);
});

test('history masks secrets, and past its bound claims only the ranks that are certain', () => {
  const fail = (path: string, second: number) => logLine('Googlebot', path, { second, status: 500 });
  const often = Array.from({ length: 900 }, (_, index) => fail('/a?token=s3cret', index));
  const long = Array.from({ length: 1500 }, (_, index) => fail(`/b/${index}-${'x'.repeat(1000)}`, 1000 + index));
  const t = stored({ 'robots.txt': ROBOTS }, [[...often, ...long].join('')]);
  const [problem] = t.json(t.routes.state).health.problems;
  expect(problem).toMatchObject({ requests: 2400, urls: [{ text: '/a?token=REDACTED', requests: 900 }] });
  expect(problem.withoutUrl).toBeGreaterThan(400);
  expect(t.run(t.routes.state).stdout).toContain('at least 900');
});

test('of several sites, the headline names the one whose errors it counts', () => {
  const on = (host, days) => days.map((day) => day.replace(/^(?=.)/gm, `${host}:443 `));
  const text = textOf([...on('a.example', site(5, blogFails(0))), ...on('b.example', site(3, blogFails(0)))]);
  expect(text).toContain('Search engines are getting server errors on a.example under /blog/: 50.');
});
