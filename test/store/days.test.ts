import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packDays, unpackDays } from '../../src/history/store/days.js';
import { listLogFiles } from '../../src/input/log-files.js';
import { auditTally } from '../../src/jobs/audit-route.js';
import { soleVersion } from '../../src/rules/sites/rulebook.js';
import { openRules, unfoldedBy } from '../../src/scan/rules.js';
import { scan } from '../../src/read/read-logs.js';
import { logLine, START } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

const RULES = { versions: [soleVersion('User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n')], crawlers: [] };
const MIDNIGHT = 86_400;

const request = fc.record({
  agent: fc.constantFrom('GPTBot', 'ClaudeBot', 'curl', 'browser'),
  path: fc.constantFrom('/a', '/private/a', '/private/b', '/robots.txt'),
  second: fc.integer({ min: MIDNIGHT - 100, max: MIDNIGHT + 100 }),
  address: fc.constantFrom('192.0.2.1', '2001:db8::1'),
  status: fc.constantFrom(200, 403, 503),
  bytes: fc.constantFrom(0, 127, 128, 2 ** 32, 2 ** 45 + 1),
});

test('a tally that is stored by day gives the same audit', async () => {
  const property = fc.asyncProperty(fc.array(request, { maxLength: 80, size: 'max' }), async (requests) => {
    const log = requests.map(({ agent, path, ...rest }) => logLine(agent, path, rest)).join('');
    const tally = await scan(listLogFiles([scratch({ log }).path('log')]), RULES, {});
    const days = tally.series
      .flatMap((series) => [...packDays(series, openRules(RULES), (file) => `key ${file}`)])
      .map((day) => ({ ...day, load: (part) => day[part], nameOf: (key) => key.slice('key '.length) }));
    const period = { since: START / 1000, until: Infinity };
    const stored = { ...tally, ...unpackDays(days, period, tally.hosts, unfoldedBy(RULES)) };
    const { result } = await auditTally(stored, RULES, {}, {});
    expect(result).toEqual((await auditTally(tally, RULES, {}, {})).result);
    const counted = result.crawlers.reduce((sum, row) => sum + row.requests, 0);
    expect(counted).toBe(requests.filter(({ agent }) => agent !== 'browser').length);
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});
