import { describe, expect, test } from 'vitest';
import { analyze, check } from '../../src/index.js';
import { crawl, logLine, START } from '../support/log-lines.js';
import { audit, scratch } from '../support/scratch.js';
import { manyFiles, withWorker } from '../support/workers.js';

const ROBOTS = 'User-agent: *\nDisallow: /private/\n';
const budgetOf = (result, name = 'GPTBot') => result.crawlers.find((row) => row.name === name).detail.budget;
const requestsFor = (paths) => paths.map((path, second) => logLine('GPTBot', path, { second })).join('');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test('a small crawl is counted exactly, for each row and each operator', () => {
  const log =
    logLine('GPTBot', '/private/a?x=1&x=2&y', { status: 404, bytes: 10 }) +
    logLine('GPTBot', '/%70rivate/a?x=1&x=2&y', { bytes: 20 }) +
    logLine('GPTBot', '/about?next=/a/b', { bytes: 5 }) +
    logLine('OAI-SearchBot/1.0', '/private/b', { bytes: 100 }) +
    logLine('browser', '/secret/person');
  const result = audit(ROBOTS, log);
  const twice = { requests: 2, bytes: 30, disallowed: 2, wasted: 1 };
  const once = { requests: 1, bytes: 5, disallowed: 0, wasted: 0 };
  const { paths, folders, parameters } = budgetOf(result);
  expect(folders).toEqual({
    estimate: false,
    items: [
      { text: '/private/', ...twice },
      { text: '/', ...once },
    ],
    unranked: [],
  });
  expect(paths.items[0]).toEqual({ text: '/private/a?x=1&x=2&y', ...twice });
  expect(parameters.items).toEqual([
    { text: 'x', ...twice },
    { text: 'y', ...twice },
    { text: 'next', ...once },
  ]);
  expect(result.operators[0].budget.folders.items[0]).toMatchObject({ text: '/private/', requests: 3, bytes: 130 });
  expect(JSON.stringify(result)).not.toContain('secret');
});

test('the busiest paths are those of a plain count, masked or not, for a row and for rows of both kinds', () => {
  const paths = many(9000, (i) => `/tail/${i % 4000}`);
  const masked = [...many(30, (i) => `/a?token=${i}`), '/a?token=REDACTED', '/to/ann@example.com', '/to/REDACTED'];
  const hot = many(8, (rank) => many(4 + rank * rank, () => `/hot/${rank}`)).flat();
  const log =
    [...paths, ...masked, ...hot, ...many(3, () => '/to/REDACTED')]
      .map((path) => logLine('SomeBot/1.0', path))
      .join('') + many(20, () => logLine('curl', '/tail/3999')).join('');
  const result = audit(ROBOTS, log);
  const ranked = ({ paths }) => paths.items.map(({ text, requests }) => `${requests} ${text}`);
  const first = ['53 /hot/7', '40 /hot/6', '31 /a?token=REDACTED', '29 /hot/5'];
  const next = ['20 /hot/4', '13 /hot/3', '8 /hot/2', '5 /hot/1', '5 /to/REDACTED'];
  expect(ranked(budgetOf(result, 'SomeBot'))).toEqual([...first, ...next, '4 /hot/0']);
  expect(ranked(result.operators[0].budget)).toEqual([...first, '22 /tail/3999', ...next]);
});

describe('a large crawl', () => {
  const lines = many(60_000, (i) => logLine('GPTBot', `${i % 4 ? '/blog' : '/private'}/${i}`, { second: i * 3 }));
  const files = { 'robots.txt': ROBOTS, 'a.log': lines.slice(0, 9000).join(''), 'b.log': lines.slice(9000).join('') };
  const options = ['--robots', 'robots.txt'];
  const expectNear = ({ folders }, total) => {
    expect(folders.estimate).toBe(true);
    expect(folders.items.map(({ text }) => text)).toEqual(['/blog/', '/private/']);
    expect(Math.abs(folders.items[0].requests / total - 0.75)).toBeLessThan(0.06);
    expect(folders.items[0].requests + folders.items[1].requests).toBeCloseTo(total, -1);
  };

  test('is counted alike for any order, threads and engine, and estimated from parts', () => {
    const t = scratch({ ...files, ...manyFiles(lines), 'back.log': lines.toReversed().join('') });
    const budget = budgetOf(
      withWorker((watched) => t.json(['analyze', 'logs', ...options, '--threads', '2'], watched)),
    );
    expect(budget.folders).toMatchObject({ estimate: false, items: [{ requests: 45_000 }, { requests: 15_000 }] });
    expect(budgetOf(t.json(['analyze', 'back.log', ...options, '--threads', '1', '--engine', 'ts']))).toEqual(budget);
    for (const name of ['a', 'b']) t.run(['scan', `${name}.log`, ...options, '--output', `${name}.part`]);
    const estimated = budgetOf(t.json(['report', 'b.part', 'a.part']));
    expectNear(estimated, 60_000);
    expect(estimated.paths.items).toEqual([]);
  });

  test('is estimated from any period of the history', () => {
    const t = scratch(files);
    t.json(['nightly', 'a.log', 'b.log', ...options, '--state', 'state']);
    const since = new Date(START + 90_000_000).toISOString();
    expectNear(budgetOf(t.json(['report', '--state', 'state', '--since', since])), 30_000);
  });
});

