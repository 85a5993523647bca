import { execSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { logLine } from '../support/log-lines.js';
import { CLI, scratch } from '../support/scratch.js';

const LOG = Array.from({ length: 30_000 }, (_, second) =>
  logLine('GPTBot', second % 3 ? `/${second}` : `/private/${second}`, { second }),
).join('');
const DOCKER = LOG.replace(
  /.*\n/g,
  (log) => `${JSON.stringify({ log, stream: 'stdout', time: '2026-05-04T00:00:00Z' })}\n`,
);

test.each([
  ['text', LOG],
  ['gzip inside gzip', gzipSync(gzipSync(LOG, { level: 0 }))],
  ["Docker's json-file, gzipped", gzipSync(DOCKER)],
])('many chunks of %s come whole through a pipe of the shell', (_, log) => {
  const { folder } = scratch({ log, 'robots.txt': 'User-agent: *\nDisallow: /private/\n' });
  const command = `cat log | "${process.execPath}" "${CLI}" analyze - --robots robots.txt --format json`;
  const { input, crawlers } = JSON.parse(execSync(command, { cwd: folder, encoding: 'utf8' }));
  expect(input).toMatchObject({ requests: 30_000, skipped: 0 });
  expect(crawlers).toMatchObject([{ requests: 30_000, disallowed: 10_000 }]);
});
