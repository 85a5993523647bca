import { expect, test } from 'vitest';
import { readablePath } from '../../src/report/words.js';

test.each([
  ['/%D0%BA%D0%BE%D1%82?q=%e6%97%a5', '/кот?q=日'],
  ['/%F0%9F%8D%95/caf%C3%A9%20au%2Flait', '/🍕/café%20au%2Flait'],
  ['/%D0%BA%E2%80%AE%D0%BA%D0', '/к%E2%80%AEк%D0'],
])('the path %s is shown as %s', (path, shown) => {
  expect(readablePath(path)).toBe(shown);
});

test.each([
  ['controls', '/%1B%0A%C2%9B'],
  ['bidirectional marks', '/%E2%80%AE%E2%81%A6%D8%9C'],
  ['invisible characters', '/%E2%80%8B%C2%A0%C2%AD%E3%85%A4%E2%A0%80%EF%B8%8F%F3%A0%81%81'],
  ['a likeness of the slash', '/a%EF%BC%8Fb'],
  ['other encodings and broken UTF-8', '/%EA%EE%F2%C0%AF%ED%A0%80%'],
])('%s stay escaped', (_, path) => {
  expect(readablePath(path)).toBe(path);
});
