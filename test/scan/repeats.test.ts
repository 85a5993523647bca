import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listLogFiles } from '../../src/input/log-files.js';
import { soleVersion } from '../../src/rules/sites/rulebook.js';
import { scan } from '../../src/read/read-logs.js';
import { logLine, START, USER_AGENTS } from '../support/log-lines.js';
import { audit, scratch } from '../support/scratch.js';
import { onThreads } from '../support/workers.js';

const ROBOTS = 'User-agent: *\nCrawl-delay: 10\n';
const lines = (from, to, folder = '/p/') =>
  Array.from({ length: to - from }, (_, i) =>
    logLine((from + i) % 2 ? 'browser' : 'CCBot', `${folder}${from + i}`, { second: (from + i) * 5 }),
  ).join('');

const each = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');

function auditFiles(files, { input = '' } = {}) {
  const logs = [...Object.keys(files), ...(input ? ['-'] : [])];
  return scratch({ 'robots.txt': ROBOTS, ...files }).json(['analyze', ...logs, '--robots', 'robots.txt'], { input });
}

describe('lines that two files share are read once', () => {
  test.each([
    ['a copy', lines(0, 4), lines(0, 4), 4],
    ['a compressed copy', lines(0, 4), gzipSync(lines(0, 4)), 4],
    ['a copy saved on Windows', lines(0, 4), `\uFEFF${lines(0, 4).replaceAll('\n', '\r\n')}`, 4],
    ['the beginning of another', lines(0, 2), lines(0, 40), 40],
    ['a beginning that ends inside a line', lines(0, 5).slice(0, -30), lines(0, 40), 40],
    ['overlapping exports', lines(0, 60), lines(40, 90), 90],
    ['an overlap of one line', lines(0, 41), lines(40, 90), 90],
    ['an overlap of two lines', lines(0, 42), lines(40, 90), 90],
    [
      'a copy in reverse',
      lines(0, 90),
      lines(0, 90)
        .split(/(?<=\n)/)
        .reverse()
        .join(''),
      90,
    ],
    ['an extract', lines(50, 70), lines(0, 200), 200],
  ])('%s', (_, a, b, requests) => {
    const { input, crawlers } = auditFiles({ a, b });
    expect(input.requests).toBe(requests);
    expect(crawlers).toMatchObject([{ requests: requests / 2, tooFast: 0 }]);
  });

  test('a long run in the middle of both', () => {
    const around = (folder) => lines(0, 10, folder) + lines(10, 160) + lines(160, 170, folder);
    const { input } = auditFiles({ a: around('/a/'), b: around('/b/') });
    expect(input).toMatchObject({ requests: 190, skipped: 150 });
    expect(input.skippedReasons).toMatchObject([{ reason: 'repeated', first: { file: 'b', line: 11 } }]);
  });

  test('a copy is listed, and standard input keeps its lines', () => {
    const { input } = auditFiles({ a: lines(0, 30) }, { input: lines(0, 30) });
    expect(input.requests).toBe(30);
    expect(input.files[1].passedOver).toContain('standard input');
  });

  test('for any cuts of one log, engine and number of threads', async () => {
    const cuts = fc.array(fc.tuple(fc.integer({ min: 20, max: 150 }), fc.integer({ min: 20, max: 150 })), {
      minLength: 2,
      maxLength: 4,
    });
    const cases = fc.tuple(cuts, fc.constantFrom('wasm', 'ts'), fc.integer({ min: 1, max: 2 }));
    for (const [pieces, engine, threads] of fc.sample(cases, { seed: 3, numRuns: 12 })) {
      let end = 0;
      const texts = pieces.map(([overlap, fresh]) => lines(Math.max(0, end - overlap), (end += fresh)));
      const { path } = scratch({ ...texts });
      const files = listLogFiles(texts.map((_, index) => path(String(index))));
      const tally = await onThreads(threads, () =>
        scan(files, { versions: [soleVersion(ROBOTS)], crawlers: [] }, { engine, threads, taskSize: 3000 }),
      );
      expect(
        tally.files.reduce((sum, file) => sum + file.requests, 0),
        JSON.stringify(pieces),
      ).toBe(end);
    }
  });
});

