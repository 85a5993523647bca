import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderJson } from '../../src/report/json.js';
import { TextPage, PLAIN } from '../../src/report/text/page.js';
import { fit, printable, widthOf } from '../../src/report/text/printable.js';

const ACTIVE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u;
const unit = fc.oneof(
  fc.constantFrom('\x1b', '\x9b', '\r', '\n', '\u202e', '\u2066', '\u2028', '\u0301', '茶', '🍵', ' ', 'a'),
  fc.string({ unit: 'binary', maxLength: 1 }),
);
const anyText = fc.string({ unit, maxLength: 200, size: 'max' });
const SEEDED = { seed: 1, numRuns: 200 };

test.each([
  ['/a\x1b[2J', '/a\\x1b[2J'],
  ['a\r\nb', 'a\\x0d\\x0ab'],
  ['\x9b31m', '\\x9b31m'],
  ['/\u202efdp.exe', '/\\u{202e}fdp.exe'],
  ['/café/茶', '/café/茶'],
])('%j is printed as %s', (text, printed) => {
  expect(printable(text)).toBe(printed);
});

test('a wide character takes two columns and an accent none', () => {
  expect(['茶茶', 'e\u0301', '🍵'].map(widthOf)).toEqual([4, 1, 2]);
  expect(fit('茶茶茶茶', 6)).toBe('茶茶…');
});

test('no text can overflow a page or act on the terminal', () => {
  const property = fc.property(anyText, anyText, (first, second) => {
    const page = new TextPage(PLAIN);
    page.line([first, second], 2);
    page.spread(first, second, 4);
    page.paragraph(first, 2, 'Note: ');
    page.table([first], (name) => [
      ['A', name],
      ['N', '1,000'],
      ['B', second, 'text'],
    ]);
    for (const line of page.toString().split('\n')) {
      expect(line).not.toMatch(ACTIVE);
      expect(widthOf(line)).toBeLessThanOrEqual(PLAIN.width);
    }
  });
  fc.assert(property, SEEDED);
});

test('JSON keeps any text, with nothing in it that acts on a terminal', () => {
  const property = fc.property(anyText, (text) => {
    const json = renderJson(text).trimEnd();
    expect(JSON.parse(json)).toBe(text);
    expect(json).not.toMatch(ACTIVE);
  });
  fc.assert(property, SEEDED);
});
