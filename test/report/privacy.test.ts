import { describe, expect, test } from 'vitest';
import { maskUrl } from '../../src/base/masks.js';
import { inflatedPart, inflatedState } from '../support/inflated.js';
import { crawl, logLine, USER_AGENTS } from '../support/log-lines.js';
import { RULES, stored } from '../support/routes.js';

const FILES = {
  'robots.txt': 'User-agent: *\nUser-agent: okhttp\nDisallow: /private/\nCrawl-delay: 10\n',
  'proposed.txt': 'User-agent: *\nDisallow: /\n',
};
const PEOPLE = [
  'okhttp/4.12.0',
  'Dart/3.3 (dart:io)',
  'Dillo/3.0.5',
  '[FBAN/FBIOS;FBAV/450.0]',
  `${USER_AGENTS.browser} Extra (+http://extra.example)`,
  '-',
];
const SECRET_URLS = [
  'reset?token=hunter2secret',
  'mail?to=lovelace%40mail.example',
  'users/lovelace@mail.example/feed',
  'file?X-Amz-Signature=hunter2secret&page=2',
  'thanks?name=Ada+lovelace&billing_phone=07700900123',
  'join?who=lovelace&form%5Blast_name%5D=King',
  'wp-login.php?action=rp&login=lovelace',
  'cart;jsessionid=hunter2secret',
  'reset/9f8e7d6c5b4a39281706f5e4d3c2b1a0',
];
const requests = (agent, urls, address) =>
  ['/private/', '/open/']
    .flatMap((folder) => urls.map((url, second) => logLine(agent, folder + url, { address, second })))
    .join('');
const LOG =
  PEOPLE.map((agent, n) =>
    requests(agent, ['search?q=chilblains', ...SECRET_URLS], n % 2 ? '2001:db8:1:2::77' : '198.51.100.77'),
  ).join('') +
  logLine('okhttp/4.12.0', '/robots.txt', { address: '198.51.100.77', status: 500 }) +
  requests('CCBot', SECRET_URLS, '192.0.2.1');
const leaksIn = (text) => [
  ...new Set(text.match(/198\.51\.100\.77|2001:db8:1:2|chilblains|hunter2|lovelace|9f8e7d6c/g)),
];

describe("people's addresses, e-mail addresses and secrets", () => {
  test.each(['logs', 'parts', 'state'])('are in no report from %s', (route) => {
    const t = stored(FILES, [LOG]);
    const outputs = ['txt', 'json', 'csv', 'html', 'md', 'prom'].map((extension) => `out.${extension}`);
    const { status, stderr } = t.run([
      ...t.routes[route],
      '--budget',
      ...outputs.flatMap((name) => ['--output', name]),
    ]);
    expect([status, leaksIn(stderr)], stderr).toEqual([0, []]);
    for (const name of outputs) expect(leaksIn(t.read(name)), name).toEqual([]);
    for (const kept of ['198.51.100.0/24', '2001:db8:1::/48', '192.0.2.1', 'search?q='])
      expect(t.read('out.json')).toContain(kept);
  });

  test.each([
    'analyze --requests out.csv',
    'nightly --state other --requests out.csv',
    'what-if --proposed proposed.txt',
    'evidence --crawler okhttp',
    'evidence --crawler CCBot',
    'block',
  ])('are not in the output of %s', (command) => {
    const t = stored(FILES, [LOG]);
    const [name, ...options] = command.split(' ');
    for (const format of ['text', 'json']) {
      const { status, stdout, stderr } = t.run([name, 'logs', ...RULES, ...options, '--format', format]);
      expect([status, leaksIn(stdout + stderr)], stderr).toEqual([0, []]);
      if (command.includes('--requests')) expect(leaksIn(t.read('out.csv'))).toEqual([]);
      // A second nightly run has no new lines to list.
      if (command.includes('--requests') && format === 'text') expect(t.read('out.csv')).toContain('search?q=REDACTED');
    }
  });

  test('are not stored', () => {
    const t = stored(FILES, [LOG]);
    for (const text of [inflatedPart(t.path('0.part')), inflatedState(t.path('state/crawlwatch.db'))]) {
      expect(text).toContain('198.51.100.0/24');
      expect(leaksIn(text)).toEqual([]);
    }
  });
});

test.each([
  [999, '198.51.100.0/24'],
  [1000, '198.51.100.77'],
])('a tool that made %i requests is shown at %s', (count, address) => {
  const t = stored(FILES, [crawl('curl', { count, address: '198.51.100.77' })]);
  for (const [route, args] of Object.entries(t.routes))
    expect(t.json(args).crawlers[0].detail.addresses.top, route).toEqual([{ address, requests: count }]);
});

describe("a tool's pace from parts and the state equals one pass", () => {
  const tool = (address, count, second, gap) => crawl('okhttp/4.12.0', { address, count, second, gap });
  test.each([
    [
      'for neighbours who each keep the delay',
      [0, 100].map((second) => tool('198.51.100.7', 10, second, 10) + tool('198.51.100.8', 10, second + 1, 10)),
      0,
    ],
    ['for one address in two logs', [tool('198.51.100.7', 1, 0, 1), tool('198.51.100.7', 1, 1, 1)], 1],
    [
      'for an address that is busy in only one of them',
      [tool('198.51.100.7', 1000, 0, 10), tool('198.51.100.7', 1, 9991, 1)],
      1,
    ],
  ])('%s', (_, logs, tooFast) => {
    const t = stored(FILES, logs);
    const counts = Object.entries(t.routes).map(([route, args]) => [route, t.json(args).crawlers[0].tooFast]);
    expect(Object.fromEntries(counts)).toEqual({ logs: tooFast, parts: tooFast, state: tooFast });
  });
});

test.each([
  'zip=1',
  'phone=iphone-15',
  'sort%5Blast_name%5D=asc',
  'has_phone=1',
  'h%C3%B4tel=ritz',
  'email=',
  'hotel=1234567',
  'address=10.0.0.1',
  'v=lib@1.2.js',
])('a query with %s keeps its values', (field) =>
  expect(maskUrl(`/?page=2&${field}`, { hidesAllValues: false })).toBe(`/?page=2&${field}`),
);

test.each(['user%5Bdob%5D=1990-01-02', 'phone=030%2F1234567', 'address1=12+High+St', 'to=ada%40163.com'])(
  'a query with %s loses all its values',
  (field) =>
    expect(maskUrl(`/?name=Ada&${field}`, { hidesAllValues: false })).toMatch(/^[^=]*=REDACTED&[^=]*=REDACTED$/),
);
