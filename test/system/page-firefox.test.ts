// The page's main interactions in Firefox. Playwright drives only its own build, so Puppeteer drives Debian's.
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { CROWDED } from './support/page.js';

test('draws, sorts, filters, opens, copies and fits a phone', async () => {
  const { run, path } = scratch({ 'robots.txt': 'User-agent: *\nDisallow: /private/\n', ...CROWDED });
  run(['analyze', 'log', '--robots', 'robots.txt', '--sitemap', 'sitemap', '--output', 'report.html']);
  const browser = await launch({ browser: 'firefox', executablePath: '/usr/bin/firefox-esr' });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(pathToFileURL(path('report.html')).href);
  const shown = (selector) =>
    page.$$eval(selector, (all) => all.filter((each) => each.checkVisibility()).map((each) => each.textContent));
  const names = () => shown('#crawlers tbody .name b');
  const soon = (read) => expect.poll(read, { timeout: 10_000 });

  await page.waitForSelector('#traffic canvas');
  await page.click('.command button');
  await soon(() => shown('.command button')).toContain('Copied');

  await page.click('a[data-verdict]');
  expect(await names()).toHaveLength(91);
  await page.click('#crawlers th button');
  expect((await names())[0]).toBe('ExampleaaSearchBot');
  await page.type('#crawlers input', 'exampledl');
  expect(await names()).toEqual(['ExampledlSearchBot']);
  await page.click('#crawlers tr:not([hidden]) a');
  await soon(() => shown('.profile:target .offence')).toEqual([expect.stringMatching(/line 2.*log:90/)]);

  await page.type('#sitemap input', 'товар-77');
  expect(await shown('#sitemap [data-list] li')).toEqual(['/каталог/товар-77']);

  await page.setViewport({ width: 320, height: 800 });
  await soon(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  expect(errors).toEqual([]);
});
