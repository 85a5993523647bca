import Database from 'libsql';
import { expect, test } from 'vitest';
import { crawl, logLine, START } from '../support/log-lines.js';
import { stored } from '../support/routes.js';
import { scratch } from '../support/scratch.js';

const GOOGLE = 'https://www.google.com/';
const FILES = { 'robots.txt': 'User-agent: *\nDisallow: /private/\n' };
const visit = (referrer, path = '/a', options = {}) =>
  logLine('browser', path, options).replace('"-"', `"${referrer}"`);
const sent = ({ operators }) => Object.fromEntries(operators.map(({ operator, referrals }) => [operator, referrals]));
const analyze = (log, ...options) => scratch({ log }).json(['analyze', 'log', ...options]);

test.each(['wasm', 'ts'])("tells an operator's services from other hosts, with --engine %s", (engine) => {
  const google = [
    GOOGLE,
    'https://www.google.co.uk/',
    'http://google.de/search?q=a',
    'https://gemini.google.com/',
    'android-app://com.google.android.googlequicksearchbox/https/www.google.com',
  ];
  const others = [
    'https://mail.google.com/',
    'https://sites.google.com/view/a',
    'https://evilgoogle.com/',
    'https://google.com.evil.example/',
    'https://www.google.com@evil.example/',
    'https://shop.example/?from=https://www.google.com/',
    'android-app://com.google.android.gm/',
    'www.google.com',
  ];
  const log = [...google, ...others, 'https://uk.search.yahoo.com/', 'https://m.facebook.com/'].map((from) =>
    visit(from),
  );
  expect(sent(analyze(log.join(''), '--engine', engine))).toEqual({ Google: 5, Yahoo: 1, Meta: 1 });
});

test('counts only the pages that a browser was shown', () => {
  const log = [
    visit(GOOGLE, '/a', { status: 301 }),
    visit(GOOGLE, '/a/'),
    visit(GOOGLE, '/a/', { status: 304 }),
    visit(GOOGLE, '/guide.pdf'),
    visit(GOOGLE, '/guide.pdf', { status: 206 }),
    visit(GOOGLE, '/photo.jpg'),
    visit(GOOGLE, '/wp-login.php', { status: 404 }),
    visit(GOOGLE, '/a/', { method: 'POST' }),
    logLine('curl', '/a/').replace('"-"', `"${GOOGLE}"`),
  ];
  expect(sent(analyze(log.join(''))).Google).toBe(3);
});

test('a tag counts once, and only where there is no referrer', () => {
  const tagged = '/a?b=1&utm_source=chatgpt.com';
  const log = ['-', 'https://chatgpt.com/', `https://shop.example${tagged}`, 'https://blog.example/', GOOGLE].map(
    (from) => visit(from, tagged),
  );
  log.push(visit('-', '/a?utm_source=google'), visit('-', '/a?not_utm_source=chatgpt.com'));
  expect(sent(analyze(log.join('')))).toEqual({ OpenAI: 2, Google: 1 });
});

test('reads a referrer whose slashes JSON escapes', () => {
  const line = (http_referer) =>
    JSON.stringify({
      time_iso8601: '2026-05-04T00:00:00+00:00',
      remote_addr: '192.0.2.1',
      request: 'GET /a HTTP/1.1',
      status: 200,
      http_referer,
      http_user_agent: /"([^"]+)"\n/.exec(visit('-'))![1],
    });
  const log = [GOOGLE, 'https://www.bing.com/', 'https://shop.example/'].map(line).join('\n').replaceAll('/', '\\/');
  expect(sent(analyze(`${log}\n`))).toEqual({ Google: 1, Microsoft: 1 });
});

test('says 0 only where a visit could have been seen', () => {
  const log =
    ['Googlebot', 'CCBot'].map((name) => logLine(name, '/')).join('') + visit('-', '/?utm_source=chatgpt.com');
  expect(sent(analyze(log))).toEqual({ Google: null, 'Common Crawl': null, OpenAI: 1 });
  expect(sent(analyze(log + visit('https://shop.example/', '/a.css')))).toEqual({
    Google: 0,
    'Common Crawl': null,
    OpenAI: 1,
  });
});

