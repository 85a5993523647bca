// The benchmark's command line. docs/benchmark.md gives the method.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { BenchError } from './errors.mjs';
import { checkAnswer, measure } from './measure.mjs';
import { SUITES } from './suites.mjs';
import { describeMachine, formatFigures, formatResults } from './table.mjs';
import { prepareWorkload } from './workload/prepare.mjs';

const USAGE = `Usage: npm run bench -- [SUITE...] [options]

Suites: ${Object.keys(SUITES).join(', ')} (all by default)

  --lines N    lines in the workload (5000000)
  --runs N     timed runs of each contender (5)
  --log FILE   the reference workload of that many lines, generated earlier
  --check      check the answers and time nothing`;

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      lines: { type: 'string', default: '5000000' },
      runs: { type: 'string', default: '5' },
      log: { type: 'string' },
      check: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const count = (name) => {
    if (!/^[1-9]\d*$/.test(values[name])) throw new BenchError(`--${name} must be a whole number, 1 or more.`);
    return Number(values[name]);
  };
  const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new BenchError(`There is no suite "${unknown}".\n\n${USAGE}`);
  if (values.log && !existsSync(values.log)) throw new BenchError(`${values.log} does not exist.`);
  const suites = positionals.length > 0 ? positionals : Object.keys(SUITES);
  return { ...values, lines: count('lines'), runs: count('runs'), suites };
}

/** Prints the suite's table, and returns its figures. */
async function runSuite(suite, workload, { runs, check }) {
  const all = Object.entries(await suite.contenders(workload));
  const present = all.filter(([, { absent }]) => !absent);
  const contenders = present.map(([, contender]) => contender);
  const checks = [];
  for (const contender of contenders) checks.push(await checkAnswer(contender));

  const results = check ? [] : measure(contenders, checks, runs * (suite.moreRuns ?? 1));
  console.log(`\n### ${suite.title}\n`);
  console.log(check ? contenders.map(({ name }) => `- ${name}: right`).join('\n') : formatResults(results));
  for (const [, { name, absent }] of all) if (absent) console.log(`\nLeft out: ${name}, as ${absent}.`);
  if (check) return [];
  const resultOf = (contender) => results[contenders.indexOf(contender)] ?? { contender, time: NaN, memory: NaN };
  return suite.figures(Object.fromEntries(all.map(([key, contender]) => [key, resultOf(contender)])));
}

async function runSuites(options) {
  const workload = await prepareWorkload({ lines: options.lines }, options.log);
  console.log(
    `${describeMachine()} ${workload.lines.toLocaleString('en')} lines, ${(workload.bytes / 1e6).toFixed(0)} MB.`,
  );
  if (!options.check) console.log(`Timed runs of each: ${options.runs}.`);
  const figures = [];
  for (const name of options.suites) figures.push(...(await runSuite(SUITES[name], workload, options)));
  if (figures.length > 0) console.log(`\n### Figures and targets\n\n${formatFigures(figures)}`);
}

try {
  const options = readOptions();
  if (options.help) console.log(USAGE);
  else await runSuites(options);
} catch (error) {
  if (!(error instanceof BenchError) && !error.code?.startsWith('ERR_PARSE_ARGS')) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
