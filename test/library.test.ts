import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from './support/scratch.js';

test('the example in the manual prints what its comments say', () => {
  const [, example] = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8').match(/```js\n([^]*?)```/);
  const t = scratch({ 'example.mjs': example });
  cpSync(join(ROOT, 'data'), t.path('data'), { recursive: true });
  mkdirSync(t.path('node_modules'));
  symlinkSync(ROOT, t.path('node_modules/crawlwatch'));

  const { stdout, stderr } = t.run([], { bin: 'example.mjs' });
  expect(stderr).toBe('');
  expect(stdout.trimEnd().split('\n')).toEqual(example.match(/(?<=; \/\/ ).*/g));
});
