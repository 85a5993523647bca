// The sample cannot drift from its generator, nor accuse a real crawler.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../support/scratch.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const SAMPLE = { 'data/sample.log': read('data/sample.log'), 'data/robots.txt': read('data/robots.txt') };

test('the sample is what its generator writes', () => {
  const t = scratch({ 'data/sample.log': '' });
  execFileSync(process.execPath, [join(ROOT, 'scripts/generate-sample.mjs')], { cwd: t.folder });
  for (const [name, content] of Object.entries(SAMPLE)) expect(t.read(name)).toBe(content);
});

test('the sample accuses only invented crawlers', () => {
  const { crawlers, disguised } = scratch(SAMPLE).json(['analyze', 'data/sample.log', '--robots', 'data/robots.txt']);
  const violators = crawlers.filter(({ verdict }) => verdict === 'violator').map(({ name }) => name);
  expect(violators.sort()).toEqual(['DemoSpider', 'ExampleAIBot', 'SamplePriceBot']);
  expect(disguised).toMatchObject([{ kind: 'address', from: '192.0.2.77', requests: 140 }]);
});
