// What is compared with what, and the targets. A suite has:
//
//   contenders   gives them by key, for the reference workload. The first is the base of the table's ratios
//   figures      gives rows of `{ name, value, least or most }`, from their `{ time, memory }` by the same keys
//   moreRuns     optional: multiplies the number of runs
import { isInstalled } from './commands.mjs';
import * as rivals from './contenders.mjs';
import {
  asCaddy,
  asZstd,
  gzipped,
  hardened,
  overDays,
  overServers,
  postdated,
  prepareWorkload,
  restyled,
  rotated,
  shopSitemap,
} from './workload/prepare.mjs';

const { crawlwatch } = rivals;
const MOST_MB = { usual: 250, strained: 500, urls: 1000 };

/** `most` is its time, in multiples of the reference workload's. */
const HARD = {
  agents: { name: "a new user-agent on every person's line", most: 3 },
  addresses: { name: 'a crawler address for every 5 lines', most: 3 },
  'tool-addresses': { name: 'as many addresses of one tool', most: 3 },
  swarm: { name: "a swarm with an address for nearly every browser's line", most: 3 },
  names: { name: 'a bot name for every 5 lines', most: 3 },
  hosts: { name: 'a host for every 5 lines', most: 3 },
  rules: { name: '3,000 rules with wildcards', most: 10 },
  'reached-rules': { name: '3,000 rules that each path reaches', most: 10 },
  'small-files': { name: '10,000 gzip files, 256 open at most', openFiles: 256 },
};

/** The most time that each usual run may take, in multiples of the plain audit's. */
const USUAL = {
  json: 1.15,
  proxy: 1.25,
  sitemap: 1.25,
  syslog: 1.5,
  docker: 2,
  pipe: 1.5,
  nightly: 1.5,
  rotated: 1.6,
  requests: 3,
  inferred: 1.1,
  zstd: undefined,
};

async function zstdContenders(workload) {
  const packed = isInstalled('zstd') ? await asZstd(workload) : { ...workload, name: 'zstd' };
  const unzstd = rivals.decompressor(packed, 'zstd');
  return { zstd: { ...crawlwatch(packed), absent: unzstd.absent }, unzstd };
}

const shortLog = async () => ({ ...(await prepareWorkload({ lines: 1000 })), name: '1,000 lines' });
const speed = (name, rival, ours, least) => ({
  name: `Times as fast as ${name}`,
  value: rival.time / ours.time,
  least,
});
const memory = (name, result, most) => ({ name: `Peak MB, ${name}`, value: result.memory / 1e6, most });

function strain(result, usual, most) {
  const { name } = result.contender.workload;
  return [
    { name: `Times the usual time, ${name}`, value: result.time / usual.time, most },
    memory(name, result, MOST_MB.strained),
  ];
}

