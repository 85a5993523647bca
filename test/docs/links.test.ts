import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { PAGES, readPage } from '../support/manual.js';
import { ROOT } from '../support/scratch.js';

function tokens(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readPage(page)), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
const anchors = (page) =>
  tokens(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const localLinks = (page) =>
  tokens(page, 'link', 'image')
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => href.split('#'))
    .map(([file, anchor]) => ({ file: file ? posix.join(posix.dirname(page), file) : page, anchor }));

const resolves = ({ file, anchor }) => existsSync(join(ROOT, file)) && (!anchor || anchors(file).includes(anchor));

test.each(PAGES)('every link and anchor in %s resolves', (page) => {
  expect(localLinks(page).filter((link) => !resolves(link))).toEqual([]);
});

test('a link to a missing page or heading is noticed', () => {
  expect(localLinks('docs/nightly.md')).toContainEqual({ file: 'docs/input.md', anchor: 'limits' });
  expect(
    [
      { file: 'docs/none.md', anchor: '' },
      { file: 'docs/input.md', anchor: 'none' },
    ].filter(resolves),
  ).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = localLinks('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});
