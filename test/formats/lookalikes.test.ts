// Values that look like another field's. A log must be read as its plain twin is, or be refused with the cause.
import { expect, test } from 'vitest';
import { layoutOptions } from '../../src/report/invocation.js';
import { audit, scratch } from '../support/scratch.js';
import { detectAndRead } from './read.js';

const ROBOTS = 'User-agent: *\nDisallow: /tea/1\n';
const AGENT = 'CCBot/2.0 (https://commoncrawl.org/faq/)';
const REQUESTS = Array.from({ length: 30 }, (_, i) => ({
  i,
  second: 10 + i,
  address: i % 2 ? `2001:db8::${i}` : `198.51.100.${i}`,
  host: i % 4 ? 'shop.example' : 'blog.example',
  user: '-',
  path: `/tea/${i}${i % 3 ? '' : '.css'}`,
  status: i % 7 ? 200 : 404,
  size: 1000 + i * 37,
  referrer: i % 3 ? '-' : 'https://shop.example/tea',
  agent: AGENT,
}));
const log = (line) => REQUESTS.map(line).join('\n');
const combined = (r) =>
  `${r.address} - ${r.user} [04/May/2026:00:00:${r.second} +0000] "GET ${r.path} HTTP/1.1" ${r.status} ${r.size} "${r.referrer}" "${r.agent}"`;
const vhost = (r) => `${r.host} ${combined(r)}`;
const record = (r) => {
  const time = `2026-05-04T00:00:${r.second}Z`;
  return {
    time,
    ip: r.address,
    host: r.host,
    method: 'GET',
    path: r.path,
    status: r.status,
    size: r.size,
    ua: r.agent,
  };
};
const printed = (r, entry, quote = "'") => {
  const entries = Object.entries(record(r)).map(([key, value]) =>
    entry(key, typeof value === 'string' ? quote + value + quote : value),
  );
  return entries.join(', ');
};
const python = (r) => `{${printed(r, (key, value) => `'${key}': ${value}`)}, 'note': ${r.i % 2 ? 'None' : `"it's"`}}`;
const rowsOf = (text) =>
  audit(ROBOTS, `${text}\n`).crawlers.map(({ site, name, requests, disallowed, cost, rules }) => {
    return { site, name, requests, disallowed, cost, from: rules[0]?.examples.map(({ address }) => address) };
  });
const twins = new Map();
const rowsOfTwin = (line) => twins.get(line) ?? twins.set(line, rowsOf(log(line))).get(line);

test.each([
  (r) => `${combined({ ...r, referrer: '-' })} origin.shop.example`,
  (r) => `${combined({ ...r, referrer: '-' })} "localhost"`,
  (r) => `${combined(r)} 10.0.0.${r.i % 2}:80`,
  (r) => `backend ${combined(r)}`,
])('an upstream is no site: %s', (line) => {
  expect(detectAndRead(log(line)).last).toMatchObject({ site: '', address: '2001:db8::29' });
});

test.each([
  ['static.shop.example', (r) => `${combined(r)} static.shop.example`],
  ['img1.brandcdn.net', (r) => `${combined(r)} "img${r.i % 2}.brandcdn.net"`],
  ['app1.other.example', (r) => `app${r.i % 2}.other.example ${combined(r)}`],
  ['shop.example', (r) => combined({ ...r, path: `/shop.example${r.path}` })],
  [
    'shop.example',
    (r) =>
      combined({
        ...r,
        path: `/shop.example${r.path}`,
        ...(r.i === 3 && { referrer: 'https://shop.example/shop.example/' }),
      }),
  ],
  ['', (r) => `{'a': 1, 'b': 2} ${combined(r)}`],
])('the site is "%s" in %s', (site, line) => {
  expect(detectAndRead(log(line)).last.site).toBe(site);
});

test.each([
  (r) => `${combined(r)} app${r.i % 2}.shop.example`,
  (r) => combined({ ...r, user: r.i % 2 ? 'jo.li' : 'al.wu' }),
  (r) => combined({ ...r, referrer: `spam${r.i % 2}.example` }),
])('several names that no referrer bears out are refused: %s', (line) => {
  const { status, stderr } = scratch({ log: log(line) }).run(['analyze', 'log']);
  expect({ status, stderr }).toMatchObject({ status: 2, stderr: expect.stringMatching(/be the host, or an upstream/) });
});

