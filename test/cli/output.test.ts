import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, readdirSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { logLine } from '../support/log-lines.js';
import { CLI, scratch } from '../support/scratch.js';

const FILES = { 'robots.txt': 'User-agent: *\nDisallow: /private/\n', 'access.log': logLine('GPTBot', '/private/a') };
const AUDIT = ['analyze', 'access.log', '--robots', 'robots.txt'];

test('the extension of --output chooses the format, unless --format does', () => {
  const t = scratch(FILES);
  expect(t.run([...AUDIT, '--output', 'a.JSON'])).toMatchObject({ status: 0, stdout: '' });
  t.run([...AUDIT, '--output', 'b.txt'], { env: { FORCE_COLOR: '1' } });
  t.run([...AUDIT, '--output', 'c.txt', '--format', 'json']);
  expect(JSON.parse(t.read('a.JSON'))).toEqual(t.json([...AUDIT, '--output', '-']));
  expect(t.read('b.txt')).toBe(t.run(AUDIT).stdout);
  expect(t.read('c.txt')).toBe(t.read('a.JSON'));
  expect(readdirSync(t.folder).sort()).toEqual(['a.JSON', 'access.log', 'b.txt', 'c.txt', 'robots.txt']);
});

test.each([
  ['report.pdf', 'no format has the extension .pdf'],
  ['missing/report.txt', 'no such file or folder'],
  ['.', 'it is a folder'],
])('--output %s is refused', (file, message) => {
  const { status, stderr } = scratch(FILES).run([...AUDIT, '--output', file]);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
});

test.each(['robots.txt', './access.log', 'soft', 'hard'])('--output %s does not overwrite an input', (file) => {
  const t = scratch(FILES);
  symlinkSync('access.log', t.path('soft'));
  linkSync(t.path('access.log'), t.path('hard'));
  const { status, stderr } = t.run([...AUDIT, '--format', 'text', '--output', file]);
  expect(status).toBe(2);
  expect(stderr).toContain('would overwrite an input');
  for (const [name, content] of Object.entries(FILES)) expect(t.read(name)).toBe(content);
});

test.each([
  ['--config', 'config.json', 'config.json'],
  ['--ip-ranges', 'lists', 'lists/gptbot.json'],
])('no output replaces what %s names', (option, value, file) => {
  const files = { 'config.json': '{}', 'lists/gptbot.json': '{ "prefixes": [{ "ipv4Prefix": "192.0.2.0/24" }] }' };
  const t = scratch({ ...FILES, ...files });
  const { status, stderr } = t.run([...AUDIT, option, value, '--output', file]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('would overwrite an input')]);
  expect(t.read(file)).toBe(files[file]);
});

test('several outputs go each by its extension, and --format is for standard output', () => {
  const t = scratch(FILES);
  const { stdout } = t.run([...AUDIT, '--output', 'a.txt', '--output', '-', '--output', 'a.json', '--format', 'json']);
  expect(t.read('a.txt')).toBe(t.run(AUDIT).stdout);
  expect(JSON.parse(stdout)).toEqual(t.json(AUDIT));
  expect(t.read('a.json')).toBe(stdout);
});

test.each([
  [['--output', './a.json'], 'are the same file'],
  [['--output', 'here/a.json'], 'are the same file'],
  [['--output', 'missing/b.txt'], 'no such file or folder'],
  [['--output', 'b.json', '--format', 'text'], 'applies to none'],
])('nothing is written with a second output %j', (more, message) => {
  const t = scratch(FILES);
  symlinkSync('.', t.path('here'));
  const { status, stderr } = t.run([...AUDIT, '--output', 'a.json', ...more]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readdirSync(t.folder)).not.toContain('a.json');
});

test.runIf(process.platform === 'linux')('an output that fails does not lose the others', () => {
  const t = scratch(FILES);
  const { status, stderr } = t.run([...AUDIT, '--output', '/dev/full', '--output', 'a.json']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('/dev/full: the disk is full')]);
  expect(JSON.parse(t.read('a.json')).crawlers).toHaveLength(1);
});

test('the outputs of a shared config file are for the report alone', () => {
  const config = { logs: 'access.log', robots: 'robots.txt', output: ['a.json', 'a.txt'] };
  const t = scratch({ ...FILES, 'config.json': JSON.stringify(config) });
  t.run(['analyze', '--config', 'config.json']);
  const written = [t.read('a.json'), t.read('a.txt')];
  for (const command of [['scan'], ['lint', 'robots.txt'], ['check', '--agent', 'GPTBot', '/']]) {
    expect(t.run([...command, '--config', 'config.json']).stdout).not.toBe('');
  }
  expect([t.read('a.json'), t.read('a.txt')]).toEqual(written);
});

test.each([
  [{}, false],
  [{ FORCE_COLOR: '1' }, true],
  [{ FORCE_COLOR: '0' }, false],
])('colour in a pipe with %j: %s', (env, coloured) => {
  expect(scratch(FILES).run(AUDIT, { env }).stdout.includes('\x1b[')).toBe(coloured);
});

/** Starts a check whose output is several times what a pipe holds. */
function startLongCheck() {
  const urls = Array.from({ length: 5000 }, (_, index) => `/pages/${index}`);
  const args = [CLI, 'check', '--robots', 'robots.txt', '--agent', 'GPTBot', '--format', 'json', ...urls];
  const child = spawn(process.execPath, args, { cwd: scratch(FILES).folder });
  return { stdout: child.stdout, stderr: text(child.stderr), closed: once(child, 'close') };
}

test('a slow reader gets all of the output', async () => {
  const { stdout } = startLongCheck();
  await once(stdout, 'readable');
  await setTimeout(200);
  expect(JSON.parse(await text(stdout))).toHaveLength(5000);
});

test('a closed pipe ends the run quietly', async () => {
  const { stdout, stderr, closed } = startLongCheck();
  await once(stdout, 'readable');
  stdout.destroy();
  expect(await stderr).toBe('');
  expect(await closed).toEqual([0, null]);
});