describe('a log whose lines are doubled', () => {
  const twice = (count, buffer) => each(count / buffer, (i) => lines(i * buffer, (i + 1) * buffer).repeat(2));

  test.each([
    [20, 1],
    [600, 30],
    [20_000, 1],
    [20_000, 20_000],
  ])('counts %i requests, written %i at a time', (requests, buffer) => {
    const { input, crawlers } = auditFiles({ a: twice(requests, buffer) });
    expect(input).toMatchObject({ requests, skipped: requests });
    expect(crawlers).toMatchObject([{ requests: requests / 2, tooFast: 0 }]);
  });

  test.each([
    ['from a reload on', lines(0, 3000) + lines(3000, 3400).replace(/.*\n/g, '$&$&'), 3400, 400],
    ['until a reload', twice(120, 30) + lines(120, 500), 500, 120],
    ['in a large file', lines(0, 40_000) + lines(40_000, 40_600).repeat(2) + lines(40_600, 60_000), 60_000, 600],
    ['where two exports that overlap were joined', lines(0, 900) + lines(600, 2000), 2000, 300],
  ])('%s', (_, a, requests, skipped) => {
    const { input, crawlers } = auditFiles({ a });
    expect(input).toMatchObject({ requests, skipped });
    expect(crawlers).toMatchObject([{ requests: requests / 2, tooFast: 0 }]);
  });

  const alone = (agent) => each(200, (i) => logLine(agent, `/own/${i}`, { second: 2500 + i * 10 }).repeat(2));

  // People go on meanwhile, and a few of them load something twice.
  const amongPeople = each(3000, (i) => {
    const person = i % 10 === 0 ? logLine('browser', `/p/${i}`, { second: i }).repeat(i % 100 === 0 ? 2 : 1) : '';
    return logLine('CCBot', `/own/${i}`, { second: i }).repeat(2) + person;
  });

  test.each([
    ['a crawler asks twice among people', lines(0, 2000, '/before/').replaceAll('2026', '2025') + amongPeople, 8330],
    ['a crawler alone asks twice', lines(0, 500) + alone('CCBot'), 900],
    ['a browser alone asks twice', lines(0, 500) + alone('browser'), 900],
    ['too few are', twice(19, 1), 38],
    ['only a short stretch is', twice(50, 1) + lines(50, 100), 150],
    ['a burst is one line', logLine('CCBot', '/').repeat(100), 100],
  ])('keeps equal lines if %s', (_, a, requests) => {
    expect(auditFiles({ a }).input.requests).toBe(requests);
  });

  test('a stretch is found across runs that each read little of it', () => {
    const t = scratch({ 'robots.txt': ROBOTS });
    for (const end of [400, 460, 520, 580]) {
      t.write({ a: lines(0, 400) + lines(400, end).replace(/.*\n/g, '$&$&') });
      t.run(['nightly', 'a', '--robots', 'robots.txt', '--state', 'state']);
    }
    // The first 60 were too few to show it.
    expect(t.json(['report', '--state', 'state']).input).toMatchObject({ requests: 640, skipped: 120 });
  });

  test('is no clean result in a pipe, which cannot be read again', () => {
    const t = scratch({ 'robots.txt': ROBOTS });
    expect(t.run(['analyze', '-', '--robots', 'robots.txt'], { input: twice(30, 1) }).status).toBe(2);
  });
});

describe('two servers are both read', () => {
  test.each([
    ['a monitor asks both in the same second', (i) => logLine('UptimeRobot/2.0', '/', { second: i * 5 })],
    ['a crawler asks both for the same few URLs', (i) => logLine('GPTBot', `/${i % 5}`, { second: i * 5 })],
  ])('if %s', (_, shared) => {
    const server = (name) => each(200, (i) => shared(i) + (i % 50 === 9 ? lines(i, i + 1, `/${name}/`) : ''));
    expect(auditFiles({ a: server('a'), b: server('b') }).input.requests).toBe(408);
  });

  test('if both are so busy that most requests have their like in the other', () => {
    const server = (seed) =>
      fc
        .sample(fc.noBias(fc.nat(49)), { seed, numRuns: 6000 })
        .map((page, i) => logLine('browser', `/${page}`, { second: Math.floor(i / 40), bytes: seed }))
        .join('');
    expect(auditFiles({ a: server(1), b: server(2) }).input.requests).toBe(12_000);
  });

  test('and so are rotated logs, if a page is loaded on each side of the rotation', () => {
    const page = (second) => each(30, (i) => logLine('browser', `/${i}.css`, { second }));
    expect(auditFiles({ a: lines(0, 9) + page(50), b: page(51) + lines(11, 20) }).input.requests).toBe(78);
  });

  test('if a crawler asks two sites for the same pages at once', () => {
    const site = (host) => lines(0, 100).replace(/^(?=.)/gm, `${host}:443 `);
    expect(auditFiles({ a: site('a.example'), b: site('b.example') }).input.requests).toBe(200);
  });

  test('if a burst wrote the same line on both', () => {
    const burst = logLine('CCBot', '/', { second: 50 }).repeat(300);
    expect(auditFiles({ a: lines(0, 9, '/a/') + burst, b: burst + lines(11, 20, '/b/') }).input.requests).toBe(618);
  });
});

test('a repeated request id counts once, at its first line, for any number of threads', async () => {
  const record = (id) =>
    `${JSON.stringify({
      ClientIP: '192.0.2.1',
      ClientRequestURI: `/p/${id}`,
      ClientRequestUserAgent: USER_AGENTS[id % 2 ? 'browser' : 'CCBot'],
      EdgeStartTimestamp: START / 1000 + id,
      RayID: `8f${id}`,
    })}\n`;
  const { path } = scratch({ log: Array.from({ length: 900 }, (_, line) => record((line * 7) % 400)).join('') });
  for (const threads of [1, 2, 3]) {
    const { files } = await onThreads(threads, () =>
      scan(listLogFiles([path('log')]), { versions: [soleVersion(ROBOTS)], crawlers: [] }, { threads, taskSize: 4000 }),
    );
    expect(files).toMatchObject([
      { requests: 400, crawlerRequests: 200, skipped: { repeated: { count: 500, firstLine: 401 } } },
    ]);
  }
});

describe('--since and --until', () => {
  const log = [0, 3600, 86_399, 86_400].map((second) => logLine('CCBot', '/', { second })).join('');
  test.each([
    [['--since', '2026-05-04T01:00:00Z'], 3],
    [['--since', '2026-05-04 03:00+02'], 3],
    [['--until', '2026-05-04T01:00:00Z'], 1],
    [['--since', '2026-05-04', '--until', '2026-05-04'], 3],
  ])('%j', (options, requests) => {
    expect(audit(ROBOTS, log, ...options).input).toMatchObject({ lines: 4, requests });
  });

  test.each([['2026-02-30'], ['03/04/2026']])('refuses %s', (since) => {
    const { status, stderr } = scratch().run(['analyze', 'log', '--robots', 'robots.txt', '--since', since]);
    expect(status).toBe(2);
    expect(stderr).toContain('--since must be');
  });
});
