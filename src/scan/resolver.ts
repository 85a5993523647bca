// Answers a matcher's questions, and remembers what its numbers stand for.
import { canonicalHost } from '../base/endpoints.js';
import { parseTime, type TimeParsing } from '../formats/times.js';
import type { Resolver, RulesInForce } from '../matcher/matcher.js';
import { Answer, Question } from '../matcher/protocol.js';
import { Catalog } from '../rules/crawlers/catalog.js';
import { Classifier } from '../rules/crawlers/classifier.js';
import { NO_AGENT, type Crawler, type Prefilter } from '../rules/crawlers/types.js';
import { BoundedTable, BOUNDS } from './bounded-table.js';
import { Contexts } from './contexts.js';
import { peerAddress } from './forwarded.js';
import { openRules, unfoldedBy, type ScanRules } from './rules.js';
import { Rulings } from './rulings.js';

const MOST_DESCRIBED = 1000;

export class ScanResolver implements Resolver {
  readonly sites: BoundedTable;
  readonly crawlers: BoundedTable;
  readonly addresses = new BoundedTable(BOUNDS.addresses);
  readonly noAgent: number;
  readonly rulings: Rulings;
  readonly prefilters: readonly Prefilter[];
  /** How the current file's times are read. */
  times: TimeParsing = {};
  private readonly contexts: Contexts;
  private readonly catalog: Catalog;
  private readonly classifier: Classifier;
  /** The first crawlers, by number. They are kept because the matcher asks for a crawler's rules again on each new host. */
  private readonly described = new Array<Crawler | undefined>(MOST_DESCRIBED);

  constructor(rules: ScanRules) {
    const { rulebook, catalog } = openRules(rules);
    const unfolded = unfoldedBy(rules);
    this.sites = new BoundedTable(BOUNDS.sites, unfolded.hosts);
    this.crawlers = new BoundedTable(BOUNDS.crawlers, unfolded.crawlers);
    this.catalog = catalog;
    this.classifier = new Classifier(catalog, [...rulebook.agentNames(), ...(rules.moreNames ?? [])]);
    this.prefilters = this.classifier.prefilters;
    this.contexts = new Contexts(rulebook);
    this.rulings = new Rulings(this.contexts);
    this.noAgent = this.crawlers.numberOf(NO_AGENT);
    // The empty text takes number 0 in both tables: it stands for a line without a host, or without an address.
    this.sites.numberOf('');
    this.addresses.numberOf('');
  }

  resolve(question: Question, text: string): number {
    if (question === Question.Address) return this.addresses.numberOf(peerAddress(text));
    if (question === Question.Host) return this.sites.numberOf(canonicalHost(text));
    const name = this.classifier.nameSuspect(text);
    return name === null ? Answer.Person : this.crawlers.numberOf(name);
  }

  parseTime(text: string): number {
    return parseTime(text, this.times);
  }

  selectRules(site: number, crawler: number, time: number): RulesInForce {
    return this.contexts.select(this.sites.at(site) || null, this.describe(crawler), time);
  }

  describe(crawler: number): Crawler {
    // What poses as a browser falls under `*`, as a request without a user-agent does.
    if (crawler === Answer.Person) crawler = this.noAgent;
    const described = this.described.at(crawler) ?? this.catalog.describe(this.crawlers.at(crawler));
    if (crawler < MOST_DESCRIBED) this.described[crawler] = described;
    return described;
  }
}
