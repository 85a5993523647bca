import { expect, test } from 'vitest';
import { crawl } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

function letter(robots) {
  const { run } = scratch({ robots, log: crawl('ClaudeBot', { count: 90, folder: '/private/', bytes: 20_000 }) });
  const args = ['evidence', 'log', '--robots', 'robots', '--site', 'shop.example', '--crawler', 'ClaudeBot'];
  return run(args).stdout.replace(/\s+/g, ' ');
}

test('states the bytes and the peak, and asks for one change for each offence', () => {
  const text = letter('User-agent: *\nDisallow: /private/\nDisallow: /other/\nCrawl-delay: 10\n');
  expect(text).toContain('We sent 1.8 MB in all, and the busiest minute had 60 requests.');
  expect(text).toContain(
    '(1) Stop requesting the paths that fall under "Disallow: /private/". ' +
      '(2) Make at most one request every 10 s, over all your addresses together. (3) Tell us within 14 days',
  );
});

test('asks nothing of a crawler that kept the rules', () => {
  const text = letter('User-agent: *\nDisallow: /other/\n');
  expect(text).toContain('We have no complaint');
  expect(text).not.toContain('ask this of you');
});
