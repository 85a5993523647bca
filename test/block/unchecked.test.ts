import { expect, test } from 'vitest';
import { logLine } from '../support/log-lines.js';
import { blockSite, GOOGLE, IMPOSTOR } from './site.js';

const RANGE = '203.0.113.0/24';
const VERIFIED = logLine('Googlebot', '/', { address: GOOGLE });

test('--add spares a range with a search engine that the given lists cannot check', () => {
  const list = blockSite(VERIFIED + logLine('bingbot', '/', { address: IMPOSTOR })).list('--add', RANGE);
  expect(list.addresses).toEqual([]);
  expect(list.spared).toMatchObject([{ name: RANGE, reason: expect.stringContaining('bingbot may have come') }]);
});

test('--add spares a range with a search engine whose list is too old to tell', () => {
  const log = logLine('Googlebot', '/', { address: GOOGLE, second: 40 * 86_400 });
  expect(blockSite(log).list('--add', '192.0.2.0/24').addresses).toEqual([]);
});

test('--add takes a range from which the name of a verified search engine was only claimed', () => {
  // Three days after its date, a list still verifies, but proves nobody an impostor.
  const log = VERIFIED + logLine('Googlebot', '/', { address: IMPOSTOR, second: 3 * 86_400 });
  expect(blockSite(log).list('--add', RANGE).addresses).toMatchObject([{ address: RANGE }]);
});
