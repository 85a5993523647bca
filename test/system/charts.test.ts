// The page's charts in a real browser.
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { DAY, offend, ROBOTS, site, visit } from '../digest/site.js';
import { crawl } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';
import { simulate, toLine } from '../support/visitors.js';

const NOON = DAY / 2;

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function open({ run, path }, args, width = 1200) {
  expect(run([...args, '--output', 'report.html']).status).toBe(0);
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(pathToFileURL(path('report.html')).href);
  await page.waitForSelector('#traffic canvas');
  return page;
}

const openLog = (log) =>
  open(scratch({ 'robots.txt': ROBOTS, 'a.log': log }), ['analyze', 'a.log', '--robots', 'robots.txt']);
const linesOf = (plot) => () => plot.locator('.readout p').allTextContents();

/** `part` is the share of the chart's width. */
async function pointAt(plot, part) {
  const area = plot.locator('.u-over');
  await area.hover({ position: { x: (await area.boundingBox()).width * part, y: 20 } });
}

/** Where a chart has one of the page's colours, as whole percentages of the width of its plotted area. */
function placesOf(plot, tone) {
  return plot.evaluate((frame, name) => {
    const canvas = frame.querySelector('canvas');
    const { offsetLeft, offsetTop, offsetWidth } = frame.querySelector('.u-over');
    const copy = new OffscreenCanvas(canvas.width + 1, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    copy.fillStyle = getComputedStyle(frame).getPropertyValue(`--${name}`);
    copy.fillRect(canvas.width, 0, 1, canvas.height);
    const at = (x) => copy.getImageData(x, offsetTop + 3, 1, 1).data.join();
    const places = [...Array(offsetWidth).keys()].filter((x) => at(offsetLeft + x) === at(canvas.width));
    return [...new Set(places.map((x) => Math.floor((100 * x) / offsetWidth)))];
  }, tone);
}

test('names who made a burst, in the caption and by mouse and keyboard', async () => {
  const page = await openLog(
    crawl('GPTBot', { count: 900, gap: 0.5, second: NOON }) +
      crawl('ClaudeBot', { count: 91, gap: 5, second: NOON }) +
      crawl('bingbot', { count: 144, gap: 600 }),
  );
  expect(await page.locator('#traffic figcaption').textContent()).toContain(
    'The peak is 992, from 2026-05-04 12:00 UTC, when GPTBot made 900.',
  );
  const plot = page.locator('#traffic .plot');
  const burst = ['Search engines 1', 'bingbot 1', 'AI 991', 'GPTBot 900', 'ClaudeBot 91'];
  await plot.press('ArrowUp');
  await expect.poll(linesOf(plot)).toEqual(burst);
  await plot.press('ArrowRight');
  await expect.poll(linesOf(plot)).toEqual(burst.slice(0, 2));
  await pointAt(plot, 72.5 / 144);
  await expect.poll(linesOf(plot)).toEqual(burst);
});

test('draws browsers and disguised crawlers, and names the disguise', async () => {
  const page = await openLog(
    simulate({ visits: 1000, add: { heavy: 6000 } })
      .map(toLine)
      .join(''),
  );
  expect(await page.locator('#traffic .legend').last().textContent()).toMatch(
    /^Browsers [\d,]+Disguised crawlers 6,000$/,
  );
  expect(await page.locator('#traffic figcaption').last().textContent()).toContain('when 135.181.74.9 made');
  const plot = page.locator('#traffic .plot').last();
  await plot.press('ArrowUp');
  await expect.poll(linesOf(plot)).toContainEqual(expect.stringMatching(/^135\.181\.74\.9 \d+$/));
});

test('an invisible character in a name is spelled out, and does not break the chart', async () => {
  const page = await openLog(crawl('Od\u3164dBot/1.0', { count: 3 }));
  const plot = page.locator('#traffic .plot');
  await plot.press('ArrowUp');
  await expect.poll(linesOf(plot)).toEqual(['Others 3', 'Od\\u{3164}dBot 3']);
});

test('a month of nightly runs shows its edit, its gap, its dates and who stopped', async () => {
  const t = site();
  for (let day = 0; day < 30; day++) {
    if (day === 6) t.write({ 'robots.txt': `${ROBOTS}Disallow: /cart/\n` });
    if (day >= 18 && day <= 20) continue;
    const late = day === 29 ? visit('bingbot', day, { second: 30 * DAY - 200 }) : '';
    await t.night(day, (day < 10 ? offend : visit)('GPTBot', day) + offend('ClaudeBot', day) + late);
  }
  const page = await open(t, ['report', '--state', 'state']);
  for (const plot of [page.locator('#traffic .plot'), page.locator('#crawler-1 .plot')]) {
    await expect.poll(() => placesOf(plot, 'violet')).toEqual([21]);
    const gap = await placesOf(plot, 'grid');
    expect([gap[0], gap.length]).toEqual([60, 10]);
    await pointAt(plot, 6.6 / 30);
    await expect.poll(linesOf(plot)).toEqual(['robots.txt was edited before 2026-05-10 12:00', 'No requests']);
    await pointAt(plot, 19.5 / 30);
    await expect.poll(linesOf(plot)).toEqual(['No logs']);
  }
  const trend = page.locator('#trends tbody tr', { hasText: 'GPTBot' });
  expect(await trend.locator('time').allTextContents()).toEqual(['4 May', '2 Jun']);
  expect(await trend.locator('.spark').getAttribute('aria-label')).toContain('2026-05-21: 0, 2026-05-22: no logs');
  expect(await trend.locator('.spark :is(.gap, .edit)').count()).toBe(2);
  expect(await page.locator('#answer').textContent()).toContain('stopped: no offence after 2026-05-13');

  const early = await open(t, ['report', '--state', 'state', '--until', '2026-05-09'], 320);
  const opened = await early.locator('#robots details[open]').textContent();
  expect(opened).toContain('Disallow: /private/');
  expect(opened).not.toContain('/cart/');
  expect(await early.locator('#robots details:not([open]) summary').textContent()).toContain('after this period');
  expect(await early.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});
