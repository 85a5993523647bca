// Each damaged part gets a new checksum, so that it gets through to the parsers.
import { deflateSync } from 'node:zlib';
import { beforeEach, expect } from 'vitest';
import { CHECKSUM_SIZE, LENGTH_SIZE } from '../../src/history/store/parts/format.js';
import { assemblePart } from '../../src/history/store/parts/write.js';
import { inflateRuns } from '../../src/history/store/runs.js';
import { report, scan } from '../../src/index.js';
import { crawl, logLine } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';
import { bytesOf, fuzz, outcomeOf } from './fuzz.js';
import { ROBOTS } from './inputs.js';

const LOG =
  logLine('GPTBot', '/robots.txt') + crawl('GPTBot', { count: 20 }) + crawl('CCBot', { count: 9, folder: '/b1' });
const VALUES = [0, 1, 2, -1, 0.5, 86_400, 2 ** 31, 2 ** 32 - 1, 2 ** 53 - 1, null, '', '__proto__', 'GPTBot', true, []];

let folder, manifestText, blocks;
beforeEach(async () => {
  folder = scratch({ log: `${LOG}junk\n`, 'robots.txt': ROBOTS });
  const { part } = await scan({ logs: [folder.path('log')], robots: folder.path('robots.txt') });
  const start = part.indexOf('\n') + 1 + LENGTH_SIZE;
  const end = start + part.readUInt32LE(start - LENGTH_SIZE);
  manifestText = part.toString('utf8', start, end);
  blocks = part.subarray(end, -CHECKSUM_SIZE);
  expect((await reportOn(JSON.parse(manifestText), blocks)).crawlers).toHaveLength(2);
});

function reportOn(manifest, bytes) {
  folder.write({ part: assemblePart(manifest, [bytes]) });
  return outcomeOf(() => report({ parts: [folder.path('part')] }));
}

/** Every `[holder, key]` in a JSON value. */
function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

function changeValue(dice, root) {
  const [holder, key] = dice.pick(placesIn(root));
  const old = holder[key];
  if (dice.oneIn(2)) holder[key] = dice.pick(VALUES);
  else if (typeof old === 'string') holder[key] = dice.mutate(old);
  else holder[key] = Array.isArray(old) ? [...old, ...old.slice(0, 1)] : old + dice.pick([1, -1, 86_400]);
  return root;
}

fuzz('the manifest of a part', (dice) => reportOn(changeValue(dice, JSON.parse(manifestText)), blocks));

fuzz('the blocks of a part', (dice) => {
  const manifest = JSON.parse(manifestText);
  const day = dice.pick(manifest.days);
  const kind = dice.pick(['examples', 'fetches', 'runs', 'sample'].filter((name) => day[name]));
  const [offset, length] = day[kind];
  const old = blocks.subarray(offset, offset + length);
  const block =
    kind === 'examples'
      ? Buffer.from(JSON.stringify(changeValue(dice, JSON.parse(old))))
      : deflateSync(changeBytes(dice, inflateRuns(old)));

  const growth = block.length - length;
  for (const other of manifest.days.flatMap(Object.values))
    if (Array.isArray(other) && other[0] > offset) other[0] += growth;
  if (manifest.ids[0] > offset) manifest.ids[0] += growth;
  manifest.blocksSize += growth;
  day[kind][1] = block.length;
  return reportOn(manifest, Buffer.concat([blocks.subarray(0, offset), block, blocks.subarray(offset + length)]));
});

function changeBytes(dice, bytes) {
  if (dice.oneIn(2)) return bytesOf(dice.mutate(bytes.toString('latin1')));
  bytes[dice.below(bytes.length)] ^= 1 << dice.below(8);
  return bytes;
}
