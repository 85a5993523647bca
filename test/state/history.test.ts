import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl, logLine, START } from '../support/log-lines.js';
import { ROOT } from '../support/scratch.js';
import { DATABASE, DAY, NIGHTLY, site } from './support.js';

const day = (number, agent = 'ClaudeBot') =>
  crawl(agent, { count: 30, gap: 5, folder: '/private/', second: number * DAY }) +
  logLine('browser', '/account/ada', { second: number * DAY + 200, address: '198.51.100.77' });
const withHost = (host, lines) => lines.replace(/^(?=.)/gm, `${host}:443 `);
const verdicts = ({ crawlers }) => Object.fromEntries(crawlers.map((row) => [row.site, row.verdict]));

test('the history equals one pass, and cites each log by its latest name', () => {
  const t = site({ 'logs/access.log': day(0) + 'not a request\n' + day(1).slice(0, 40) });
  t.night();
  t.night();
  t.write({ 'logs/access.log': day(0) + 'not a request\n' + day(1) });
  t.night();
  t.write({
    'logs/access.log.1.gz': gzipSync(t.read('logs/access.log') + day(2)),
    'logs/access.log': day(3, 'GPTBot'),
  });
  t.night();
  renameSync(t.path('logs/access.log.1.gz'), t.path('logs/access.log.2.gz'));
  t.night();
  const onePass = t.json(['analyze', 'logs', '--robots', 'robots.txt']);
  // The state keeps browsers' requests by the hour.
  expect(t.report()).toEqual({ ...onePass, detail: { ...onePass.detail, load: expect.anything() } });
});

test('a part of the history has the rows of one pass, and says what its line counts cover', () => {
  const t = site({ 'logs/access.log': day(0) + day(1) + day(2) });
  t.night();
  const period = ['--since', '2026-05-05T00:01:00Z', '--until', '2026-05-05'];
  const part = t.report(...period);
  const { requests, disallowed, tooFast } = t.json(['analyze', 'logs', '--robots', 'robots.txt', ...period])
    .crawlers[0];
  expect(part.crawlers).toMatchObject([{ requests, disallowed, tooFast }]);
  expect(requests).toBe(18);
  expect(part.notes.join()).toContain('cover 2026-05-04T00:00:00Z to 2026-05-06T00:03:20Z');
});

test('a refusal of robots.txt on an earlier night excuses for the cache time, and is not reported again', () => {
  const t = site({ 'logs/access.log': logLine('ClaudeBot', '/robots.txt', { status: 403, second: DAY - 60 }) });
  expect(t.night().siteFaults).toHaveLength(1);
  for (const [number, verdict, excuses] of [
    [1, 'excused', ['notServed']],
    [60, 'violator', []],
  ] as const) {
    t.write({ 'logs/access.log': t.read('logs/access.log') + day(number) });
    expect(t.night()).toMatchObject({
      siteFaults: [],
      crawlers: [{ requests: 30, verdict, excuses, robotsTxt: { fetches: 0 } }],
    });
  }
  expect(t.report('--since', '2026-05-05', '--until', '2026-05-06').crawlers[0].verdict).toBe('excused');
});

test('the main site is kept, and a host that gets its own file is not judged by the wrong one', () => {
  const t = site({ 'logs/access.log': withHost('shop.example', day(0)), 'open.txt': 'User-agent: *\nDisallow:\n' });
  t.night();
  t.write({ 'logs/access.log': t.read('logs/access.log') + withHost('blog.example', day(1) + day(2)) });
  expect(verdicts(t.night())).toEqual({ 'blog.example': 'unjudged' });
  expect(verdicts(t.report())).toEqual({ 'shop.example': 'violator', 'blog.example': 'unjudged' });
  t.night('--robots', 'blog.example=open.txt', '--robots', 'shop.example=open.txt');
  expect(verdicts(t.report())).toEqual({ 'shop.example': 'violator', 'blog.example': 'unjudged' });
});

