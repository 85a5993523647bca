import { expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.js';
import { listLogFiles } from '../../src/input/log-files.js';
import { scan } from '../../src/read/read-logs.js';
import { soleVersion } from '../../src/rules/sites/rulebook.js';
import { openRules } from '../../src/scan/rules.js';
import { inTimeSlices } from '../../src/tally/time-slices.js';
import { logLine } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

test('a crawl that is cut into slices has the same audit', async () => {
  const lines = Array.from({ length: 400_000 }, (_, i) =>
    logLine('CCBot', `/${i % 7 ? 'page' : 'private'}/${i % 999}`, { second: i + (i % 4), status: i % 9 ? 200 : 301 }),
  );
  const rules = { versions: [soleVersion('User-agent: *\nDisallow: /private/\nCrawl-delay: 2\n')], crawlers: [] };
  const tally = await scan(listLogFiles([scratch({ log: lines.join('') }).path('log')]), rules, {});
  const [whole] = tally.series;
  const slices = [...inTimeSlices(whole.batches(), 200_000)];
  expect(slices.length).toBeGreaterThan(1);
  const sliced = Object.assign(Object.create(whole), { batches: () => slices });
  const resultOf = (series) =>
    audit({ ...tally, series: [series] }, { ...openRules(rules), tolerance: 2, detail: true }).result;
  expect(resultOf(whole).crawlers[0].tooFast).toBeGreaterThan(100_000);
  expect(resultOf(sliced)).toEqual(resultOf(whole));
});
