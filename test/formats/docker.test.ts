import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listLogFiles } from '../../src/input/log-files.js';
import { planFile } from '../../src/read/file-plan.js';
import { scan } from '../../src/read/read-logs.js';
import { detectFile } from '../../src/read/read-task.js';
import { unwrapDocker } from '../../src/read/rewrite/docker.js';
import { soleVersion } from '../../src/rules/sites/rulebook.js';
import { logLine } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

const KERNEL = new WebAssembly.Module(readFileSync('dist/matcher.wasm'));
const RULES = { versions: [soleVersion('User-agent: *\nDisallow: /private/\n')], crawlers: [] };
const LINE = logLine('GPTBot', '/a?b=1&c=2');

const record = (log, stream = 'stdout') =>
  `${JSON.stringify({ log, stream, time: '2026-05-04T00:00:00.123456789Z' }).replaceAll('&', '\\u0026')}\n`;

test('the kernel unwraps usual records by itself', () => {
  const opener = { isJoining: false, openLines: () => Buffer.from('left\n') };
  const records = record(LINE) + record(LINE.replace('\n', '\r\n')) + record(LINE, 'stderr') + record(LINE);
  expect(unwrapDocker(KERNEL, Buffer.from(records), opener).toString()).toBe(`${LINE}${LINE}left\n${LINE}`);
});

test('any records give the same text with the kernel as without it', async () => {
  const { rewrite } = await planFile(() => Buffer.from(record(LINE)), {});
  async function unwrap(chunks, engine) {
    let text = '';
    for await (const chunk of rewrite(chunks, { engine })) text += chunk.toString('latin1');
    return text;
  }
  const odd = fc.constantFrom(
    ...'"\\ \n\r\t\0\x7f\xff{}',
    '\\n',
    '\\r',
    '\\\\',
    '\\"',
    '\\u0020',
    '\\u001b[0m',
    '\\u00e9',
    '\\x41',
    '',
  );
  const sound = fc.constantFrom(
    ...[LINE, `${LINE.trimEnd()}\r\n`, LINE.slice(0, 70), 'ready\n', '\n', '"HTTP/1.1"\n', '"Mozilla/"\n'].map((log) =>
      record(log),
    ),
    record(LINE, 'stderr'),
  );
  const changed = fc.tuple(sound, fc.nat(), fc.nat(2), odd).map(([text, place, removed, added]) => {
    const at = place % text.length;
    return text.slice(0, at) + added + text.slice(at + removed);
  });
  const property = fc.asyncProperty(fc.array(fc.oneof(sound, changed)), fc.nat(1000), async (records, cut) => {
    const bytes = Buffer.from(records.join(''), 'latin1');
    const chunks = [bytes.subarray(0, cut), bytes.subarray(cut)];
    expect(await unwrap(chunks, KERNEL)).toBe(await unwrap(chunks, 'ts'));
  });
  await fc.assert(property, { numRuns: 3000 });
});

test('a line in pieces counts once, wherever the file is cut into tasks', async () => {
  const long = logLine('GPTBot', `/private/${'x'.repeat(300_000)}`);
  const pieces = long.match(/[^]{1,16384}/g).map((piece) => record(piece) + record('reloading\n', 'stderr'));
  const log = [record(LINE), ...pieces, record(logLine('GPTBot', '/b')), record(LINE.slice(0, 50))].join('');
  const { path } = scratch({ log, packed: gzipSync(log) });
  for (const [name, taskSize] of [
    ['packed', 1 << 20],
    ['log', 1 << 20],
    ['log', 100_000],
    ['log', 7000],
  ] as const) {
    const { files, series } = await scan(listLogFiles([path(name)]), RULES, { taskSize });
    expect(files[0]).toMatchObject({ requests: 3 });
    expect(files[0].skipped).toEqual({
      serverMessage: { count: 19, firstLine: 3 },
      cutOff: { count: 1, firstLine: 42 },
    });
    expect(series[0].examples().find(({ path }) => path.startsWith('/private/')).line).toBe(38);
  }
});

test('a later run does not go on from the middle, where a line may have begun', async () => {
  const [file] = listLogFiles([scratch({ log: record(LINE) }).path('log')]);
  expect(await detectFile(file, {})).toMatchObject({ isKnown: true, isSplittable: false });
});
