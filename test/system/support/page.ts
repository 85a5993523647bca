// A site with long lists, long names and large figures, for the page's tests in each browser.
import { crawl, logLine } from '../../support/log-lines.js';

const letters = (at) => String.fromCharCode(97 + Math.floor(at / 26), 97 + (at % 26));

export const CROWDED = {
  log: [
    ...Array.from({ length: 90 }, (_, at) => logLine(`Example${letters(at)}SearchBot/1.0`, '/private/a')),
    logLine('bingbot', '/'),
    crawl('GPTBot', { count: 30, folder: '/private/' }),
  ].join(''),
  sitemap: Array.from({ length: 90 }, (_, at) => encodeURI(`https://shop.example/каталог/товар-${at}`)).join('\n'),
};
