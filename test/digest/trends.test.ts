import { expect, test } from 'vitest';
import { crawl } from '../support/log-lines.js';
import { audit, scratch } from '../support/scratch.js';

const DAY = 86_400;
const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\nVisit-time: 0000-1200\n';
const daily = (counts) =>
  counts.map((count, day) => crawl('ClaudeBot', { count, gap: 60, folder: '/private/', second: day * DAY })).join('');
const report = (log) =>
  scratch({ 'robots.txt': ROBOTS, 'a.log': log }).run(['analyze', 'a.log', '--robots', 'robots.txt']).stdout;

test('counts fall on the day of their request, in any order of lines', () => {
  const log = crawl('ClaudeBot', { count: 10, gap: 5, folder: '/private/', second: DAY - 20, bytes: 100 });
  for (const lines of [log, log.split('\n').reverse().join('\n') + '\n']) {
    const [row] = audit(ROBOTS, lines).crawlers;
    expect(row).toMatchObject({ requests: 10, disallowed: 10, tooFast: 5, offHours: 4 });
    expect(row.days).toEqual([
      { day: '2026-05-04', requests: 4, disallowed: 4, tooFast: 2, offHours: 4, bytes: 400, statuses: { 200: 4 } },
      { day: '2026-05-05', requests: 6, disallowed: 6, tooFast: 3, offHours: 0, bytes: 600, statuses: { 200: 6 } },
    ]);
  }
});

test('the text report shows several days by day, and a long period by week', () => {
  expect(report(daily([1, 2]))).not.toContain('Trends');
  const short = report(daily([1, 4, 0, 8]));
  expect(short).toMatch(/ClaudeBot +8 +2026-05-07 +▁▄\?█\n/);
  expect(short).toMatch(/2026-05-05 +4 +4 +0 +4,096\n/);
  const long = report(daily(new Array(70).fill(1)));
  expect(long).toContain('A bar is 3 days');
  expect(long).toMatch(/Week of.*\n2026-05-04 +7 +7/);
});