test('stored history gives only the ranks that are certain', () => {
  const hits = [20_000, 6000, 3000, 2990, 2980];
  const paths = hits.flatMap((count, page) => many(count, () => `/top/${page}`));
  // A burst of equal requests is sampled whole or not at all.
  const bursts = many(1000, (burst) => logLine('GPTBot', `/burst/${burst}`, { second: burst }).repeat(20));
  const t = scratch({ log: requestsFor(paths) + bursts.join('') });
  t.run(['scan', 'log', '--output', 'part']);
  const { items, unranked } = budgetOf(t.json(['report', 'part'])).paths;
  expect(items.length).toBeGreaterThan(0);
  expect(items.map(({ text }) => text)).toEqual(['/top/0', '/top/1'].slice(0, items.length));
  expect(unranked.map(({ text }) => text)).toEqual(many(5, (page) => `/top/${page}`).slice(items.length));
});

test.each([
  [(i) => `/en/us/${i % 3 ? 'shop' : 'blog'}/${i}`, ['/en/us/shop/', '/en/us/blog/']],
  [(i) => (i % 4 ? `/en/${i % 2 ? 'shop' : 'blog'}/${i}` : `/img/a/${i}`), ['/en/shop/', '/en/blog/', '/img/']],
  [(i) => `/products/${i}/`, ['/products/']],
])('folders open to the depth at which they differ: %#', (make, expected) => {
  expect(budgetOf(audit(ROBOTS, requestsFor(many(120, make)))).folders.items.map(({ text }) => text)).toEqual(expected);
});

describe('traps', () => {
  const trapsIn = async (paths, robots = ROBOTS) => {
    const t = scratch({ robots, log: requestsFor(paths) });
    return budgetOf(await analyze({ logs: [t.path('log')], robots: t.path('robots') })).traps;
  };
  const facets = (i) =>
    ['fit', 'cut', 'yarn'].flatMap((name, n) => ((i >> (2 * n)) & 3 ? `${name}=${(i >> (2 * n)) & 3}` : []));

  test.each([
    ['pagination', (i) => `/blog?page=${i}&sort=new`, []],
    ['versions of assets', (i) => `/app.css?v=${i}&ver=${i}&size=${i}`, []],
    ['ids', (i) => `/index.php?id=${i}&sort=${i % 2}`, []],
    ['an unknown name that chooses the page', (i) => `/show.php?artikel=${i}&druck=${i % 2}`, []],
    ['two orders of many pages', (i) => `/shop/${i}?sort=${i % 2}`, []],
    ['sessions', (i) => `/shop/${i}?PHPSESSID=${i}`, ['PHPSESSID']],
    ['a calendar', (i) => `/events?date=${i}`, ['date']],
    ['unknown facets', (i) => `/socks?${facets(i).join('&')}`, ['cut', 'fit', 'yarn']],
  ])('%s', async (_, make, expected) => {
    expect((await trapsIn(many(64, make))).map(({ parameter }) => parameter)).toEqual(expected);
  });

  test('the fix closes the trap and nothing else', async () => {
    const trapped = many(40, (i) => `/shop/${i % 3}?${i % 2 ? 'page=2&' : ''}sort=${i}`);
    const [{ fixes }] = await trapsIn(trapped);
    const fixed = ROBOTS + fixes.map((pattern) => `Disallow: ${pattern}\n`).join('');
    const spared = ['/shop/1', '/shop/1?page=2', '/shop/1?resort=a', '/shop/1?a=1&resort=a', '/blog?sort=a'];
    const robots = scratch({ fixed }).path('fixed');
    const { answers } = await check({ robots, agent: 'GPTBot', urls: [...trapped, ...spared] });
    expect(answers.filter(({ allowed }) => allowed).map(({ url }) => url)).toEqual(spared);
    expect(await trapsIn(trapped, fixed)).toMatchObject([{ parameter: 'sort', requests: 40, fixes: [] }]);
  });
});

test('the text report shows the cost, and with --budget where the crawl went', () => {
  const log =
    crawl('GPTBot', { count: 3, folder: '/private/', status: 403 }) + requestsFor(many(30, (i) => `/cal?date=${i}`));
  const t = scratch({ robots: ROBOTS, log });
  const plain = t.run(['analyze', 'log', '--robots', 'robots']).stdout;
  expect(plain).toMatch(/-- Cost -+\nOperator +Requests +Bytes +Served +Refused +Wasted\nOpenAI +33 .* - +3 +3\n/);
  expect(plain).not.toContain('Folder');
  const { stdout } = t.run(['analyze', 'log', '--robots', 'robots', '--budget']);
  expect(stdout).toMatch(/\/private\/ +3 .* 3 +3\n/);
  expect(stdout).toContain('Disallow: /cal?date=\n');
});

test('a flood of hosts leaves the counts exact', async () => {
  const flood = many(230_000, (i) => `h${i}.example:80 ${logLine('GPTBot', `/junk/${i}`, { second: i })}`);
  const own = many(20_000, (i) => `shop.example:80 ${logLine('GPTBot', `/shop/${i}`, { second: i })}`);
  const t = scratch({ robots: ROBOTS, log: [...flood, ...own].join('') });
  const { crawlers } = await analyze({ logs: [t.path('log')], robots: t.path('robots'), threads: 1 });
  const foldersOf = (host) => crawlers.find(({ site }) => site === host)!.detail!.budget!.folders;
  expect(foldersOf('shop.example')).toMatchObject({ estimate: false, items: [{ text: '/shop/', requests: 20_000 }] });
  expect(foldersOf('(other hosts)')).toMatchObject({ estimate: false, items: [{ text: '/junk/' }] });
});
