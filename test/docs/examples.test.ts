// Runs the manual's examples in a shell, as they are printed. test/system/install.test.ts has the README's first block.
import { execFile } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { httpServer } from '../identity/servers.js';
import { codeBlocks, PAGES } from '../support/manual.js';
import { CLI, PLAIN_ENV, ROOT, scratch } from '../support/scratch.js';

const GOOGLEBOT_LIST = JSON.stringify({ prefixes: [{ ipv4Prefix: '198.51.100.13/32' }] });

// `ranges` is sent to the test's own server.
const BIN = `#!/bin/sh
if [ "$1" = ranges ]; then set -- "$@" --crawlers local-lists.json; fi
exec "${process.execPath}" "${CLI}" "$@"
`;

/** A folder with the sample, also where a web server would have it, and a shell that finds crawlwatch. */
async function clone() {
  const url = await httpServer((response) => response.end(GOOGLEBOT_LIST));
  const lists = [{ name: 'Googlebot', verification: { ranges: [{ url, file: 'googlebot.json' }] } }];
  const { folder, path, read } = scratch({ 'bin/crawlwatch': BIN, 'local-lists.json': JSON.stringify(lists) });
  chmodSync(path('bin/crawlwatch'), 0o755);
  cpSync(join(ROOT, 'data'), path('data'), { recursive: true });
  cpSync(path('data/sample.log'), path('var/log/nginx/access.log'));
  cpSync(path('data/robots.txt'), path('var/www/html/robots.txt'));

  const options = { cwd: folder, env: { ...PLAIN_ENV, PATH: `${path('bin')}:${process.env.PATH}` } };
  const shell = (command) =>
    new Promise<{ status; stdout; stderr }>((resolve) => {
      const child = execFile('sh', ['-c', command.replaceAll(' /var/', ' var/')], options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
    });
  return { shell, read };
}

/** Matches the whole output. A line of three dots stands for lines left out. */
function outputPattern(shown) {
  const parts = shown.split(/^\.\.\.\n/m).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`^${parts.join('(?:.*\n)+')}$`);
}

test("the README's commands run, in their order", async () => {
  const { shell, read } = await clone();
  const [, ...blocks] = codeBlocks('README.md', 'sh');
  for (const command of blocks.join('').match(/^[^#\n].*/gm)!) {
    const { status, stderr } = await shell(command);
    expect(status, `${command}\n${stderr}`).toBe(0);
  }
  expect(read('ranges/googlebot.json')).toContain('198.51.100.13');
  for (const file of ['report.html', 'crawlwatch.conf']) expect(read(file)).toContain('SamplePriceBot');
});

test.each(PAGES.filter((page) => codeBlocks(page, 'console').length > 0))(
  'the output shown in %s is real',
  async (page) => {
    const { shell } = await clone();
    const [before, ...steps] = codeBlocks(page, 'console').join('').split(/^\$ /m);
    expect(before).toBe('');
    for (const step of steps) {
      const [, command, shown] = /^(.*)\n([^]*)$/.exec(step)!;
      const { stdout, stderr } = await shell(command);
      expect(stderr, command).toBe('');
      expect(stdout, command).toMatch(outputPattern(shown));
    }
  },
);
