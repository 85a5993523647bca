import { expect, test } from 'vitest';
import { crawl } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

test.each([
  [['Googlebot', 'bingbot'], 'robots', true],
  [['Googlebot', 'bingbot'], 'robots@2026-01-01', false],
  [['Googlebot', 'GPTBot'], 'robots', false],
])('%j under %s: the rule may be newer than the logs: %s', (agents, robots, isDoubted) => {
  const log = agents.map((agent) => crawl(agent, { count: 50, gap: 60 })).join('');
  const t = scratch({ log, robots: 'User-agent: *\nDisallow: /pages/\n' });
  const { notes, crawlers } = t.json(['analyze', 'log', '--robots', robots]);
  expect(crawlers.map(({ verdict }) => verdict)).toEqual(['violator', 'violator']);
  expect(notes.some((note) => note.includes('newer than these logs'))).toBe(isDoubted);
});
