// Makes each workload once and keeps it in build/workloads/. A workload has:
//
//   log, robots, lines   a file, files or a folder, its robots.txt, and its number of lines
//   bytes                optional: its size, uncompressed
//   name                 optional: how it differs from the reference workload
//   original             optional: the workload that holds the same requests, and so has the same counts
//   parts                optional: the workloads whose counts add up to its own
//   counts               optional: which of those counts hold for it
//   totals               optional: its own counts
//   openFiles            optional: the limit under which it is to be read
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { node, projectFile, shell } from '../commands.mjs';
import { slug } from './wildcards.mjs';

const GENERATOR = 'bench/workload/generate.mjs';
const HARD_GENERATOR = 'bench/workload/hard.mjs';
const RESTYLER = 'bench/workload/restyle.mjs';
/** The generator's day in November 2026. */
const FIRST_DAY = 2;

/** `options` are the generator's. `existingLog` is a file that it wrote earlier with the same options. */
export async function prepareWorkload(options, existingLog) {
  const log = existingLog ? resolve(existingLog) : await generate(options);
  return { ...options, log, robots: projectFile('bench/workload/robots.txt'), bytes: statSync(log).size };
}

export async function asCaddy(original) {
  return { ...(await prepareWorkload({ lines: original.lines, format: 'caddy' })), original, name: "Caddy's JSON" };
}

export async function gzipped(original) {
  const log = await keep(`${idOf(original)}.log.gz`, (file) => runInto(file, ['gzip', '-c', original.log]));
  return { ...original, log, original, name: 'gzipped' };
}

export async function asZstd(original) {
  const log = await keep(`${idOf(original)}.log.zst`, (file) => runInto(file, ['zstd', '-c', original.log]));
  return { ...original, log, original, name: 'zstd' };
}

/** `style` is one of those that restyle.mjs writes. */
export async function restyled(original, style, name) {
  const version = shortHash(sourceOf(RESTYLER) + idOf(original));
  const log = await keep(`${style}-${version}.log`, (file) => runInto(file, node(RESTYLER, style, original.log)));
  return { ...original, log, original, bytes: statSync(log).size, name };
}

/** The log cut into gzip files, of which the oldest has the highest number. */
export async function rotated(original, files) {
  const script = `split -l "$2" -d "$1" "$3/" && n=$4 && for part in "$3"/*; do
    gzip < "$part" > "$3/access.log.$n.gz" && rm "$part" && n=$((n - 1)) || exit; done`;
  const log = await keep(`${files}-rotated-${idOf(original)}`, (folder) => {
    mkdirSync(folder);
    return runAside(shell(script, [original.log, Math.ceil(original.lines / files), folder, files]));
  });
  return { ...original, log, original, name: `${files} rotated gzip files` };
}

/** The shop's collections and its best-known products, in a file as large as the protocol allows. */
export async function shopSitemap() {
  const paths = (folder, length) => Array.from({ length }, (_, n) => `/${folder}/${slug(n)}`);
  const pages = [...paths('collections', 3000), ...paths('products', 47_000)];
  const entries = pages.map((page) => `<url><loc>https://shop.example${page}</loc><lastmod>2026-10-01</lastmod></url>`);
  const start = '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">';
  const text = `${start}\n${entries.join('\n')}\n</urlset>\n`;
  return { pages, file: await keep(`sitemap-${shortHash(text)}.xml`, (file) => writeFileSync(file, text)) };
}

/** One day's logs of several servers, each with requests of its own. */
export async function overServers(first, servers) {
  const others = Array.from({ length: servers - 1 }, (_, n) => prepareWorkload({ lines: first.lines, seed: n + 2 }));
  return joined(first, [first, ...(await Promise.all(others))], `${servers} servers' files of one day`);
}

/** A request in one part bears on the pace of those in the others, so `tooFast` does not add up. */
function joined({ robots }, parts, name) {
  const sum = (key) => parts.reduce((total, part) => total + part[key], 0);
  const log = parts.map((part) => part.log);
  return { log, robots, lines: sum('lines'), bytes: sum('bytes'), parts, counts: ['requests', 'disallowed'], name };
}

/** A file for each day. Changing the date gives what the generator's `--day` gives, much sooner. */
export async function overDays(original, days) {
  const date = (day) => `${String(FIRST_DAY + day).padStart(2, '0')}/Nov/2026:`;
  const log = await keep(`${days}-days-${idOf(original)}`, (folder) => {
    mkdirSync(folder);
    const write = (_, day) =>
      runInto(join(folder, `access.log.${days - day}`), ['sed', `s|${date(0)}|${date(day)}|`, original.log]);
    return Promise.all(Array.from({ length: days }, write));
  });
  return { ...joined(original, Array(days).fill(original), `${days} days' files`), log };
}

/** `watch` takes a request from the future for one that has just come, so its window holds all of these. */
export async function postdated(original) {
  const log = await keep(`postdated-${idOf(original)}.log`, (file) =>
    runInto(file, ['sed', 's|/Nov/2026:|/Nov/2096:|', original.log]),
  );
  return { ...original, log, original };
}

/** `kind` is one of those that hard.mjs writes. */
export async function hardened(original, kind) {
  const { lines } = original;
  const version = shortHash(sourceOf(HARD_GENERATOR) + sourceOf('bench/workload/wildcards.mjs') + idOf(original));
  const folder = await keep(`${kind}-${version}`, (path) =>
    runAside(node(HARD_GENERATOR, kind, path, `--lines=${lines}`, `--log=${original.log}`)),
  );
  const totals = JSON.parse(readFileSync(join(folder, 'totals.json'), 'utf8'));
  return { lines, log: join(folder, 'logs'), robots: join(folder, 'robots.txt'), totals };
}

function generate(options) {
  const name = `${Object.entries(options).flat().join('-')}-${shortHash(sourceOf(GENERATOR))}.log`;
  const args = Object.entries(options).map(([option, value]) => `--${option}=${value}`);
  return keep(name, (file) => runInto(file, node(GENERATOR, ...args)));
}

async function keep(name, write) {
  const path = projectFile(`build/workloads/${name}`);
  if (existsSync(path)) return path;

  console.error(`Generating ${path}`);
  mkdirSync(dirname(path), { recursive: true });
  // An interrupted run must not leave a short file under the final name.
  const partial = `${path}.partial`;
  rmSync(partial, { recursive: true, force: true });
  await write(partial);
  renameSync(partial, path);
  return path;
}

const runAside = ([program, ...args]) => promisify(execFile)(program, args);
const runInto = (file, command) => runAside(shell('file=$1; shift; LC_ALL=C "$@" > "$file"', [file, ...command]));
const sourceOf = (path) => readFileSync(projectFile(path), 'utf8');
const idOf = ({ log }) => shortHash(`${realpathSync(log)} ${statSync(log).mtimeMs}`);
const shortHash = (content) => createHash('sha256').update(content).digest('hex').slice(0, 8);
