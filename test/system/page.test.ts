// The HTML report in a real browser.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { crawl, logLine, USER_AGENTS } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';
import { CROWDED } from './support/page.js';

const MARKUP = `</script></style></title><img src=x onerror=alert(1)><u>'&amp;`;
const ROBOTS = `User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n# ${MARKUP}\u202e\n`;
const LOG = [
  logLine('GPTBot', '/robots.txt'),
  crawl('GPTBot', { count: 40, second: 30, folder: `/private/${'long'.repeat(100)}` }),
  crawl('ClaudeBot', { count: 9, gap: 40_000, folder: '/private/' }),
  crawl('bingbot', { count: 100, gap: 600 }),
  ...[...'abcdefghijkl'].map((letter) => logLine(`Sample${letter}Bot/1.0`, '/')),
].join('');

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Every test also fails on a console message, an error, a dialog, or a request for anything but the file. */
async function open({ log = LOG, sitemap = '', ...options } = {}) {
  const { run, path } = scratch({ 'robots.txt': ROBOTS, 'access.log': log, 'pages.txt': sitemap });
  const args = ['analyze', 'access.log', '--robots', 'robots.txt', ...(sitemap ? ['--sitemap', 'pages.txt'] : [])];
  expect(run([...args, '--output', 'report.html']).stderr).not.toMatch(/\n\s+at /);
  const url = pathToFileURL(path('report.html')).href;
  const page = await browser.newPage(options);
  const events = [];
  page.on('request', (request) => events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(error.message));
  page.on('dialog', (dialog) => (events.push('dialog'), dialog.dismiss()));
  onTestFinished(async () => {
    await page.close();
    expect([...new Set(events)]).toEqual([url]);
  });
  await page.goto(url);
  return page;
}

const namesIn = (page) => page.locator('#crawlers tbody tr:visible .name b').allTextContents();
const openAll = (page) => page.$$eval('details', (all) => all.forEach((details) => (details.open = true)));

/** The number of pixels that a chart has in one of the page's colours. */
function pixelsOf(canvas, tone) {
  return canvas.evaluate((drawn, name) => {
    const colour = getComputedStyle(drawn).getPropertyValue(`--${name}`);
    const [red, green, blue] = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
    const copy = new OffscreenCanvas(drawn.width, drawn.height).getContext('2d');
    copy.drawImage(drawn, 0, 0);
    const { data } = copy.getImageData(0, 0, drawn.width, drawn.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) count++;
    return count;
  }, tone);
}

test('draws the traffic by kind, and a crawler with its offences and fetches', async () => {
  const page = await open();
  const [traffic, profile] = ['#traffic canvas', '#crawler-1 canvas'].map((selector) => page.locator(selector));
  await expect.poll(() => pixelsOf(traffic, 'blue')).toBeGreaterThan(100);
  expect(await pixelsOf(traffic, 'amber')).toBeGreaterThan(100);
  expect(await pixelsOf(traffic, 'green')).toBe(0);
  await expect.poll(() => pixelsOf(profile, 'red')).toBeGreaterThan(50);
  expect(await pixelsOf(profile, 'blue')).toBeGreaterThan(5);
});

test('sorts by number and by name, folded rows too', async () => {
  const page = await open();
  const table = page.locator('#crawlers');
  expect((await namesIn(page)).slice(0, 2)).toEqual(['GPTBot', 'ClaudeBot']);
  await table.getByRole('button', { name: 'Requests' }).click();
  expect((await namesIn(page)).slice(0, 3)).toEqual(['bingbot', 'GPTBot', 'ClaudeBot']);
  await table.getByRole('button', { name: 'Crawler' }).dblclick();
  expect((await namesIn(page))[0]).toBe('SamplelBot');
  expect(await table.locator('[aria-sort=descending]').allTextContents()).toEqual(['Crawler']);
  expect(await namesIn(page)).toHaveLength(10);
  await table.getByRole('button', { name: 'Show all 15' }).click();
  expect(await namesIn(page)).toHaveLength(15);
});

test('filters by text, verdict and kind', async () => {
  const page = await open();
  await page.getByLabel('Filter by verdict').selectOption('Broke the rules');
  expect(await namesIn(page)).toEqual(['GPTBot', 'ClaudeBot']);
  await page.getByRole('searchbox').fill('anthropic');
  expect(await namesIn(page)).toEqual(['ClaudeBot']);
  await page.getByLabel('Filter by kind').selectOption('Search engines');
  expect(await page.locator('#crawlers output').textContent()).toBe('Nothing matches');
});

test('after Back, the table follows the filters', async () => {
  const page = await open();
  await page.getByLabel('Filter by verdict').selectOption('Broke the rules');
  await page.goto('about:blank');
  await page.goBack();
  await expect.poll(() => namesIn(page)).toEqual(['GPTBot', 'ClaudeBot']);
});

