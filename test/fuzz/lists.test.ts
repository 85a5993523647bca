import { expect } from 'vitest';
import { parseSitemap } from '../../src/load/sitemap-parser.js';
import { SitemapPages } from '../../src/audit/sitemap/listing.js';
import { formatList, parseList } from '../../src/load/address-lists.js';
import { decodeText } from '../../src/load/robots-file.js';
import { bytesOf, fuzz, outcomeOf } from './fuzz.js';

const SITEMAPS = [
  '<?xml version="1.0"?>\n<urlset><url><loc>https://tea.example/a?b=1&amp;c</loc></url><url><loc><![CDATA[/é]]></loc></url></urlset>',
  '<s:sitemapindex xmlns:s="x"><s:sitemap><s:loc>https://tea.example:8080/1.xml</s:loc></s:sitemap></s:sitemapindex>',
  '# pages\nhttps://tea.example/a\r\nhttps://[::1]/b%2f\n/c\n',
];
const XML_WORDS = ['<loc>', '</url>', '<!--', '<![CDATA[', '<!DOCTYPE a [', '&#x110000;', '&#0;', '&amp', '<?', 'xn--'];

fuzz('sitemaps', (dice) =>
  outcomeOf(() => {
    const listing = new SitemapPages();
    listing.add(parseSitemap(decodeText(bytesOf(dice.mutate(dice.pick(SITEMAPS), XML_WORDS)))).urls);
    for (const path of [...listing.hosts.values()].flat()) expect(path).toMatch(/^\/[!-~]*$/);
    return { refused: listing.hosts.size === 0 ? 'no URL' : undefined };
  }),
);

const LIST = JSON.stringify({
  creationTime: '2026-05-04T10:00:00.000000',
  prefixes: [{ ipv4Prefix: '192.0.2.0/24' }, { ipv6Prefix: '2001:db8::/64' }, '198.51.100.7'],
});

fuzz('an address list that is read can be saved and read again', async (dice) => {
  const inHtml = dice.oneIn(4);
  const text = inHtml ? `<pre>${LIST.replaceAll('"', '&quot;')}</pre>` : LIST;
  const list = await outcomeOf(() => parseList(bytesOf(dice.mutate(text, ['::ffff:', '/0', '/129', '%eth0'])), inHtml));
  if (!list.refused) expect(parseList(Buffer.from(formatList(list)))).toEqual(list);
  return list;
});
