import { readFileSync, statSync } from 'node:fs';
import { Ajv } from 'ajv';
import { parse } from 'csv-parse/sync';
import { marked } from 'marked';
import { expect, onTestFinished, test } from 'vitest';
import { buildSchema, SCHEMA } from '../../scripts/build/schema.mjs';
import { crawl, logLine, START } from '../support/log-lines.js';
import { scratch } from '../support/scratch.js';

const MARKUP = '`|<img>[a](http://a.example)![b](b)@someone#12\\|www.b.example\x1b[2J';
const FILES = {
  'robots.txt': 'User-agent: *\nDisallow: /private/\nCrawl-delay: 10\n',
  'access.log':
    crawl('GPTBot', { count: 5, folder: '/private/' }) +
    logLine('=1+1 examplebot/1.0;@SUM(A1)\\x1b', `/private/${MARKUP}`, { second: 60 }) +
    logLine('browser', '/private/mine', { address: '198.51.100.77' }),
};
const RULES = ['--robots', 'robots.txt'];
const AUDIT = ['analyze', 'access.log', ...RULES];
const NIGHTLY = ['nightly', 'access.log', ...RULES, '--state', 'state'];
const render = (t, format, args = AUDIT) => t.run([...args, '--format', format]).stdout;

test('CSV has the rows of the report, and no formula or control character', () => {
  const t = scratch(FILES);
  const rows = parse(render(t, 'csv'), { columns: true });
  expect(rows).toMatchObject([
    { name: 'GPTBot', requests: '5', disallowed: '5', tooFast: '4', topRuleLine: '2', complete: 'true' },
    { userAgent: "'=1+1 examplebot/1.0;'@SUM(A1)\\x1b" },
  ]);
});

test('in Markdown, text from a log makes no link, image, mention, HTML or cell', () => {
  const t = scratch({ ...FILES, [`@${MARKUP.replaceAll('/', '')}.log`]: 'not a log\n' });
  const html = marked.parse(render(t, 'markdown', ['analyze', '.', 'www.gone.example', ...RULES]), { async: false });
  expect(html).toContain('@someone');
  expect(html).toContain('www.gone.example');
  expect(html.replace(/<code>[^<]*<\/code>/g, '')).not.toMatch(/<a |<img|@|#12|example\b|\p{Cc}(?<!\n)/u);
  const cells = html.match(/<table>.*?<\/table>/gs).map((table) => table.match(/<td/g).length);
  expect(cells).toEqual([2 * 5, 3 * 6]);
});

test.each([
  ['csv', /,false\n/],
  ['markdown', /INCOMPLETE/],
  ['prometheus', /^crawlwatch_incomplete 1$/m],
])('%s shows an incomplete run, with or without crawlers', (format, sign) => {
  const t = scratch({ ...FILES, 'people.log': logLine('browser', '/') });
  expect(render(t, format)).not.toMatch(sign);
  for (const log of ['access.log', 'people.log'])
    expect(render(t, format, ['analyze', log, 'missing.log', ...RULES])).toMatch(sign);
});

test('metrics have few series for any number of names, and still add up', () => {
  const log = Array.from({ length: 300 }, (_, index) => logLine(`made${index}upbot/1.0`, '/private/a')).join('');
  const metrics = render(scratch({ ...FILES, 'access.log': log }), 'prometheus');
  const values = [...metrics.matchAll(/^crawlwatch_crawler_requests\{.*\} (\d+)$/gm)].map((match) => Number(match[1]));
  expect(values).toHaveLength(51);
  expect(values.reduce((a, b) => a + b)).toBe(300);
});

test('metrics are readable by all, and a night without lines still says when the log ends', () => {
  const t = scratch(FILES);
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  for (const requests of [7, 0]) {
    t.run([...NIGHTLY, '--output', 'a.prom']);
    expect(t.read('a.prom')).toContain(`\ncrawlwatch_log_requests ${requests}\n`);
    expect(t.read('a.prom')).toContain(`\ncrawlwatch_log_end_timestamp_seconds ${START / 1000 + 60}\n`);
  }
  expect(statSync(t.path('a.prom')).mode & 0o777).toBe(0o644);
});

test.each(['a.csv', 'a.jsonl'])('exports and requests in %s can live among the logs, and hold no person', (name) => {
  const t = scratch({ 'robots.txt': FILES['robots.txt'], 'logs/access.log': FILES['access.log'] });
  const files = ['logs/b.csv', 'logs/b.md', 'logs/b.prom'];
  const args = ['analyze', 'logs', ...RULES, '--requests', `logs/${name}`, ...files.flatMap((f) => ['--output', f])];
  const runs = [1, 2].map(() => {
    expect(t.run(args)).toMatchObject({ status: 0, stderr: '' });
    return [...files, `logs/${name}`].map(t.read).join('');
  });
  expect(runs[1]).toBe(runs[0]);
  expect(runs[0]).not.toMatch(/198\.51\.100\.77|private\/mine/);
});

test('the reports of analyze, nightly and report fit the JSON Schema', { timeout: 120_000 }, () => {
  buildSchema();
  const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync(SCHEMA, 'utf8')));
  const t = scratch(FILES);
  t.run(['scan', 'access.log', ...RULES, '--output', 'a.part']);
  const incomplete = [...AUDIT, 'missing.log'];
  for (const args of [AUDIT, incomplete, NIGHTLY, NIGHTLY, ['report', '--state', 'state'], ['report', 'a.part']]) {
    validate(JSON.parse(render(t, 'json', args)));
    expect(validate.errors).toBeNull();
  }
  const report = t.json(AUDIT);
  report.crawlers[0].verdict = 'guilty';
  expect(validate(report)).toBe(false);
});

test('JSON has arrays of numbers on one line', () => {
  expect(render(scratch(FILES), 'json')).toMatch(/"requests": \[\d+(,\d+)*\],\n/);
});

test('a long command in Markdown is whole', () => {
  const folder = `/${'catalogue-'.repeat(9)}/`;
  const log =
    crawl('Googlebot', { count: 200, gap: 60 }) + crawl('Googlebot', { count: 60, gap: 60, folder, status: 500 });
  const markdown = render(scratch({ ...FILES, 'access.log': log }), 'markdown');
  expect(markdown).toContain(`Next: \`crawlwatch urls LOG... --kind search --status 5xx --path ${folder}\``);
});

test('a long inferred layout on the page is whole', () => {
  const line = (at) =>
    `192.0.2.1|02/Mar/2026:06:00:${10 + at} +0000|${'x|'.repeat(40)}GET /${at} HTTP/1.1|200|Mozilla/5.0 (compatible; GPTBot/1.0)\n`;
  const t = scratch({ ...FILES, 'access.log': Array.from({ length: 30 }, (_, at) => line(at)).join('') });
  const [option] = /--log-format '.{250,}'/.exec(render(t, 'text'));
  expect(render(t, 'html')).toContain(`<code>${option}</code>`);
});