test('hostless logs of two sites are refused also when they come on different nights', () => {
  const t = site({ 'logs/shop.log': day(0) });
  t.night();
  rmSync(t.path('logs/shop.log'));
  t.write({ 'logs/blog.log': day(1) });
  expect(t.run(NIGHTLY)).toMatchObject({ status: 2, stderr: expect.stringContaining('different sites') });
  expect(t.report().input.lines).toBe(31);
  expect(t.night('--site', 'shop.example').input.lines).toBe(31);
});

test('a report uses the tolerance and the added crawlers of the runs', () => {
  const crawlers = JSON.stringify([{ name: 'Tern', operator: 'Tern Ltd' }]);
  const t = site({ 'logs/access.log': day(0, 'Tern/1.0'), 'crawlers.json': crawlers });
  const tonight = t.night('--tolerance', '500', '--crawlers', 'crawlers.json');
  rmSync(t.path('crawlers.json'));
  expect(tonight.crawlers).toMatchObject([{ operator: 'Tern Ltd', tooFast: 0 }]);
  expect(t.report().crawlers).toEqual(tonight.crawlers);
  expect(t.report('--tolerance', '2').crawlers[0].tooFast).toBeGreaterThan(0);
});

test('--keep-days deletes old days, and their logs do not bring them back', () => {
  const today = Math.floor((Date.now() - START) / 1000 / DAY);
  const t = site({
    'logs/access.log.1': day(today - 40, 'GPTBot'),
    'logs/access.log': day(today - 30) + day(today - 2),
  });
  t.night();
  expect(t.report().input.lines).toBe(93);
  t.night('--keep-days', '10');
  t.write({ 'logs/access.log.2.gz': gzipSync(t.read('logs/access.log.1') + day(today - 39, 'GPTBot')) });
  t.write({ 'logs/access.log.1': gzipSync(t.read('logs/access.log') + day(today - 1)), 'logs/access.log': '' });
  t.night();
  expect(t.report().crawlers).toMatchObject([{ name: 'ClaudeBot', requests: 60 }]);
  expect(t.query('SELECT crawler, requests FROM crawler_days')).toEqual(
    Array(2).fill({ crawler: 'ClaudeBot', requests: 30 }),
  );
});

test('identity evidence is kept once, and still serves a night of impostors alone', () => {
  const list = (date) =>
    JSON.stringify({ creationTime: `${date}T00:00:00`, prefixes: [{ ipv4Prefix: '20.171.206.0/24' }] });
  const t = site({
    'ranges/gptbot.json': list('2026-05-04'),
    'logs/access.log': logLine('GPTBot', '/', { address: '20.171.206.9' }),
  });
  t.night('--ip-ranges', 'ranges');
  t.write({
    'ranges/gptbot.json': list('2026-05-05'),
    'logs/access.log': t.read('logs/access.log') + logLine('GPTBot', '/', { address: '45.33.10.9', second: DAY }),
  });
  expect(t.night('--ip-ranges', 'ranges').crawlers).toMatchObject([{ identity: 'impostor' }]);
  rmSync(t.path('ranges'), { recursive: true });
  expect(t.report().crawlers).toMatchObject([{ identity: 'impostor' }, { identity: 'verified' }]);
  expect(t.query('SELECT address_set FROM address_lists')).toEqual([{ address_set: 1 }, { address_set: 1 }]);
});

test('the documented queries give rows, and nothing in the state is about a person', () => {
  const t = site({ 'logs/access.log': day(0) });
  t.night();
  expect(readFileSync(t.path(DATABASE), 'latin1') + JSON.stringify(t.report())).not.toMatch(
    /198\.51\.100\.77|account|Firefox/,
  );
  const queries = [...readFileSync(join(ROOT, 'docs/nightly.md'), 'utf8').matchAll(/```sql\n([^`]+)```/g)];
  expect(queries.length).toBeGreaterThan(0);
  for (const [, sql] of queries) expect(t.query(sql), sql).not.toEqual([]);
  expect(t.query('SELECT * FROM crawler_days')).toEqual([
    { date: '2026-05-04', site: null, crawler: 'ClaudeBot', requests: 30, disallowed: 30, bytes: 30 * 1024 },
  ]);
});
