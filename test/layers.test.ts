import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix, sep } from 'node:path';
import typescript from 'typescript';
import { expect, test } from 'vitest';

/** A module may import from its own layer and from earlier ones. docs/development.md says what each is for. */
const LAYERS = [
  'package-files',
  'base',
  'input',
  ...['robots', 'crawlers', 'sites', 'lint'].map((name) => `rules/${name}`),
  'matcher',
  'tally',
  'disguises',
  'formats',
  'scan',
  'read',
  'identity',
  'audit',
  ...['check', 'urls', 'what-if', 'digest', 'evidence', 'block'].map((name) => `answers/${name}`),
  'load',
  ...['store', 'follow', 'state'].map((name) => `history/${name}`),
  'watch',
  'report',
  'jobs',
  'index',
  'cli',
  'start',
];

/** The folders that could run in a browser. */
const CORE = /^(?:base|rules|matcher|tally|disguises|formats|scan|identity|audit|answers|report)\//;
const NODE_GLOBALS = new Set(['Buffer', 'process', 'NodeJS', 'require']);

/** Source text by the module's path under src/, without its extension. */
type Sources = Record<string, string>;

const ROOT = new URL('../src/', import.meta.url);
const SOURCES: Sources = Object.fromEntries(
  readdirSync(ROOT, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => path.replaceAll(sep, '/'))
    .map((path) => [path.replace(/\.tsx?$/, ''), readFileSync(new URL(path, ROOT), 'utf8')]),
);

const layerOf = (path: string) => LAYERS.findIndex((layer) => `${path}/`.startsWith(`${layer}/`));

/** Of every kind: types, re-exports and `import()` too. A package or a module of Node keeps its name. */
function importsOf(sources: Sources) {
  return Object.entries(sources).flatMap(([from, text]) =>
    typescript.preProcessFile(text).importedFiles.map(({ fileName }) => {
      const isOurs = fileName.startsWith('.');
      const to = isOurs ? posix.join(posix.dirname(from), fileName.replace(/\.js$/, '')) : fileName;
      return { from, to, isOurs };
    }),
  );
}

const show = ({ from, to }) => `${from} > ${to}`;

function importsFromLaterLayers(sources: Sources): string[] {
  return importsOf(sources)
    .filter(({ from, to, isOurs }) => isOurs && layerOf(to) > layerOf(from))
    .map(show);
}

function circles(sources: Sources): string[] {
  const imports = importsOf(sources).filter(({ isOurs }) => isOurs);
  const found = new Set<string>();
  const visited = new Set<string>();
  const visit = (path: string, trail: string[]): void => {
    if (trail.includes(path)) found.add([...trail.slice(trail.indexOf(path)), path].join(' > '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const { from, to } of imports) if (from === path) visit(to, [...trail, path]);
  };
  for (const path of Object.keys(sources)) visit(path, []);
  return [...found];
}

/** The core may import nothing of ours from outside itself, so Node cannot come in by a detour. */
function nodeInCore(sources: Sources): string[] {
  const found = importsOf(sources)
    .filter(({ from, to, isOurs }) => CORE.test(from) && (isOurs ? !CORE.test(to) : isBuiltin(to)))
    .map(show);
  for (const [path, text] of Object.entries(sources).filter(([path]) => CORE.test(path))) {
    const visit = (node: typescript.Node): void => {
      if (typescript.isIdentifier(node) && NODE_GLOBALS.has(node.text)) found.push(`${path} uses ${node.text}`);
      node.forEachChild(visit);
    };
    visit(typescript.createSourceFile(path, text, typescript.ScriptTarget.Latest));
  }
  return [...new Set(found)];
}

/** The one lazy import is left out first, so that the usual run never loads that engine. */
function importsOfTsEngine(sources: Sources): string[] {
  const create = (sources['matcher/create'] ?? '').replace("await import('./ts/ts-matcher.js')", '');
  return importsOf({ ...sources, 'matcher/create': create })
    .filter(({ from, to }) => to.startsWith('matcher/ts/') && !from.startsWith('matcher/ts/'))
    .map(show);
}

test('every module is in a layer, and every layer has a module', () => {
  expect(Object.keys(SOURCES).filter((path) => layerOf(path) < 0)).toEqual([]);
  expect(new Set(Object.keys(SOURCES).map(layerOf)).size).toBe(LAYERS.length);
});

test('imports run one way', () => {
  expect(importsFromLaterLayers({ 'base/a': "await import('../jobs/b.js');" })).toEqual(['base/a > jobs/b']);
  expect(importsFromLaterLayers(SOURCES)).toEqual([]);
});

test('no imports form a circle', () => {
  const circle = { a: "import type { B } from './b.js';", b: "export * from './c.js';", c: "import './a.js';" };
  expect(circles(circle)).toEqual(['a > b > c > a']);
  expect(circles(SOURCES)).toEqual([]);
});

test('the core is free of Node', () => {
  const sources = {
    'audit/a': "import 'node:fs'; import 'path'; import '../input/b.js'; let c: Buffer = process.argv;",
    'audit/b': '// A Buffer in a comment.',
    'input/b': "import 'node:fs';",
  };
  expect(nodeInCore(sources)).toEqual([
    'audit/a > node:fs',
    'audit/a > path',
    'audit/a > input/b',
    'audit/a uses Buffer',
    'audit/a uses process',
  ]);
  expect(nodeInCore(SOURCES)).toEqual([]);
});

test('only one lazy import leads into the TypeScript engine', () => {
  const eager = { 'matcher/create': "import { TsMatcher } from './ts/ts-matcher.js';" };
  expect(importsOfTsEngine(eager)).toEqual(['matcher/create > matcher/ts/ts-matcher']);
  expect(importsOfTsEngine(SOURCES)).toEqual([]);
});