export const SUITES = {
  matcher: {
    title: 'Matcher alone, one thread',
    contenders: (workload) => ({
      wasm: rivals.matcherAlone(workload, 'wasm'),
      ts: rivals.matcherAlone(workload, 'ts'),
    }),
    figures: ({ wasm, ts }) => [speed('the TypeScript matcher, matching alone', ts, wasm)],
  },
  process: {
    title: 'Whole process',
    contenders: (workload) => ({
      audit: crawlwatch(workload),
      ts: crawlwatch(workload, '--engine', 'ts'),
      awk: rivals.awkYardstick(workload),
      oneThread: crawlwatch(workload, '--threads', '1'),
      rg: rivals.search(workload),
      wc: rivals.lineCount(workload),
      plain: rivals.plainWay(workload),
      duckDb: rivals.duckDb(workload),
      goAccess: rivals.goAccess(workload),
    }),
    figures: ({ audit, ts, awk, oneThread, rg, wc, plain, duckDb, goAccess }) => [
      speed('mawk', awk, audit, 2.5),
      speed('mawk, on one thread', awk, oneThread),
      speed('the TypeScript engine', ts, audit, 2),
      speed('split2, a regex, isbot and robots-parser', plain, audit),
      speed('GoAccess', goAccess, audit, 50),
      speed('DuckDB', duckDb, audit),
      { name: 'Times the time of `rg -c`', value: audit.time / rg.time },
      { name: 'Times the time of `wc -l`', value: audit.time / wc.time },
      memory('reference workload', audit, MOST_MB.usual),
    ],
  },
  usual: {
    title: 'Usual runs, on two fifths of the lines',
    async contenders({ lines }) {
      const workload = await prepareWorkload({ lines: Math.ceil(lines * 0.4) });
      return {
        plain: crawlwatch(workload),
        json: rivals.jsonReport(workload),
        proxy: rivals.behindProxy(await restyled(workload, 'proxied')),
        sitemap: rivals.withSitemap(workload, await shopSitemap()),
        syslog: crawlwatch(await restyled(workload, 'syslog', 'in syslog')),
        docker: crawlwatch(await restyled(workload, 'docker', "Docker's json-file")),
        pipe: rivals.fromPipe(workload),
        nightly: rivals.firstNightly(workload),
        rotated: crawlwatch(await rotated(workload, 14)),
        requests: rivals.withRequests(workload),
        inferred: rivals.inferredLayout(await restyled(workload, 'inferred', 'an inferred layout')),
        ...(await zstdContenders(workload)),
      };
    },
    figures: (results) => [
      ...Object.entries(USUAL).map(([key, most]) => ({
        name: `Times the plain audit's time, ${results[key].contender.name}`,
        value: results[key].time / results.plain.time,
        most,
      })),
      { name: 'Times the time of `zstd -dc`', value: results.zstd.time / results.unzstd.time },
    ],
  },
  threads: {
    title: 'Two threads against one',
    contenders: async (workload) => ({
      two: crawlwatch(workload, '--threads', '2'),
      one: crawlwatch(workload, '--threads', '1'),
      startUp: crawlwatch(await shortLog()),
    }),
    figures: ({ two, one, startUp }) => [
      {
        name: 'Times as fast on two threads, start-up left out',
        value: (one.time - startUp.time) / (two.time - startUp.time),
      },
    ],
  },
  'start-up': {
    title: 'A short log',
    moreRuns: 5,
    contenders: async () => ({ node: rivals.bareNode(), audit: crawlwatch(await shortLog()) }),
    figures: ({ node, audit }) => [
      { name: 'Times the time of `node -e 0`, 1,000 lines', value: audit.time / node.time, most: 3.5 },
    ],
  },
  growth: {
    title: 'Ten times the lines',
    contenders: async (workload) => ({ usual: crawlwatch(workload), days: crawlwatch(await overDays(workload, 10)) }),
    figures: ({ usual, days }) => strain(days, usual, 11),
  },
  // Apart from `growth`, so that the page cache need hold only one of the two workloads.
  'growth-overlap': {
    title: 'Ten times the lines, in files whose times overlap',
    contenders: async (workload) => ({
      usual: crawlwatch(workload),
      servers: crawlwatch(await overServers(workload, 10)),
    }),
    figures: ({ usual, servers }) => strain(servers, usual, 11),
  },
  hard: {
    title: 'Hard workloads',
    async contenders(workload) {
      const prepare = (kind) =>
        kind === 'agents' ? prepareWorkload({ lines: workload.lines, agents: 'unique' }) : hardened(workload, kind);
      const contenderFor = async ([kind, traits]) => [kind, crawlwatch({ ...(await prepare(kind)), ...traits })];
      return {
        usual: crawlwatch(workload),
        ...Object.fromEntries(await Promise.all(Object.entries(HARD).map(contenderFor))),
      };
    },
    figures: (results) =>
      Object.entries(HARD).flatMap(([kind, { most }]) => strain(results[kind], results.usual, most)),
  },
  urls: {
    title: 'A URL of its own for three requests in five',
    async contenders(workload) {
      const distinct = await hardened(workload, 'urls');
      return {
        audit: crawlwatch(distinct),
        csv: rivals.urlTable(distinct, 'csv'),
        json: rivals.urlTable(distinct, 'json'),
      };
    },
    figures: ({ audit, ...tables }) =>
      Object.values(tables).flatMap((table) => [
        { name: `Times the audit's time, ${table.contender.name}`, value: table.time / audit.time, most: 4 },
        memory(table.contender.name, table, MOST_MB.urls),
      ]),
  },
  caddy: {
    title: "Caddy's JSON",
    async contenders(workload) {
      const json = await asCaddy(workload);
      return { caddy: crawlwatch(json), usual: crawlwatch(workload), parse: rivals.jsonParse(json) };
    },
    figures: ({ caddy, usual }) => strain(caddy, usual, 3),
  },
  watch: {
    title: 'A live log',
    contenders: async (workload) => ({ watch: rivals.watchPipe(await postdated(workload)) }),
    figures: ({ watch }) => [
      {
        name: 'Lines a second, `watch` with its refreshes',
        value: watch.contender.workload.lines / (watch.time / 1000),
        least: 50_000,
      },
      memory('`watch`', watch, MOST_MB.strained),
    ],
  },
  gzip: {
    title: 'A gzipped log',
    async contenders(workload) {
      const packed = await gzipped(workload);
      return { audit: crawlwatch(packed), gunzip: rivals.decompressor(packed, 'gzip') };
    },
    figures: ({ audit, gunzip }) => [speed('`gzip -dc`, gzipped', gunzip, audit)],
  },
};
