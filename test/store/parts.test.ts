import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PART_VERSION } from '../../src/history/store/parts/format.js';
import { assemblePart } from '../../src/history/store/parts/write.js';
import { analyze, report, scan, UserError } from '../../src/index.js';
import { crawl, logLine, START } from '../support/log-lines.js';
import { CLI, scratch } from '../support/scratch.js';

const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n';
const DAY = 86_400;
const LINES = crawl('GPTBot', { count: 200, gap: 5, folder: '/private/' }).split(/(?<=\n)/);
const lines = (from, to) => LINES.slice(from, to).join('');

/** A folder with `NAME.part` for each log. `options` are those of its scan, by the log's name. */
async function scanned(logs, options = {}) {
  const t = scratch({ 'robots.txt': ROBOTS, ...logs });
  const robots = t.path('robots.txt');
  const names = Object.keys(logs).filter((name) => !name.endsWith('.txt'));
  for (const name of names) {
    const own = options[name] ?? {};
    const { part } = await scan({ logs: [t.path(name)], ...own, robots: t.path(own.robots ?? 'robots.txt') });
    t.write({ [`parts/${name}.part`]: part });
  }
  const parts = names.map((name) => t.path(`parts/${name}.part`));
  return {
    ...t,
    parts,
    merged: (more = {}) => report({ parts, ...more }),
    onePass: (more = {}) => analyze({ logs: names.map(t.path), robots, ...more }),
  };
}

describe('a report equals one pass', () => {
  test('for any way to deal requests to servers, and any order of parts', async () => {
    const request = fc.record({
      server: fc.constantFrom('a', 'b', 'c'),
      agent: fc.constantFrom('GPTBot', 'ClaudeBot', 'curl', 'browser'),
      path: fc.constantFrom('/a', '/private/a', '/private/b', '/robots.txt'),
      second: fc.integer({ min: DAY - 100, max: DAY + 100 }),
      status: fc.constantFrom(200, 404),
    });
    const property = fc.asyncProperty(
      fc.array(request, { minLength: 10, maxLength: 80, size: 'max' }),
      async (requests) => {
        const logs = { a: '', b: '', c: '' };
        requests.forEach(
          ({ server, agent, path, ...rest }, bytes) => (logs[server] += logLine(agent, path, { ...rest, bytes })),
        );
        const t = await scanned(logs);
        const expected = await t.onePass({ tolerance: 5 });
        expect(expected.input.requests).toBe(requests.length);
        // Each part's browsers are judged alone, so only the totals of the load are those of one pass.
        const { crawlers, disguised, browsers } = expected.load;
        const load = expect.objectContaining({ crawlers, disguised, browsers });
        // Parts keep browsers' requests by the hour.
        const detail = { ...expected.detail, load: expect.anything() };
        expect(await report({ parts: t.parts.toReversed(), tolerance: 5 })).toEqual({ ...expected, load, detail });
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 20 });
  });

  test('for a period', async () => {
    const t = await scanned({ a: lines(0, 50), b: lines(50, 200) });
    const between = { since: new Date(START + 250_000) };
    const [merged, whole] = [await t.merged(between), await t.onePass(between)];
    expect([merged.input, merged.notes]).toEqual([whole.input, whole.notes]);

    const inside = { until: new Date(START + 100_000) };
    const cut = await t.merged(inside);
    expect(cut.crawlers).toMatchObject([{ requests: 20, tooFast: (await t.onePass(inside)).crawlers[0].tooFast }]);
    expect(cut.notes.join()).toContain('inside a log');
  });

  test('when hosts and names pass their limits only together', async () => {
    const flood = (from) =>
      Array.from({ length: 600 }, (_, at) => {
        const line = logLine(`Flood${from + at}Bot/1.0`, '/', { second: at });
        return `h${(from + at) >> 1}.example:80 ${line}`;
      }).join('');
    const t = await scanned({ a: flood(0), b: flood(600) });
    const { crawlers } = await t.merged();
    expect(crawlers.some(({ name }) => name === '(other bots)')).toBe(true);
    expect(crawlers.some(({ site }) => site === '(other hosts)')).toBe(true);
    expect(crawlers).toEqual((await t.onePass()).crawlers);
  });

  test('for servers that start alike, and for empty logs', async () => {
    const t = await scanned({ a: lines(0, 100), b: lines(0, 5) + crawl('CCBot', { count: 50, gap: 9 }), c: '', d: '' });
    expect(await t.merged()).toEqual(await t.onePass());
  });

  test('for more parts than may be open at once', async () => {
    const t = await scanned(Object.fromEntries(LINES.slice(0, 100).map((line, at) => [`part-${at}`, line])));
    const script = 'ulimit -n 64; exec "$0" "$1" report parts --format json';
    const { stdout } = spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd: t.folder, encoding: 'utf8' });
    expect(JSON.parse(stdout).crawlers).toEqual((await t.onePass()).crawlers);
  });
});

