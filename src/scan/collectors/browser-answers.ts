// Answers what the loops over browsers' lines ask, and remembers what the numbers in their rows stand for.
import { countsAsServed, isRedirect, isRefusal, NOT_MODIFIED } from '../../base/statuses.js';
import { classOfAgent, loadsAssets } from '../../disguises/agents.js';
import type { RuleLine } from '../../disguises/browser-rows.js';
import { isPageShape, isTracking } from '../../disguises/shapes.js';
import type { Matcher } from '../../matcher/matcher.js';
import { Escapes } from '../../matcher/protocol.js';
import { senderOfReferrer, senderOfTag } from '../../rules/crawlers/referrers.js';
import { NO_VERSION } from '../../rules/sites/rulebook.js';
import { RulingFlag } from '../../tally/ruling.js';
import { TextTable } from '../../tally/texts.js';
import { Ask, StatusFlag } from '../loops/work.js';
import { Rulings } from '../rulings.js';
import { textOf } from '../span-text.js';
import type { Batch } from './collector.js';

/** Past these limits, further shapes are all '', and further rules are not named. */
const MOST = { shapes: 500_000, rules: 0xffff };
const NO_CONTENT = 204;
const TAG_NAME = 'utm_source=';

export class BrowserAnswers {
  readonly shapes = new TextTable();
  readonly rules: RuleLine[] = [{ version: NO_VERSION, line: 0 }];
  /** By ruling: its number among `rules`. */
  private readonly ruleNumbers: number[] = [];

  constructor(private readonly rulings: Rulings) {
    this.shapes.numberOf('');
  }

  answer({ matcher, escapes }: Batch, question: Ask, start: number, end: number): number {
    if (question === Ask.Rule) return this.numberOfRule(matcher, start);
    if (question === Ask.Shape) return this.describeShape(matcher.bytes, start, end);
    const isAsLogged = question === Ask.AgentClass || question === Ask.SenderOfReferrer;
    const text = textOf(matcher.bytes, start, end, isAsLogged ? escapes : Escapes.None);
    if (question === Ask.AgentClass) return classOfAgent(text) * 2 + Number(loadsAssets(text));
    if (question === Ask.SenderOfReferrer) return senderOfReferrer(text);
    if (question === Ask.Tracking) return Number(isTracking(text));
    return text.startsWith(TAG_NAME) ? senderOfTag(text.slice(TAG_NAME.length)) + 1 : 0;
  }

  private describeShape(bytes: Uint8Array, start: number, end: number): number {
    const { shapes } = this;
    shapes.isClosed = shapes.length >= MOST.shapes;
    const shape = Math.max(0, shapes.numberOfBytes(bytes, start, end));
    return shape * 2 + Number(isPageShape(shapes.at(shape)));
  }

  private numberOfRule(matcher: Matcher, record: number): number {
    const number = this.rulings.numberOf(matcher, record);
    const { version, line, flags } = this.rulings.all[number];
    if (!(flags & RulingFlag.Disallowed)) return 0;
    return (this.ruleNumbers[number] ??= this.rules.length < MOST.rules ? this.rules.push({ version, line }) - 1 : 0);
  }
}

export function flagsOfStatus(status: number): number {
  return (
    (status >= 500 ? StatusFlag.ServerError : 0) |
    (isRefusal(status) ? StatusFlag.Refused : 0) |
    (countsAsServed(status) ? StatusFlag.Arrived : 0) |
    (isRedirect(status) || status === NO_CONTENT || status === NOT_MODIFIED ? StatusFlag.NeedsNoAssets : 0)
  );
}
