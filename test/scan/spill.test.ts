import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { closeSpills, KeySpill, readable } from '../../src/read/repeats/spill.js';
import { scratch } from '../support/scratch.js';

const blockOf = (first) => ({ from: 1, until: 2, lines: 3, words: Uint32Array.of(first, 2 ** 32 - 1, 0) });
const blocks = [blockOf(1), blockOf(2), blockOf(3)];

test('keys past the bound leave memory and no file behind, and are read back whole', () => {
  const { folder } = scratch();
  vi.stubEnv('TMPDIR', folder);
  const spill = new KeySpill(blocks[0].words.byteLength);
  const stored = structuredClone(blocks.flatMap((block) => spill.store([block])));
  vi.unstubAllEnvs();
  expect(stored.map(({ words }) => words.length)).toEqual([3, 0, 0]);
  expect(readdirSync(folder)).toEqual([]);
  expect(stored.map((block) => readable(block).words)).toEqual(blocks.map(({ words }) => words));
  closeSpills(stored);
});

test('without a temporary folder they stay in memory', () => {
  vi.stubEnv('TMPDIR', scratch().path('missing'));
  const stored = new KeySpill(0).store(blocks);
  vi.unstubAllEnvs();
  expect(stored).toEqual(blocks);
});
