// The programs that are timed. A contender has:
//
//   name, command   its row in the table, and what is run
//   answer          reads its answer from its output
//   expected        gives the right answer
//   answerCommand   optional: run in place of the command, to give output that `answer` can read
//   output          optional: 'ignore' sends the command's output to /dev/null
//   ownTimes        optional: reads `{ startUp, work }` from its output, in place of the process's wall time
//   absent          optional: why it cannot run here
//   isSlow          optional: the run that gives its answer is also its only timed run
//   workload        optional: what it reads, for its rates
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { buildSync } from 'esbuild';
import { isInstalled, node, projectFile, run, scratchFolder, shell } from './commands.mjs';
import { countAgents, countUncrawled, expectedCounts } from './workload/answers.mjs';

const AUDIT_COUNTS = ['requests', 'disallowed', 'tooFast'];
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

export function crawlwatch(workload, ...options) {
  const audit = node('dist/analyze.cjs', ...[workload.log].flat(), '--robots', workload.robots, ...options);
  const command = workload.openFiles ? shell(`ulimit -n ${workload.openFiles} && exec "$@"`, audit) : audit;
  const name = options.length > 0 ? `crawlwatch \`${options.join(' ')}\`` : 'crawlwatch';
  return {
    name: workload.name ? `${name}, ${workload.name}` : name,
    workload,
    command,
    answerCommand: [...command, '--format', 'json'],
    ...(workload.totals ? totals(workload) : countsPerCrawler(workload, workload.counts ?? AUDIT_COUNTS)),
  };
}

/** Adds to an audit's answer what shows that an option or a format took effect. */
function checkingAlso(contender, read, expected) {
  return {
    ...contender,
    answer: (output) => [contender.answer(output), read(JSON.parse(output))],
    expected: async () => [await contender.expected(), await expected()],
  };
}

export function jsonReport(workload) {
  return { ...crawlwatch(workload, '--format', 'json'), answerCommand: undefined };
}

export function behindProxy(workload) {
  const proxiesIn = ({ crawlers }) =>
    crawlers.filter(({ detail }) => detail.addresses.top[0].address.startsWith('10.'));
  return checkingAlso(crawlwatch(workload, '--trusted-proxy', '10.0.0.0/24'), proxiesIn, () => []);
}

export function withSitemap(workload, { file, pages }) {
  return checkingAlso(
    { ...crawlwatch(workload, '--sitemap', file), name: 'crawlwatch `--sitemap`' },
    ({ sitemap }) => [sitemap.listed, sitemap.neverCrawled.count],
    async () => [pages.length, await countUncrawled(workload, pages)],
  );
}

export function inferredLayout(workload) {
  return checkingAlso(
    crawlwatch(workload),
    ({ input }) => input.files[0].format,
    () => 'inferred',
  );
}

export function fromPipe(workload) {
  const audit = crawlwatch({ ...workload, log: '-', original: workload, name: 'from a pipe' });
  const piped = (command) => shell('log=$1; shift; cat "$log" | "$@"', [workload.log, ...command]);
  return { ...audit, command: piped(audit.command), answerCommand: piped(audit.answerCommand) };
}

/** Each run starts without a state. The answer is the report on what it stored. */
export function firstNightly(workload) {
  const state = join(scratchFolder(), 'state');
  const nightly = node('dist/crawlwatch.cjs', 'nightly', workload.log, '--robots', workload.robots, '--state', state);
  const afresh = 'state=$1; shift; rm -rf "$state"; "$@"';
  const thenReport = `${afresh} > /dev/null && "$1" "$2" report --state "$state" --format json`;
  return {
    name: 'crawlwatch `nightly`, first run',
    workload,
    command: shell(afresh, [state, ...nightly]),
    answerCommand: shell(thenReport, [state, ...nightly]),
    ...countsPerCrawler(workload, AUDIT_COUNTS),
  };
}

export function withRequests(workload) {
  const file = join(scratchFolder(), 'requests.csv');
  function countOffences() {
    const counts = { disallowed: 0, tooFast: 0 };
    const count = ({ offences }) => {
      if (offences.includes('disallowed')) counts.disallowed++;
      if (/fast/i.test(offences)) counts.tooFast++;
    };
    parse(readFileSync(file), { columns: true, on_record: count });
    return counts;
  }
  const audit = { ...crawlwatch(workload, '--requests', file), name: 'crawlwatch `--requests`' };
  return checkingAlso(audit, countOffences, async () => {
    const rows = await expectedCounts(workload);
    return { disallowed: sum(rows, 'disallowed'), tooFast: sum(rows, 'tooFast') };
  });
}

/** Each request of the workload's crawlers has a URL of its own, and so a row. */
export function urlTable(workload, format) {
  const command = node('dist/crawlwatch.cjs', 'urls', workload.log, '--robots', workload.robots, '--format', format);
  const rowWithOneRequest = { csv: ',unchecked,1,', json: '"identity":"unchecked","requests":1,' }[format];
  return {
    name: `crawlwatch \`urls\`, as ${format.toUpperCase()}`,
    workload,
    command,
    output: 'ignore',
    answerCommand: shell('row=$1; shift; "$@" | grep -cF "$row"', [rowWithOneRequest, ...command]),
    answer: Number,
    expected: () => workload.totals.crawlerRequests,
  };
}

