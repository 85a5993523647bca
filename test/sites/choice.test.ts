import { expect, test } from 'vitest';
import { SiteChoice } from '../../src/audit/sites.js';
import { Rulebook, soleVersion } from '../../src/rules/sites/rulebook.js';

test.each([
  ['https://Shop.example:8443/robots.txt', 'shop.example'],
  ['https://bücher.example/robots.txt', 'xn--bcher-kva.example'],
  ['https://shop.example./robots.txt', 'shop.example'],
])('the robots.txt at %s belongs to %s, though another host is busier', (url, host) => {
  const hosts = new Map(Object.entries({ 'blog.example': 100, [host]: 1 }));
  expect(new SiteChoice(new Rulebook([soleVersion('', url)]), hosts).main).toBe(host);
});
