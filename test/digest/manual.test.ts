import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import catalogue from '../../data/crawlers.json';
import { httpServer } from '../identity/servers.js';
import { START } from '../support/log-lines.js';
import { codeBlocks } from '../support/manual.js';
import { CLI, scratch } from '../support/scratch.js';
import { DAY, offend, ROBOTS } from './site.js';

const PAGE = 'docs/nightly.md';
const LIST = JSON.stringify({ prefixes: [{ ipv4Prefix: '192.0.2.0/24' }] });

test("the manual's cron line refreshes the lists and audits, and its config file serves every command", async () => {
  // A list says nothing about old requests.
  const yesterday = Math.floor((Date.now() - START) / 1000 / DAY) - 1;
  let status = 200;
  const url = await httpServer((response) => response.writeHead(status).end(LIST));
  // Every list in the catalogue is replaced by one on the test's own server.
  const lists = catalogue.map(({ name }) => ({ name, verification: { ranges: [{ url, file: 'list.json' }] } }));
  const { folder, path, write, json } = scratch({
    'var/www/html/robots.txt': ROBOTS,
    'var/log/nginx/access.log': offend('GPTBot', yesterday),
    'etc/lists.json': JSON.stringify(lists),
    'usr/local/bin/.keep': '',
  });
  const rooted = (text) => text.replace(/\/(?:var|etc|usr\/local)\//g, (start) => folder + start);
  const config = JSON.parse(rooted(codeBlocks(PAGE, 'json')[0]));
  write({ 'etc/crawlwatch.json': JSON.stringify({ ...config, crawlers: 'lists.json' }) });
  symlinkSync(CLI, path('usr/local/bin/crawlwatch'));
  symlinkSync(process.execPath, path('usr/local/bin/node'));

  const [crontab] = codeBlocks(PAGE, 'crontab');
  const settings = [...rooted(crontab).matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]);
  const env = { HOME: folder, SHELL: '/bin/sh', ...Object.fromEntries(settings) };
  // Five fields of time and a user. cron would cut the command at a percent sign.
  const [, command] = /^(?:[\d*]+ ){5}\w+ ([^%\n]+)$/m.exec(crontab)!;
  const cron = () => promisify(execFile)('/bin/sh', ['-c', rooted(command)], { cwd: '/', env });
  expect(await cron()).toEqual({ stdout: expect.stringContaining('GPTBot'), stderr: '' });
  expect(await cron()).toEqual({ stdout: '', stderr: '' });
  status = 503;
  expect(await cron()).toEqual({ stdout: '', stderr: expect.stringContaining('The last good copy is kept') });

  const [ranges, nightly] = command.split(' >/dev/null; ');
  expect(codeBlocks(PAGE, 'ini')[0]).toContain(
    `ExecStartPre=-/usr/bin/env ${ranges}\nExecStart=/usr/bin/env ${nightly}\n`,
  );

  for (const name of ['report', 'analyze'])
    expect(json([name, '--config', 'etc/crawlwatch.json']).crawlers).toMatchObject([
      { disallowed: 3, identity: 'verified' },
    ]);
});