/** Its last line is the audit of all that came through the pipe. */
export function watchPipe(workload) {
  const watch = node('dist/crawlwatch.cjs', 'watch', '-', '--robots', workload.robots, '--window', '1h');
  const script = 'log=$1; shift; cat "$log" | "$@" --format json | tail -n 1';
  return {
    name: 'crawlwatch `watch`, from a pipe',
    workload,
    command: shell(script, [workload.log, ...watch]),
    ...countsPerCrawler(workload, AUDIT_COUNTS),
  };
}

export function matcherAlone(workload, engine) {
  // Bundled as the product is, so that const enums are inlined, and one folder below the root, as packageFile needs.
  buildSync({
    entryPoints: [projectFile('bench/programs/matcher-alone.ts')],
    outdir: projectFile('build'),
    splitting: true,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
  });
  return {
    name: engine === 'wasm' ? 'WASM matcher' : 'TypeScript matcher',
    workload,
    command: node('build/matcher-alone.js', workload.log, workload.robots, engine),
    ownTimes: (output) => JSON.parse(output).times,
    ...countsPerCrawler(workload, ['requests', 'disallowed']),
  };
}

export function plainWay(workload) {
  return {
    name: 'split2, a regex, isbot, robots-parser',
    workload,
    command: node('bench/programs/plain-way.mjs', workload.log, workload.robots),
    ...countsPerCrawler(workload, AUDIT_COUNTS),
  };
}

export function jsonParse(workload) {
  return {
    name: 'split2 and `JSON.parse` alone',
    workload,
    command: node('bench/programs/json-parse.mjs', workload.log),
    isSlow: true,
    answer: Number,
    expected: () => workload.lines,
  };
}

export function goAccess(workload) {
  return {
    name: 'GoAccess `--crawlers-only`',
    workload,
    ...systemCommand(
      'goaccess',
      workload.log,
      '--no-global-config',
      '--no-progress',
      '--log-format=COMBINED',
      '--crawlers-only',
      '-o',
      'json',
    ),
    isSlow: true,
    answer: (output) => JSON.parse(output).general.total_requests,
    expected: () => workload.lines,
  };
}

export function duckDb(workload) {
  const folder = 'build/duckdb';
  const isPresent = existsSync(projectFile(`${folder}/node_modules/@duckdb/node-api`));
  return {
    name: 'DuckDB, counting per crawler',
    workload,
    command: node('bench/programs/duckdb.mjs', workload.log, projectFile(folder)),
    absent: isPresent ? null : `it needs \`npm install --prefix ${folder} @duckdb/node-api\``,
    ...countsPerCrawler(workload, ['requests']),
  };
}

export function bareNode() {
  return { name: '`node -e 0`', command: [process.execPath, '-e', '0'], answer: String, expected: () => '' };
}

export function decompressor(workload, program) {
  const { command, absent } = systemCommand(program, '-dc', workload.log);
  const checksumOf = (writer) => shell('"$@" | cksum', writer);
  return {
    name: `\`${program} -dc\` to /dev/null`,
    workload,
    command,
    absent,
    output: 'ignore',
    answerCommand: checksumOf(command),
    answer: String,
    expected: () => run(checksumOf(['cat', workload.original.log])).stdout,
  };
}

export function awkYardstick(workload) {
  return {
    name: 'mawk, counting user-agents',
    workload,
    ...systemCommand('mawk', '-F"', '{n[$6]++} END{print length(n)}', workload.log),
    answer: Number,
    expected: () => countAgents(workload),
  };
}

export function search(workload) {
  const names = ['GPTBot', 'ClaudeBot'];
  return {
    name: "`rg -c`, counting two crawlers' lines",
    workload,
    ...systemCommand('rg', '--no-config', '-c', names.join('|'), workload.log),
    answer: Number,
    expected: async () =>
      sum(
        (await expectedCounts(workload)).filter(({ name }) => names.includes(name)),
        'requests',
      ),
  };
}

export function lineCount(workload) {
  return {
    name: '`wc -l`',
    workload,
    ...systemCommand('wc', '-l', workload.log),
    answer: parseInt,
    expected: () => workload.lines,
  };
}

function systemCommand(program, ...args) {
  return { command: [program, ...args], absent: isInstalled(program) ? null : `${program} is not installed` };
}

/** For a program that prints `{ crawlers: [{ name, ...counts }] }`. */
function countsPerCrawler(workload, counts) {
  const select = (rows) =>
    rows.map((row) => [row.name, ...counts.map((key) => `${key} ${row[key]}`)].join(', ')).sort();
  return {
    answer: (output) => select(JSON.parse(output).crawlers),
    expected: async () => select(await expectedCounts(workload)),
  };
}

/** For a workload whose generator counted it. The rows must add up, so that folding loses no request. */
function totals(workload) {
  return {
    answer(output) {
      const { input, crawlers, disguised } = JSON.parse(output);
      const all = {
        lines: input.requests,
        swarms: disguised.filter(({ kind }) => kind === 'swarm').length,
        crawlerRequests: sum(crawlers, 'requests'),
        disallowed: sum(crawlers, 'disallowed'),
      };
      return Object.keys(workload.totals).map((key) => [key, all[key]]);
    },
    expected: () => Object.entries(workload.totals),
  };
}
