// Runs the recipe of docs/nightly.md as it is printed, with the real GNU parallel. Each "host" is a local folder.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl } from '../support/log-lines.js';
import { CLI, PLAIN_ENV, ROOT, scratch } from '../support/scratch.js';

const RECIPE = /```sh\n(#!\/bin\/sh\n[^]*?)```/.exec(readFileSync(join(ROOT, 'docs/nightly.md'), 'utf8'))[1];
const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n';
const HOSTS = ['web1', 'web2', 'web3'];
const LOCAL_SSH = '#!/bin/sh\nshift 3\ncd "hosts/$1" || exit 255\nshift\nexec sh -c "$*"\n';

function fleet() {
  const t = scratch({
    'fleet.sh': RECIPE,
    'hosts.txt': `${HOSTS.join('\n')}\n\n`,
    'bin/ssh': LOCAL_SSH,
    'bin/crawlwatch': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  for (const program of ['bin/ssh', 'bin/crawlwatch']) chmodSync(t.path(program), 0o755);
  for (const [index, host] of HOSTS.entries()) {
    const polite = (second) => crawl('GPTBot', { count: 100, gap: 12, second: second + index * 4 });
    t.write({
      [`hosts/${host}/robots.txt`]: ROBOTS,
      [`hosts/${host}/logs/access.log.1.gz`]: gzipSync(polite(0)),
      [`hosts/${host}/logs/access.log`]: polite(1200),
    });
  }
  const env = {
    ...PLAIN_ENV,
    PATH: `${t.path('bin')}:${process.env.PATH}`,
    HOME: t.folder,
    LOGS: 'logs',
    ROBOTS: 'robots.txt',
  };
  const runRecipe = () => spawnSync('sh', ['fleet.sh', '--format', 'json'], { cwd: t.folder, env, encoding: 'utf8' });
  return { ...t, runRecipe };
}

test('the recipe equals one pass over the logs of all hosts', () => {
  const t = fleet();
  const { status, stdout, stderr } = t.runRecipe();
  expect(status, stderr).toBe(0);
  const merged = JSON.parse(stdout.replace(/(web\d)\.part:/g, 'hosts/$1/'));
  const whole = t.json(['analyze', ...HOSTS.map((host) => `hosts/${host}/logs`), '--robots', 'hosts/web1/robots.txt']);
  expect(merged.crawlers).toMatchObject([{ name: 'GPTBot', requests: 600, verdict: 'violator' }]);
  expect([merged.input, merged.crawlers]).toEqual([whole.input, whole.crawlers]);
});

test.each([
  ['cannot be reached', { 'hosts.txt': 'web1\nweb9\n' }, 'web9.part: it is empty'],
  ['has another robots.txt', { 'hosts/web2/robots.txt': 'User-agent: *\n' }, 'different robots.txt files'],
])('the recipe fails if a host %s', (_, files, reason) => {
  const t = fleet();
  t.write(files);
  expect(t.runRecipe()).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(reason) });
});