const PEOPLE = Array.from({ length: 60 }, (_, person) => {
  const options = { address: `198.51.${person}.7`, second: person * 60 };
  const onward = ['/a.css', '/shop/2'].map((path) => visit('https://shop.example/shop/1', path, options));
  return visit(GOOGLE, '/shop/1', options) + onward.join('');
}).join('');
const fromGoogle = (log) => log.replaceAll('"-"', `"${GOOGLE}"`);

test('a disguised crawler that forges a referrer makes no visits', () => {
  const scraper = { folder: '/shop/', address: '203.0.113.9' };
  const log =
    crawl('browser', { count: 500, ...scraper }) + fromGoogle(crawl('browser', { count: 10, second: 600, ...scraper }));
  const result = analyze(PEOPLE + log);
  expect(result.load.disguised).toBe(510);
  expect(sent(result)).toEqual({ Google: 60 });
});

test.each([
  ['a scraper', '203.0.113.9', 60],
  ['an office that loads assets', '198.51.0.7', 160],
  ['a proxy', '10.0.0.1', 160],
])('a hundred pages with a referrer from %s', (_, address, visits) => {
  expect(sent(analyze(PEOPLE + fromGoogle(crawl('browser', { count: 100, address }))))).toEqual({ Google: visits });
});

test('history that was stored without visits has null, until a period leaves it out', () => {
  const day = (second) => logLine('Googlebot', '/', { second }) + visit(GOOGLE, '/a', { second });
  const t = stored(FILES, [day(0), day(86_400)]);
  const database = new Database(t.path('state/crawlwatch.db'));
  database.exec(
    "UPDATE browser_traffic SET traffic = json_remove(traffic, '$.referrals') WHERE run = (SELECT min(run) FROM browser_traffic)",
  );
  database.close();
  expect(sent(t.json(t.routes.state))).toEqual({ Google: null });
  expect(sent(t.json([...t.routes.state, '--since', '2026-05-05T00:00:00Z']))).toEqual({ Google: 1 });
});

test('logs, parts and the state agree, for all time and for a period', () => {
  const day = (number, visits) =>
    logLine('Googlebot', '/', { second: number * 86_400 }) +
    Array.from({ length: visits }, (_, index) => visit(GOOGLE, `/${index}`, { second: number * 86_400 + index })).join(
      '',
    );
  const t = stored(FILES, [day(0, 3), day(1, 5)]);
  const midnight = new Date(START + 86_400_000).toISOString();
  for (const route of Object.values(t.routes)) {
    const counts = [[], ['--since', midnight], ['--until', midnight]].map(
      (period) => sent(t.json([...route, ...period])).Google,
    );
    expect(counts).toEqual([8, 5, 3]);
  }
});

test('every report sets the visits beside the requests', () => {
  const { run } = scratch({ log: crawl('GPTBot', { count: 90 }) + visit('https://chatgpt.com/').repeat(2) });
  const report = (format) => run(['analyze', 'log', '--format', format]).stdout;
  expect(report('text')).toMatch(/OpenAI +90 .* 2 +45\n/);
  expect(report('markdown')).toContain('| OpenAI | 90 | 2 | 45 |');
  expect(report('prometheus')).toContain('crawlwatch_operator_referrals{operator="OpenAI"} 2\n');
  expect(report('html')).toMatch(/Requests per visit.*>45</s);
});

test("AI assistants' fetchers count as AI, and other fetchers do not", () => {
  const log = ['ChatGPT-User/1.0', 'Google-Read-Aloud'].map((name) =>
    logLine(`Mozilla/5.0 (compatible; ${name})`, '/'),
  );
  expect(analyze(log.join('')).crawlers).toMatchObject([
    { name: 'ChatGPT-User', kind: 'user-triggered', ai: true },
    { name: 'Google-Read-Aloud', kind: 'user-triggered', ai: false },
  ]);
});
