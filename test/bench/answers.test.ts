import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../support/scratch.js';

const BENCH = { bin: join(ROOT, 'bench/run.mjs') };

test('every contender gives the recorded counts for the small workload', () => {
  const { status, stdout, stderr } = scratch().run(
    ['matcher', 'process', 'caddy', 'gzip', '--check', '--lines', '200000'],
    BENCH,
  );
  expect(status, stderr).toBe(0);
  for (const name of ['WASM matcher', 'TypeScript matcher', 'crawlwatch', 'robots-parser', '`JSON.parse` alone']) {
    expect(stdout).toContain(`${name}: right`);
  }
});

test('growth and the hard workloads give their counts, and end in figures beside targets', () => {
  const { status, stdout, stderr } = scratch().run(
    ['growth', 'growth-overlap', 'hard', '--lines', '500', '--runs', '1'],
    BENCH,
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\| Times the usual time, 10 days' files \| [\d.]+ \| at most 11 \|/);
  expect(stdout).toMatch(/\| Times the usual time, 10 servers' files of one day \| [\d.]+ \| at most 11 \|/);
  expect(stdout).toMatch(/\| Times the usual time, 3,000 rules with wildcards \| [\d.]+ \| at most 10 \|/);
});

test('the usual runs give the counts of the plain one, and end in figures beside targets', () => {
  const { status, stdout, stderr } = scratch().run(['usual', '--lines', '20000', '--runs', '1'], BENCH);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\| Times the plain audit's time, crawlwatch, Docker's json-file \| [\d.]+ \| at most 2 \|/);
});

test('a wrong answer stops the benchmark before any timing', () => {
  const { run } = scratch({ 'empty.log': '' });
  const { status, stdout, stderr } = run(['process', '--lines', '200000', '--log', 'empty.log'], BENCH);
  expect(status).toBe(2);
  expect(stderr).toContain('Wrong answer from crawlwatch');
  expect(stdout).not.toContain('Median');
});
