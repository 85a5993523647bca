import { expect, test } from 'vitest';
import { crawl, logLine } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n';

function report(log, robots = ROBOTS) {
  const t = scratch({ 'robots.txt': robots, 'logs/access.log': log });
  const { status, stdout, stderr } = t.run(['analyze', 'logs/access.log', '--robots', 'robots.txt']);
  expect(status, stderr).toBe(0);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
  return stdout;
}

/** The crawler of rank n makes n disallowed requests. */
const violators = (count) =>
  Array.from({ length: count }, (_, index) =>
    crawl(`Rude${index + 1}Bot/1.0`, { count: index + 1, gap: 60, folder: '/private/' }),
  ).join('');

test('fifteen violators fit on the first screen, worst first, and so do the busiest', () => {
  const screen = report(violators(15)).split('\n').slice(0, 24).join('\n');
  expect(screen).toMatch(/^All 15 crawlers broke robots.txt: they requested disallowed paths/);
  const [table, load] = screen.split(/^Load .*\n/m);
  expect(load).toMatch(/^Rude15\S* +15 +13% /);
  expect(table.match(/^Rude\d+/gm)).toEqual(Array.from({ length: 15 }, (_, index) => `Rude${15 - index}`));
});

test('crawlers that do not fit are counted', () => {
  expect(report(violators(75))).toMatch(/More violators: 25 crawlers, 325 requests[^]*and\s5\smore/);
});

test('a finding cites the rule, an example and the log line', () => {
  const text = report(logLine('browser', '/') + logLine('GPTBot', '/private/plans', { status: 403 }));
  expect(text).toContain('1 disallowed: Disallow: /private/ (robots.txt line 2)');
  expect(text).toMatch(/403 GET \/private\/plans +access\.log:2/);
});

test('pace shows the delay, the typical gap and the busiest minute', () => {
  const text = report(crawl('CCBot', { count: 40, gap: 2 }));
  expect(text).toContain('Asked to wait 10 s; its typical gap was 2 s.');
  expect(text).toContain('Busiest minute: 30 requests at 2026-05-04 00:00');
});

test('a violator is not charged with what is excused', () => {
  const text = report(crawl('Googlebot', { count: 10, gap: 0 }) + logLine('Googlebot', '/private/a', { second: 60 }));
  expect(text).toMatch(/^The one crawler checked broke robots.txt: it requested disallowed paths\./);
  expect(text).toMatch(/^Googlebot +11 +1 +\(9\) +Disallow: \/private\/$/m);
});

test('crawlers with the same excuse share its explanation', () => {
  const text = report(
    logLine('curl', '/private/a') + logLine('Wget/1.21', '/private/a') + crawl('Googlebot', { count: 9, gap: 0 }),
  );
  expect(text).toMatch(/^Googlebot .*Crawl-delay: 10 +3\n {2}Google says/m);
  expect(text).toMatch(/^(curl|Wget) .*\n(curl|Wget) .*\n {2}For each of these 2: /m);
});

test('a long path is shown to its end, where the rule may match', () => {
  const text = report(logLine('GPTBot', `/${'long/'.repeat(20)}?sort=price`), 'User-agent: *\nDisallow: /*?sort=\n');
  expect(text).toMatch(/\?sort=price +access\.log:1/);
});

test('a request outside the Visit-time gets a column and a finding', () => {
  const log = logLine('CCBot', '/a', { second: 12 * 3600 }) + logLine('CCBot', '/private/a', { second: 13 * 3600 });
  const text = report(log, `${ROBOTS}Visit-time: 0100-0500\n`);
  expect(text).toContain('Off hours');
  expect(text).toContain('Visit-time: 0100-0500 (robots.txt line 4)');
});

test.each([
  [logLine('CCBot', '/a'), 'No violator: the one crawler checked broke no rule.'],
  [crawl('Googlebot', { count: 9, gap: 0 }), 'went against robots.txt, but is excused.'],
  [logLine('browser', '/private/a'), 'No crawler was found in the 1 request read.'],
])('without a violator, the first line says what was found (%#)', (log, sentence) => {
  expect(report(log).split('\n\n')[0].replaceAll('\n', ' ')).toContain(sentence);
});

const trespass = (agent) => logLine(agent, '/private/a');
const rush = (agent) => crawl(agent, { count: 30, gap: 0, second: 100 });

test.each([
  [trespass('GPTBot') + trespass('CCBot'), 'Both crawlers broke robots.txt: they requested disallowed paths.'],
  [
    trespass('GPTBot') + trespass('CCBot') + rush('CCBot') + logLine('bingbot', '/'),
    '2 of 3 crawlers broke robots.txt: they requested disallowed paths, and 1 of them also exceeded the crawl delay.',
  ],
  [
    trespass('GPTBot') + rush('CCBot'),
    'Both crawlers broke robots.txt: 1 requested disallowed paths and 1 exceeded the crawl delay.',
  ],
  [logLine('GPTBot', '/') + logLine('CCBot', '/'), 'No violator: neither of the 2 crawlers broke a rule.'],
])('the headline gives no count twice (%#)', (log, sentence) => {
  expect(report(log).split('\n\n')[0].replaceAll('\n', ' ')).toBe(sentence);
});

test('an empty robots.txt does not pass for one that was obeyed', () => {
  expect(report(logLine('CCBot', '/a'), '')).toMatch(/^1 crawler came, but robots.txt has no group that applies/);
});

test('long and hostile text from a log stays text', () => {
  const text = report(logLine(`OddBot/1.0 \x1b[31m${'x'.repeat(500)}`, `/private/\x1b[2J${'y'.repeat(900)}`));
  expect(text).toContain('OddBot');
  expect(text).not.toContain('\x1b');
});

test('it ends with the period, and the lines read and skipped', () => {
  const text = report(`${crawl('CCBot', { count: 1200, gap: 60 })}not a log line\n`);
  expect(text).toContain('2026-05-04 00:00:00 to 2026-05-04 19:59:00');
  expect(text).toMatch(
    /1,201 read: 1,200 requests \(1,200 from crawlers\), 1 skipped\nSkipped +1 [^]*access\.log:1201\n$/,
  );
});

test('the headline counts a crawler once on all its sites, and an impostor apart', () => {
  const list = { creationTime: '2026-05-04T00:00:00Z', prefixes: [{ ipv4Prefix: '192.0.2.0/24' }] };
  const on = (host, path, address) => `${host}:443 ${logLine('GPTBot', path, { address })}`;
  const log =
    on('shop.example', '/a', '192.0.2.1') +
    on('www.shop.example', '/a', '192.0.2.1') +
    on('shop.example', '/private/a', '198.51.100.1');
  const t = scratch({ 'robots.txt': ROBOTS, log, 'ranges/gptbot.json': JSON.stringify(list) });
  const { stdout } = t.run(['analyze', 'log', '--robots', 'robots.txt', '--ip-ranges', 'ranges']);
  expect(stdout.replace(/\s+/g, ' ')).toContain(
    '1 of 2 crawlers broke robots.txt: it requested disallowed paths. Impostors posed as GPTBot.',
  );
});