test.each([
  (r) => `${combined(r)} {"host":"${r.host}"}`,
  (r) => `${combined(r)} {${r.i % 2 ? '"a": "b c", ' : ''}"upstream": {"host": "a.example"}, "host": "${r.host}"}`,
  (r) => `${combined(r)} "{\\"id\\":${r.i},\\"vhost\\":\\"${r.host}\\"}"`,
  (r) => `${combined(r)} [rt=0.1 host=${r.host}]`,
  (r) => `${combined(r)} "rt=0.1 upstream_host=a.example host=${r.host} id=${r.i}"`,
])('a host in a group of values is read: %s', (line) => {
  const { lines, logFormat } = detectAndRead(log(line));
  expect(lines.map(({ site }) => site)).toEqual(REQUESTS.map(({ host }) => host));
  const [option] = layoutOptions([{ name: '', format: '', lines: 0, passedOver: null, logFormat }]);
  expect(detectAndRead(log(line), { logFormat: option.slice("--log-format '".length, -1) }).lines).toEqual(lines);
});

// prettier-ignore
test.each([
  ['a port after a slash', vhost, (r) => `${r.host}/443 ${combined(r)}`],
  ['the same at the end', vhost, (r) => `${combined(r)} ${r.host}/${r.i % 2 ? 80 : 443}`],
  ['a scheme before the host', vhost, (r) => JSON.stringify({ ...record(r), host: `https://${r.host}` })],
  ['grep -n', combined, (r) => `${r.i * 70 + 1}:${combined(r)}`],
  ['grep -n -C', vhost, (r) => `${r.i % 3 ? '' : '--\n'}${r.i + 1}${r.i % 3 === 1 ? ':' : '-'}${vhost(r)}`],
  ['grep -H', combined, (r) => `logs/shop:${combined(r)}`],
  ['grep -Hn', combined, (r) => `shop-access:${r.i + 1}:${combined(r)}`],
  ['grep -n of JSON', vhost, (r) => `${r.i + 1}:${JSON.stringify(record(r))}`],
  ["Python's dicts", vhost, (r) => `INFO:root:${python(r)}`],
  ['the same after a source path', vhost, (r) => `INFO /app/server.py:42 ${python(r)}`],
  ['the same with a whole URL', vhost, (r) => `INFO /app/server.py:42 ${python(r).replace(`'${r.path}`, `'https://shop.example${r.path}`).replace("'path'", "'url'")}`],
  ['the same in Docker', vhost, (r) => JSON.stringify({ log: `${python(r)}\n`, stream: 'stdout' })],
  ['a dict after the request', vhost, (r) => `${Object.values(record(r)).join('\t').replace(AGENT, r.i % 2 ? AGENT : 'CCBot')}\t{'a': 1, 'b': 2}`],
  ['the user-agent in an object after the request', combined, (r) => `${record(r).time} ${r.address} GET ${r.path} ${record(r).status} ${r.size} { id: 1, userAgent: '${AGENT}' }`],
  ["Ruby's hashes", vhost, (r) => `{${printed(r, (key, value) => `:${key}=>${value}`, '"')}}`],
  ["Node's objects", vhost, (r) => `{ ${printed(r, (key, value) => `${key}: ${value}`)} }`],
])('%s', (_, twin, line) => {
  expect(rowsOf(log(line))).toEqual(rowsOfTwin(twin));
});

test('the first group of an IPv6 address is no line number', () => {
  const line = (r) => combined({ ...r, address: `${2001 + (r.i % 20)}:4860::1` });
  expect(rowsOf(log(line))[0].from[0]).toMatch(/^20\d\d:4860::1$/);
});

test.each([
  { referrer: 'spam.example' },
  { user: 'jo.li' },
  { referrer: AGENT, agent: '-' },
  { status: 999, size: 404 },
  { path: '/shop.example/tea/1', referrer: 'https://shop.example/shop.example/' },
])('one usual line keeps a log combined, though all others have %o', (odd) => {
  for (const tail of ['', ' "-" 0.012']) {
    const usual = { path: odd.path ?? '/' };
    const text = log((r) => combined({ ...r, ...(r.i === 20 ? usual : odd) }) + tail);
    const logFormat = '%h %l %u %t "%r" %s %b "%{Referer}i" "%{User-Agent}i"';
    const { lines } = detectAndRead(text);
    expect(lines[0]).toMatchObject({ site: '', target: odd.path ?? '/tea/0.css' });
    expect(lines[20]).toMatchObject({ agent: AGENT, status: 200, bytes: 1740 });
    if (tail === '' && !odd.agent) expect(lines).toEqual(detectAndRead(text, { logFormat }).lines);
  }
});
