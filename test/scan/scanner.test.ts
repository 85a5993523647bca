import fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.js';
import { parseAddress } from '../../src/base/addresses.js';
import { detectFormat } from '../../src/formats/detect.js';
import { loadEngine } from '../../src/matcher/create.js';
import { soleVersion } from '../../src/rules/sites/rulebook.js';
import { mergeCollected, type Wanted } from '../../src/scan/collectors/index.js';
import { openRules } from '../../src/scan/rules.js';
import { Scanner } from '../../src/scan/scanner.js';
import { ALL_TIME } from '../../src/tally/tally.js';
import { logLine } from '../support/log-lines.js';

const rules = { versions: [soleVersion('User-agent: *\nDisallow: /private/\nCrawl-delay: 5\n')], crawlers: [] };
const collect: Wanted = { crawlerRequests: { urls: 'sampled' }, addressTotals: true };
const { format } = detectFormat(Buffer.from(logLine('GPTBot', '/')), {});
const ADDRESSES = ['192.0.2.1', '192.0.2.2', '2001:db8::1'];
const opened = openRules(rules);

async function createScanner(engine) {
  const settings = {
    engine: loadEngine(engine),
    rules,
    period: ALL_TIME,
    trustedProxies: [],
    collect,
    chunkSize: 4096,
  };
  const scanner = await Scanner.create(settings);
  scanner.setFormat(format);
  scanner.setDefaultHost();
  return scanner;
}

/** The audit's rows, and each address's requests under names that cannot be checked. */
function resultOf(parts) {
  const locators = parts.map(() => (line) => ({ file: 'log', line: line + 1 }));
  const { crawlerRequests, addressTotals } = mergeCollected(collect, parts, locators, rules);
  const totalOf = (address) => addressTotals.of([parseAddress(address)]).reduce((sum, day) => sum + day.requests, 0);
  const { crawlers } = audit({ files: [], ...crawlerRequests }, { ...opened, tolerance: 2 }).result;
  return { crawlers, byAddress: ADDRESSES.map(totalOf) };
}

test.each(['wasm', 'ts'])(
  'a line is read as soon as its line feed is written, and is given up once (%s)',
  async (engine) => {
    const scanner = await createScanner(engine);
    scanner.write(Buffer.from(logLine('GPTBot', '/private/a').trimEnd()));
    expect(resultOf([scanner.drain()]).crawlers).toEqual([]);
    scanner.write(Buffer.from('\n'));
    expect(resultOf([scanner.drain()]).crawlers).toMatchObject([{ name: 'GPTBot', requests: 1, disallowed: 1 }]);
    expect(resultOf([scanner.drain()]).crawlers).toEqual([]);
  },
);

test('parts that are drained at any moments and merged in any order give the audit of one pass', async () => {
  const request = fc.record({
    agent: fc.constantFrom('GPTBot', 'CCBot', 'curl', 'OddBot/1', 'oddbot/2', 'browser'),
    path: fc.oneof(fc.constant('/robots.txt'), fc.stringMatching(/^\/(private\/)?[a-dé]{1,2}(\.css|\?q=1)?$/)),
    second: fc.nat(100),
    address: fc.constantFrom(...ADDRESSES),
    status: fc.constantFrom(200, 200, 301, 404),
  });
  /** The size of the next write, and the place among the parts of the drain that follows it, if one does. */
  const step = fc.tuple(
    fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 900 })),
    fc.option(fc.nat(), { freq: 2 }),
  );
  const property = fc.asyncProperty(
    fc.array(request, { minLength: 60, maxLength: 120 }),
    fc.array(step, { minLength: 200, maxLength: 200 }),
    fc.constantFrom('wasm', 'ts'),
    async (requests, steps, engine) => {
      const log = Buffer.from(requests.map(({ agent, path, ...rest }) => logLine(agent, path, rest)).join(''));
      const whole = await createScanner(engine);
      whole.write(log);
      const expected = resultOf([whole.drain()]);
      const counted = expected.crawlers.reduce((sum, row) => sum + row.requests, 0);
      expect(counted).toBe(requests.filter(({ agent }) => agent !== 'browser').length);
      expect(Math.max(...expected.byAddress)).toBeGreaterThan(0);

      const scanner = await createScanner(engine);
      const parts = [];
      let written = 0;
      for (const [size, place] of steps) {
        if (written >= log.length) break;
        scanner.write(log.subarray(written, (written += size)));
        if (place !== null) parts.splice(place % (parts.length + 1), 0, scanner.drain());
      }
      scanner.write(log.subarray(written));
      parts.push(scanner.drain());
      expect(parts.length).toBeGreaterThan(5);
      expect(resultOf(parts)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25, unbiased: true });
});
