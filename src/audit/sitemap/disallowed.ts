// The listed pages that robots.txt keeps search engines from.
import { append } from '../../base/collections.js';
import type { Crawler } from '../../rules/crawlers/types.js';
import { ANY_AGENT, directivesFor } from '../../rules/robots/directives.js';
import { isRobotsPath } from '../../rules/robots/normalise.js';
import { allows, winnerFor } from '../../rules/robots/trie-walk.js';
import { trieOf, type RuleTrie } from '../../rules/robots/trie.js';
import type { RobotsFile, Rule } from '../../rules/robots/types.js';
import type { UrlTable } from '../../tally/url-table.js';
import type { DisallowedPage } from './result.js';

export class DisallowingRules {
  /** Who reads each group's rules. */
  private readonly readers: Map<readonly Rule[], string[]>;
  private readonly tries: RuleTrie[];

  constructor(
    robots: RobotsFile,
    searchCrawlers: readonly Crawler[],
    private readonly table: UrlTable,
  ) {
    this.readers = new Map([[directivesFor(robots, ANY_AGENT).rules, ['*']]]);
    for (const crawler of searchCrawlers) append(this.readers, directivesFor(robots, crawler).rules, crawler.name);
    this.tries = Array.from(this.readers.keys(), trieOf);
  }

  disallow(url: number): boolean {
    const { bytes, starts } = this.table.urls;
    const isAllowed = this.tries.every((trie) => allows(trie, bytes, starts[url], starts[url + 1]));
    return !isAllowed && !isRobotsPath(this.table.textOf(url));
  }

  against(url: number): DisallowedPage['rules'] {
    const path = this.table.textOf(url);
    const found: DisallowedPage['rules'] = [];
    for (const [rules, crawlers] of this.readers) {
      const rule = winnerFor(rules, path);
      if (!rule || rule.allow) continue;
      const same = found.find(({ line }) => line === rule.line);
      if (same) same.crawlers.push(...crawlers);
      else found.push({ line: rule.line, text: rule.text, crawlers: [...crawlers] });
    }
    return found;
  }
}
