import fc from 'fast-check';
import { expect, test } from 'vitest';
import { busiest } from '../../src/tally/busiest.js';
import { Texts, TextTable } from '../../src/tally/texts.js';

const text = fc.string({ unit: fc.constantFrom('a', 'b', '.', '\0', 'é', '語'), maxLength: 5 });
const texts = fc.array(text, { maxLength: 400, size: 'max' });

test('a table numbers texts as they first come, from strings or from another list', () => {
  const property = fc.property(texts, (all) => {
    const distinct = [...new Set(all)];
    const [table, list] = [new TextTable(), Texts.of(all)];
    const numbers = all.map((each, index) => (index % 2 ? table.numberOf(each) : table.adopt(list, index)));
    expect(numbers).toEqual(all.map((each) => distinct.indexOf(each)));
    expect(numbers.map((number) => table.at(number))).toEqual(all);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('the busiest are those that a plain sort puts first', () => {
  const property = fc.property(texts, fc.integer({ min: 1, max: 150 }), (all, most) => {
    const distinct = [...new Set(all)];
    const requests = Float64Array.from(distinct, (each) => all.filter((other) => other === each).length - 1);
    const sorted = [...distinct.keys()]
      .filter((number) => requests[number] > 0)
      .sort((a, b) => requests[b] - requests[a] || (distinct[a] < distinct[b] ? -1 : 1));
    expect(busiest(Texts.of(distinct), (number) => requests[number], most)).toEqual(sorted.slice(0, most));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a table numbers texts after others that it added without a look-up', () => {
  const table = new TextTable();
  const { bytes, starts, length } = Texts.of(Array.from({ length: 100 }, (_, index) => `/${index % 2}`));
  table.addAll(bytes, starts, starts.subarray(1), new Int32Array(length));
  const later = Array.from({ length: 600 }, (_, index) => table.numberOf(`/${index % 300}`));
  expect(later).toEqual(later.map((_, index) => length + (index % 300)));
  expect([table.at(99), table.at(399)]).toEqual(['/1', '/299']);
});
