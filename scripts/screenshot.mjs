// Remakes docs/page.png, the summary of the HTML report on the generated sample. Build first.
import { execFileSync } from 'node:child_process';
import { launchChromium } from './chromium.mjs';

const AUDIT = ['analyze', 'data/sample.log', '--robots', 'data/robots.txt', '--format', 'html'];
const [WIDTH, MARGIN] = [1100, 24];

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 }, colorScheme: 'light' });
await page.setContent(execFileSync(process.execPath, ['dist/crawlwatch.cjs', ...AUDIT], { encoding: 'utf8' }));
const { y, height } = await page.locator('#answer').boundingBox();
await page.screenshot({
  path: 'docs/page.png',
  fullPage: true,
  clip: { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN },
});
await browser.close();
