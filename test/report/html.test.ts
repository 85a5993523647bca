import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, logLine, USER_AGENTS } from '../support/log-lines.js';
import { ROOT, scratch } from '../support/scratch.js';

const ROBOTS = 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n';
const DAY = 86_400;

function render(log, { robots = ROBOTS, files = {}, args = ['--robots', 'robots.txt'], status = 0 } = {}) {
  const folder = scratch({ 'robots.txt': robots, 'access.log': log, ...files });
  const run = folder.run(['analyze', 'access.log', ...args, '--format', 'html']);
  expect(run.status, run.stderr).toBe(status);
  return run.stdout;
}

const markupOf = (html) => html.slice(html.indexOf('<body>'), html.lastIndexOf('<script>'));
const wordsOf = (html) =>
  markupOf(html)
    .replace(/<[^>]*>/g, ' ')
    .replace(/ +/g, ' ');

test('opens with the answer, and holds the evidence without its script', () => {
  const words = wordsOf(render(logLine('GPTBot', '/private/plans') + crawl('CCBot', { count: 2, gap: 60 })));
  expect(words).toContain('1 of 2 crawlers broke robots.txt: it requested disallowed paths.');
  expect(words).toMatch(/Who broke the rules.* 1 GPTBot OpenAI/);
  expect(words).toContain(
    '1 disallowed Disallow: /private/ robots.txt line 2 2026-05-04 00:00:00 200 GET /private/plans access.log:1',
  );
  expect(words).toContain('2 Disallow: /private/ 1 3 Crawl-delay: 10');
});

test('its policy allows its own script and styles, and nothing else', () => {
  const html = render(logLine('GPTBot', '/private/a'));
  const hashOf = (tag) =>
    createHash('sha256')
      .update(html.match(new RegExp(`<${tag}>([^]*)</${tag}>`))[1])
      .digest('base64');
  expect(html).toContain(
    `content="default-src 'none'; style-src 'sha256-${hashOf('style')}'; script-src 'sha256-${hashOf('script')}';`,
  );
  expect(markupOf(html)).not.toMatch(/ (style|src|on\w+)=/);
});

test('spells out control and bidirectional characters, and links only to the web', () => {
  const log = logLine(`${USER_AGENTS.GPTBot} <u>\u202eagent`, '/private/<u>\\x1b[2J');
  const markup = markupOf(render(log, { robots: `${ROBOTS}# <u>\u202e\x07\n` }));
  expect(markup).toContain('&lt;u>\\u{202e}\\x07');
  expect(markup).not.toMatch(/<u>|[\p{Cc}\p{Cf}](?!$)/u);
  const links = [...markup.matchAll(/href="([^#][^"]*)"/g)].map(([, url]) => url);
  expect(links).toEqual([expect.stringMatching(/^https:\/\//)]);
});

test('says first that a run is incomplete', () => {
  const args = ['broken.log', '--robots', 'robots.txt'];
  const words = wordsOf(
    render(logLine('GPTBot', '/'), { files: { 'broken.log': 'no log\n'.repeat(20) }, args, status: 2 }),
  );
  expect(words).toMatch(/Incomplete: .*broken\.log.*No violator in the part that was read/);
});

test('shows trends, and what changed between versions of robots.txt', () => {
  const log = crawl('GPTBot', { count: 5, gap: DAY, folder: '/private/' });
  const files = { 'new.txt': 'User-agent: *\nDisallow: /private/\nDisallow: /cart\n' };
  const words = wordsOf(render(log, { files, args: ['--robots', 'robots.txt', '--robots', 'new.txt@2026-05-06'] }));
  expect(words).toContain('From 2026-05-04 to 2026-05-08.');
  expect(words).toContain('Added Disallow: /cart for * Removed Crawl-delay: 10 for *');
});

test('shows a parameter trap with its fix, and the sitemap against the crawl', () => {
  const log = crawl('Googlebot', { count: 500, gap: 60, folder: '/shop?session=' }) + logLine('Googlebot', '/found');
  const urls = ['/found', '/missed', '/private/listed'].map(
    (path) => `<url><loc>https://shop.example${path}</loc></url>`,
  );
  const files = { 'sitemap.xml': `<urlset>${urls.join('')}</urlset>` };
  const words = wordsOf(render(log, { files, args: ['--robots', 'robots.txt', '--sitemap', 'sitemap.xml'] }));
  expect(words).toMatch(/session drew 500 requests, .*? add Disallow: \/shop\?session= /);
  expect(words).toContain(
    'Never crawled /missed /private/listed Listed, yet disallowed /private/listed robots.txt line 2',
  );
});

test('stays small for a crowd of crawlers and a huge robots.txt, and says what it leaves out', () => {
  const rules = Array.from({ length: 30_000 }, (_, at) => `Disallow: /private/${at}/page\n`).join('');
  const log = Array.from({ length: 1500 }, (_, at) =>
    crawl(`Example${at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}Bot/1.0`, {
      count: 3,
      folder: `/private/${at}/page${'x'.repeat(500)}`,
    }),
  ).join('');
  const html = render(log, { robots: `User-agent: *\n${rules}` });
  expect(Buffer.byteLength(html)).toBeLessThan(2_000_000);
  expect(wordsOf(html)).toMatch(/The JSON report has [\d,]+ more rows.*too long to show whole/);
});

test('shows fewer details where long paths would make it too large', () => {
  const folders = [...'abcd'].map((letter) => `/${letter}/`);
  const robots = `User-agent: *\n${folders.map((folder) => `Disallow: ${folder}\n`).join('')}${`# ${'&'.repeat(200)}\n`.repeat(400)}`;
  const log = Array.from(
    { length: 60 },
    (_, at) => `Example${'x'.repeat(at % 8)}${'y'.repeat(at / 8)}Bot/1.0 ${'&'.repeat(200)}`,
  ).flatMap((agent) =>
    folders.flatMap((folder) =>
      [1, 2, 3].map((page) => logLine(agent, `${folder}${page}${'&'.repeat(200)}`, { second: (page - 3) * DAY })),
    ),
  );
  const files = Object.fromEntries([1, 2, 3, 4].map((month) => [`${month}.txt`, `${robots}# ${month}`]));
  const args = Object.keys(files).flatMap((file, at) => ['--robots', `${file}@2026-05-0${at + 1}`]);
  const html = render(log.join(''), { robots, files, args });
  expect(Buffer.byteLength(html)).toBeLessThan(2_000_000);
  expect(html.match(/The \d+ worst/)?.[0]).toMatch(/(30|15) worst/);
});

test('a page in a folder of logs is passed over, and replaced by the next', () => {
  const { run, read } = scratch({ 'robots.txt': ROBOTS, 'logs/access.log': logLine('GPTBot', '/private/a') });
  const args = ['analyze', 'logs', '--robots', 'robots.txt', '--output', 'logs/report.html'];
  expect([run(args).status, run(args).status]).toEqual([0, 0]);
  expect(wordsOf(read('logs/report.html'))).toContain('Lines 1 read');
});

test('the licences of its libraries ship', () => {
  const notices = readFileSync(join(ROOT, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['preact', 'preact-render-to-string', 'uplot'])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
});