describe('parts are refused', () => {
  test.each([
    ['a copy', lines(0, 100)],
    ['a compressed copy', gzipSync(lines(0, 100))],
    ['the file when it has grown', lines(0, 150)],
    ['the file when it ended inside a line', lines(0, 51).slice(0, -20)],
    ['an overlap', lines(80, 200)],
    ['an overlap of one line', lines(99, 200)],
    ['the same traffic in other lines', lines(0, 100).replaceAll('HTTP/1.1', 'HTTP/1.0')],
  ])('for %s', async (_, b) => {
    const t = await scanned({ a: lines(0, 100), b });
    await expect(t.merged()).rejects.toThrow(/[ab]\.part and .*[ab]\.part cover the same lines/);
  });

  test('for a repeated request id', async () => {
    const row = (id, second) =>
      JSON.stringify({
        RayID: `ray-${id}`,
        ClientIP: '192.0.2.1',
        ClientRequestHost: 'shop.example',
        ClientRequestMethod: 'GET',
        ClientRequestURI: `/${id}`,
        ClientRequestUserAgent: 'GPTBot/1.2',
        EdgeResponseStatus: 200,
        EdgeStartTimestamp: new Date(START + second * 1000).toISOString(),
      }) + '\n';
    const t = await scanned({ a: row(1, 0) + row(2, 1), b: row(3, 2) + row(4, 3), c: row(5, 4) + row(2, 5) });
    await expect(t.merged()).rejects.toThrow(/a\.part and .*c\.part cover the same requests/);
    expect((await report({ parts: t.parts.slice(0, 2) })).input.requests).toBe(4);
  });

  test('when one is given twice', async () => {
    const t = await scanned({ a: lines(0, 9) });
    t.write({ copy: readFileSync(t.parts[0]) });
    await expect(report({ parts: [t.parts[0], t.path('parts')] })).rejects.toThrow('is given twice');
    await expect(report({ parts: [t.parts[0], t.path('copy')] })).rejects.toThrow('is the same part as');
  });

  test.each([
    [{ robots: 'other.txt' }, 'different robots.txt files'],
    [{ robots: 'robots.txt@2026-01-01' }, 'different hosts or times'],
    [{ site: 'blog.example' }, '--site'],
    [{ trustedProxies: ['10.0.0.0/8'] }, '--trusted-proxy'],
    [{ since: new Date(START) }, '--since'],
    [{ timezone: '+01:00' }, '--timezone'],
  ])('when one was made with %j', async (b, reason) => {
    const t = await scanned({ a: lines(0, 9), b: lines(9, 20), 'other.txt': 'User-agent: *\nDisallow: /\n' }, { b });
    await expect(t.merged()).rejects.toThrow(reason);
  });

  test('but not for another path of the robots.txt, or another engine', async () => {
    const options = { b: { robots: 'same.txt', engine: 'ts' } };
    const t = await scanned({ a: lines(0, 9), b: lines(9, 20), 'same.txt': ROBOTS }, options);
    expect(await t.merged()).toEqual(await t.onePass());
  });

  test('in a folder, when their hostless logs may be of different sites', async () => {
    const t = await scanned({ 'shop.log': lines(0, 9), 'blog.log': lines(9, 20) });
    const parts = [t.path('parts')];
    await expect(report({ parts })).rejects.toThrow('may be of different sites');
    expect((await report({ parts, site: 'shop.example' })).input.requests).toBe(20);
  });
});

