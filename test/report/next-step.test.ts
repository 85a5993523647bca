// The commands that the page offers are run as printed, by a shell.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Arguments } from '../../src/cli/arguments.js';
import { invocationOf } from '../../src/cli/invocation.js';
import { crawl, logLine } from '../support/log-lines.js';
import { CLI, scratch } from '../support/scratch.js';

const LOG = "it's $HOME.log";
const RUDE = logLine('GPTBot', '/robots.txt') + crawl('GPTBot', { count: 30, second: 60, folder: '/private/' });
const AUDIT = [LOG, '--robots', 'robots.txt'];

function site(log = RUDE, files = {}) {
  const folder = scratch({ 'robots.txt': 'User-agent: *\nDisallow: /private/\n', [LOG]: log, ...files });
  const page = (args, options = {}) => folder.run([...args, '--format', 'html'], options).stdout;
  function shell(command) {
    const script = `crawlwatch() { "$NODE" "$CLI" "$@"; }; ${command}`;
    const env = { NODE: process.execPath, CLI };
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', script], {
      cwd: folder.folder,
      env,
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  return { ...folder, page, shell };
}

const commandsIn = (page) =>
  [...page.matchAll(/<div class="command"><code>(.*?)<\/code>/g)].map(([, command]) =>
    command.replaceAll('&quot;', '"').replaceAll('&lt;', '<').replaceAll('&amp;', '&'),
  );

test.each(['logs', 'config', 'state', 'nightly', 'parts'])('the letter and the block list come from %s', (source) => {
  const config = { 'etc/config.json': JSON.stringify({ logs: `../${LOG}`, robots: '../robots.txt' }) };
  const { page, shell, run } = site(RUDE, config);
  const nightly = ['nightly', ...AUDIT, '--state', 'my state'];
  if (source === 'state') run(nightly);
  if (source === 'parts') run(['scan', ...AUDIT, '--output', 'a.part']);
  const html = page(
    {
      logs: ['analyze', ...AUDIT],
      config: ['analyze', '--config', 'etc/config.json'],
      state: ['report', '--state', 'my state'],
      nightly,
      parts: ['report', 'a.part'],
    }[source],
  );
  expect(html).toContain('GPTBot made 30 requests for disallowed pages, although it had fetched robots.txt.');
  expect(html.includes('Put the logs in place of LOG')).toBe(source === 'parts');
  const [letter, list] = commandsIn(html).map((command) => shell(command.replace(' LOG ', ' *.log ')));
  expect(letter).toContain('Disallow: /private/');
  expect(list).toContain('GPTBot: 30 requests for disallowed paths');
});

test('a name from a log reaches the command whole', () => {
  const name = "O'Brien `$(id)` Bot";
  const crawlers = { 'own.json': JSON.stringify([{ name, match: ['OddBot'] }]) };
  const { page, shell } = site(logLine('OddBot/1.0', '/private/a'), crawlers);
  const [letter, ...others] = commandsIn(page(['analyze', ...AUDIT, '--crawlers', 'own.json', '--timezone=-05:00']));
  expect(shell(letter)).toContain(name);
  expect(others).toEqual([]);
});

test('an age becomes the time that it meant, and a pipe is not named', () => {
  const [letter] = commandsIn(
    site().page(['analyze', '-', '--robots', 'robots.txt', '--since', '9999d'], { input: RUDE }),
  );
  expect(letter).toMatch(/^crawlwatch evidence LOG --robots robots.txt --since \d{4}-\S+Z --crawler GPTBot$/);
});

test('a URL loses its password and query', () => {
  const robots = ['shop.example=https://me:secret@shop.example/robots.txt?key=1@2026-03-02T10:00Z'];
  expect(invocationOf(new Arguments([], { robots }), 'logs').options.robots).toEqual([
    'shop.example=https://shop.example/robots.txt@2026-03-02T10:00Z',
  ]);
});

test('a crawler that makes the load can be slowed, but a search engine is neither slowed nor refused', () => {
  const commandsFor = (agent, folder) => {
    const { page, shell } = site(crawl(agent, { count: 1200, folder }));
    return commandsIn(page(['analyze', ...AUDIT])).map(shell);
  };
  expect(commandsFor('GPTBot', '/a/')).toEqual([expect.stringContaining('GPTBot: Slowed with --throttle')]);
  expect(commandsFor('Googlebot', '/a/')).toEqual([]);
  expect(commandsFor('Googlebot', '/private/')).toEqual([expect.stringContaining('Disallow: /private/')]);
});

test('a list of pages that is cut gives the command for all of it', () => {
  const pages = Array.from({ length: 20_000 }, (_, at) => `https://shop.example/${at}/${'&'.repeat(150)}`);
  const { page, shell, read } = site(logLine('bingbot', '/'), { 'my pages.txt': pages.join('\n') });
  const html = page(['analyze', ...AUDIT, '--sitemap', 'my pages.txt', '--tolerance', '1']);
  expect(Buffer.byteLength(html)).toBeLessThan(2_000_000);
  shell(commandsIn(html).at(-1));
  expect(read('pages.csv').trim().split('\n')).toHaveLength(pages.length + 1);
});