test('shows all the violators, and opens the last to its rule and log line', async () => {
  const page = await open(CROWDED);
  await page.getByLabel('Find a crawler').fill('bing');
  await page.getByRole('link', { name: 'See 86 more violators' }).click();
  expect(await namesIn(page)).toHaveLength(91);
  await page.locator('#crawlers').getByRole('link', { name: 'ExampledlSearchBot' }).click();
  expect(await page.locator('.profile[open]:focus-within').innerText()).toMatch(
    /Disallow: \/private\/ robots.txt line 2[^]*access.log:90/,
  );
});

test('finds a page that was never crawled, by its letters or their escapes', async () => {
  const page = await open(CROWDED);
  for (const text of ['ТОВАР-77', encodeURI('товар-77')]) {
    await page.getByLabel('Find a page').fill(text);
    expect(await page.locator('#sitemap [data-list] li:visible').allTextContents()).toEqual(['/каталог/товар-77']);
  }
});

test('copies a command', async () => {
  const page = await open({ permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('button', { name: 'Copy' }).first().click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'crawlwatch evidence access.log --robots robots.txt --crawler GPTBot',
  );
});

test('at 320 px, cuts no figure and breaks no name', async () => {
  const log = CROWDED.log + logLine('CCBot', '/private/a').repeat(123_456);
  const page = await open({ log, viewport: { width: 320, height: 800 } });
  await openAll(page);
  const cut = await page.$$eval('.card > .scroll, td.numeric, .tiles > div', (all) =>
    all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent),
  );
  const broken = await page.$$eval('.name b', (all) =>
    all
      .filter((name) => name.getClientRects().length > 1 && !name.textContent.includes(' '))
      .map((name) => name.textContent),
  );
  expect({ cut, broken }).toEqual({ cut: [], broken: [] });
});

test('on paper, repeats the headings of the table and names the filter', async () => {
  const page = await open(CROWDED);
  await page.getByLabel('Filter by verdict').selectOption('Broke the rules');
  const text = execFileSync('pdftotext', ['-layout', '-', '-'], { input: await page.pdf(), encoding: 'utf8' });
  expect(text).toContain('Filtered by Broke the rules: 91 of 92');
  const sheets = text.split('\f').filter((sheet) => /SearchBot +Broke the rules/.test(sheet));
  expect(sheets.length).toBeGreaterThan(1);
  for (const sheet of sheets) expect(sheet).toMatch(/Crawler +Verdict +Requests/);
});

test('works by keyboard alone', async () => {
  const page = await open();
  async function tabTo(selector) {
    for (let presses = 0; presses < 100; presses++) {
      await page.keyboard.press('Tab');
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    expect.fail(`Tab never reached ${selector}`);
  }
  await page.waitForSelector('#traffic canvas');
  await tabTo('#traffic .plot');
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => page.locator('#traffic .readout').textContent()).toMatch(/^2026-05-04 00:00 UTC.*AI 42/);
  await tabTo('#crawlers th.numeric button');
  await page.keyboard.press('Enter');
  await tabTo('#crawlers tbody a');
  await page.keyboard.press('Enter');
  expect(await page.locator('.profile[open] summary:focus').textContent()).toMatch(/^bingbot/);
  await page.waitForSelector('.profile:focus-within canvas');
});

test.each([390, 320, 768])('does not scroll sideways at %i px', async (width) => {
  const page = await open({ viewport: { width, height: 800 } });
  await openAll(page);
  await page.waitForSelector('#crawler-2 canvas');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test('hostile text stays text', async () => {
  const page = await open({
    log: logLine(`${USER_AGENTS.GPTBot} ${MARKUP}`, `/private/${MARKUP.replaceAll(' ', '/')}`),
  });
  const text = await page.locator('main').innerText();
  expect(text).toContain(`gptbot) ${MARKUP}`);
  expect(text).toContain(`GET /private/${MARKUP.replaceAll(' ', '/')}`);
  expect(text).toContain(`# ${MARKUP}\\u{202e}`);
  expect(await page.locator('img, u').count()).toBe(0);
});

test('reads without scripts, and offers no dead control', async () => {
  const page = await open({ javaScriptEnabled: false });
  expect(await namesIn(page)).toHaveLength(15);
  expect(await page.locator('#traffic svg').isVisible()).toBe(true);
  expect(await page.locator(':is(button, input, select):visible').count()).toBe(0);
});

test('is dark on a dark screen, and light on paper with the violators open', async () => {
  const page = await open({ colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(15, 18, 22)');
  expect(await page.locator('#crawler-2 canvas').count()).toBe(0);
  await page.pdf();
  expect(await page.locator('#crawler-2 canvas').count()).toBe(1);
  await page.emulateMedia({ media: 'print' });
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test('an empty log gives a page that says so', async () => {
  const page = await open({ log: '' });
  expect(await page.locator('h1').textContent()).toBe('No request was read, so nothing was checked.');
});