describe('a file that is no sound part is refused', () => {
  async function sound() {
    const t = await scanned({ a: lines(0, 20) + logLine('GPTBot', '/robots.txt') });
    const bytes = readFileSync(t.parts[0]);
    const start = bytes.indexOf('\n') + 5;
    const end = start + bytes.readUInt32LE(start - 4);
    const read = (content) => (writeFileSync(t.parts[0], content), t.merged());
    return { bytes, read, manifest: JSON.parse(bytes.toString('utf8', start, end)), blocks: bytes.subarray(end, -32) };
  }

  test('with the reason', async () => {
    const { bytes, read } = await sound();
    await expect(read('')).rejects.toThrow('it is empty');
    await expect(read(lines(0, 5))).rejects.toThrow('it is no partial result');
    await expect(read(`crawlwatch part ${PART_VERSION + 1}\n`)).rejects.toThrow('a newer crawlwatch');
    for (let at = 1; at < bytes.length; at += 13)
      await expect(read(bytes.subarray(0, at))).rejects.toThrow('cut short');
    for (let at = 0; at < bytes.length; at += 7)
      await expect(read(bytes.with(at, bytes[at] ^ 1))).rejects.toThrow(UserError);
  });

  test('or is read without a fault, whatever its manifest says under a right checksum', async () => {
    const { manifest, blocks, read } = await sound();
    let refused = 0;
    async function vary(holder) {
      for (const [key, kept] of Object.entries(holder)) {
        for (const value of [null, -1, 7, 2 ** 50, 'x', []]) {
          holder[key] = value;
          await read(assemblePart(manifest, [blocks])).catch(
            (error) => (refused++, expect(error, key).toBeInstanceOf(UserError)),
          );
        }
        holder[key] = kept;
        if (kept && typeof kept === 'object') await vary(kept);
      }
    }
    await vary(manifest);
    expect(refused).toBeGreaterThan(200);
  }, 60_000);

  test('when its requests inflate beyond what its lines allow', async () => {
    const { manifest, blocks, read } = await sound();
    const bomb = deflateSync(Buffer.alloc(32 << 20));
    const [day] = manifest.days;
    const kept = blocks.subarray(0, day.runs[0]);
    day.runs[1] = bomb.length;
    manifest.blocksSize = kept.length + bomb.length;
    await expect(read(assemblePart(manifest, [kept, bomb]))).rejects.toThrow('it is damaged');
  });
});

describe('the commands', () => {
  const SCAN = ['scan', '--robots', 'robots.txt'];

  test('a part is private, holds nothing of people, and may lie among the logs', () => {
    const person = logLine('browser', '/secret-page', { address: '203.0.113.77' });
    const t = scratch({ 'robots.txt': ROBOTS, 'logs/access.log': lines(0, 9) + person });
    for (let run = 0; run < 2; run++) expect(t.run([...SCAN, 'logs', '--output', 'logs/a.part']).status).toBe(0);
    expect(statSync(t.path('logs/a.part')).mode & 0o777).toBe(0o600);
    expect(t.read('logs/a.part')).not.toMatch(/secret-page|203\.0\.113|Firefox/);
    expect(t.json(['report', 'logs/a.part']).input.requests).toBe(10);
    expect(t.run([...SCAN, 'logs', '--output', 'logs/access.log']).stderr).toContain('would overwrite an input');
    expect(t.run(['report', 'logs/a.part', '--fail-on', 'violator']).status).toBe(1);
  });

  test('logs of one name are cited by their parts', () => {
    const t = scratch({ 'robots.txt': ROBOTS });
    for (const [name, input] of Object.entries({ web1: lines(0, 9), web2: lines(9, 20) }))
      t.write({ [`${name}.part`]: spawnSync(process.execPath, [CLI, ...SCAN, '-'], { cwd: t.folder, input }).stdout });
    const result = t.json(['report', 'web2.part', 'web1.part']);
    expect(result.input.files.map(({ name }) => name)).toEqual([
      'web1.part:(standard input)',
      'web2.part:(standard input)',
    ]);
    expect(JSON.stringify(result.crawlers)).toContain('"file":"web1.part:(standard input)"');
  });

  test('an incomplete scan makes an incomplete report', () => {
    const t = scratch({ 'robots.txt': ROBOTS, 'a.gz': gzipSync(lines(0, 200)).subarray(0, -200) });
    expect(t.run([...SCAN, 'a.gz', 'missing.log', '--output', 'a.part']).status).toBe(2);
    const { status, stdout } = t.run(['report', 'a.part', '--format', 'json']);
    const whole = t.run(['analyze', 'a.gz', 'missing.log', '--robots', 'robots.txt', '--format', 'json']);
    expect([status, JSON.parse(stdout).complete]).toEqual([2, false]);
    expect(stdout).toBe(whole.stdout);
  });
});
