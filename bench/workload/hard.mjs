#!/usr/bin/env node
// Writes a hard workload into a new folder: the reference workload's requests, changed in one respect.
//
//   hard.mjs addresses|tool-addresses|swarm|names|hosts|rules|reached-rules|small-files|urls FOLDER [--lines 5000000]
//
// The folder gets logs/, robots.txt and totals.json, whose counts are made here and not by crawlwatch.
// `--log FILE` saves time: it is the reference workload of that many lines, generated earlier.
import { spawn } from 'node:child_process';
import { appendFileSync, createReadStream, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { reachedRules, shopRules } from './wildcards.mjs';

const { values, positionals } = parseArgs({
  options: { lines: { type: 'string', default: '5000000' }, log: { type: 'string' } },
  allowPositionals: true,
});
const [name, folder] = positionals;
const lines = Number(values.lines);
/** A million at the default size. */
const distinct = Math.ceil(lines / 5);
const SMALL_FILES = 10_000;
/** A shorter log leaves too few people to compare a swarm with. */
const ENOUGH_FOR_PEOPLE = 200_000;
const LINES_PER_WRITE = 1000;

/** Scatters the numbers below `distinct`, each of which comes once before any comes again. */
const scattered = (n) => Math.imul(n % distinct, 0x9e3779b1) >>> 0;
const letters = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const dotted = (n) => `${n >>> 24}.${(n >> 16) & 255}.${(n >> 8) & 255}.${n & 255}`;
const withAddress = (line, n) => dotted(scattered(n)) + line.slice(line.indexOf(' '));
const withAgent = (line, agent) => `${line.slice(0, line.lastIndexOf(' "'))} "${agent}"`;
function asSwarm(line, n) {
  const [start, , , , , agent] = line.slice(line.indexOf(' ')).split('"');
  const address = dotted(((24 + (n % 70)) << 24) | (Math.imul(Math.floor(n / 70), 0x9e3779b1) & 0xffffff));
  return `${address}${start}"GET /search?q=${letters(n)} HTTP/1.1" 200 20480 "-" "${agent}"`;
}
const withOwnUrl = (line, n) =>
  line.replace(
    /("[A-Z]+ )(\/robots\.txt|[^ ?]*\/)/,
    (_, start, folder) => `${start}${folder.replace('robots.txt', '')}${letters(scattered(n)).slice(0, 3)}-${n}-`,
  );
const GOOGLEBOT = 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)';
const asGooglebot = (line, n) => withAgent(`66.249.66.${1 + (n % 254)}${line.slice(line.indexOf(' '))}`, GOOGLEBOT);
const madeUpAgent = (word) => `Mozilla/5.0 (compatible; X${word}Bot/1.0; +https://${word}.example/bot)`;

// `crawlerLine`, `browserLine` and `anyLine` change the nth such line. `toCrawler` picks browsers' lines for Googlebot.
const WORKLOADS = {
  addresses: () => ({ crawlerLine: withAddress }),
  // Software that many people run is held to the delay address by address.
  'tool-addresses': () => ({ crawlerLine: (line, n) => withAgent(withAddress(line, n), 'Scrapy/2.11.2') }),
  // About one browser's address in 80 keeps its lines, so that there are people to compare the swarm with.
  swarm: () => ({ browserLine: (line, n) => (/^\S+\.[12]?50 /.test(line) ? line : asSwarm(line, n)) }),
  names: () => ({ crawlerLine: (line, n) => (n % 2 ? line : withAgent(line, madeUpAgent(letters(scattered(n / 2))))) }),
  hosts: () => ({ anyLine: (line, n) => `${n % 5 ? 'shop' : letters(scattered(n / 5))}.example:443 ${line}` }),
  rules: () => ({ rules: shopRules() }),
  'reached-rules': () => ({ rules: reachedRules() }),
  // Every crawler's request, and every third of a browser, becomes one for a URL that no other has.
  urls: () => ({ toCrawler: (n) => n % 3 === 0, crawlerLine: withOwnUrl }),
  'small-files': () => ({ linesPerFile: Math.ceil(lines / SMALL_FILES) }),
};
if (!(name in WORKLOADS) || !folder) {
  console.error(`Usage: hard.mjs ${Object.keys(WORKLOADS).join('|')} FOLDER [--lines N]`);
  process.exit(2);
}
const { toCrawler, crawlerLine, browserLine, anyLine, rules, linesPerFile } = WORKLOADS[name]();

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
const logs = join(folder, 'logs');
mkdirSync(folder, { recursive: true });
mkdirSync(logs);
writeFileSync(join(folder, 'robots.txt'), rules?.text ?? readFileSync(beside('robots.txt')));

let files = 0;
function write(batch) {
  const text = `${batch.join('\n')}\n`;
  if (linesPerFile) writeFileSync(join(logs, `access.log.${++files}.gz`), gzipSync(text));
  else appendFileSync(join(logs, 'access.log'), text);
}

const totals = {
  lines: 0,
  crawlerRequests: 0,
  ...(rules && { disallowed: 0 }),
  ...(browserLine && lines >= ENOUGH_FOR_PEOPLE && { swarms: 1 }),
};
const input = values.log
  ? createReadStream(values.log)
  : spawn(process.execPath, [beside('generate.mjs'), `--lines=${lines}`], {
      stdio: ['ignore', 'pipe', 'inherit'],
    }).stdout;
const isCrawlers = (line) => /bot|spider|externalagent/i.test(line.slice(line.lastIndexOf(' "')));
const batch = [];
let browserLines = 0;
for await (let line of createInterface({ input })) {
  if (!isCrawlers(line) && toCrawler?.(browserLines++)) line = asGooglebot(line, browserLines);
  if (isCrawlers(line)) {
    if (rules?.disallows(line.split(' ', 7)[6])) totals.disallowed++;
    if (crawlerLine) line = crawlerLine(line, totals.crawlerRequests);
    totals.crawlerRequests++;
  } else if (browserLine) line = browserLine(line, totals.lines - totals.crawlerRequests);
  batch.push(anyLine ? anyLine(line, totals.lines) : line);
  totals.lines++;
  if (batch.length === (linesPerFile ?? LINES_PER_WRITE)) write(batch.splice(0));
}
if (batch.length > 0) write(batch);
writeFileSync(join(folder, 'totals.json'), `${JSON.stringify(totals)}\n`);
