// The digest's two steps in a nightly run: one inside its transaction, and the posting after it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { NightlyResult } from '../answers/digest/changes.js';
import { digest } from '../answers/digest/digest.js';
import { post, slackMessage } from './webhook.js';
import type { OffenceList } from '../audit/offence-list.js';
import type { AuditResult } from '../audit/result.js';
import { UserError } from '../base/errors.js';
import { isoTime } from '../base/time.js';
import { counted, minute } from '../base/words.js';
import { MOST_POSTS, StoredDigest } from '../history/state/digest.js';
import { changeState } from '../history/state/open.js';
import type { RobotsUpdate } from '../history/state/robots.js';
import type { State } from '../history/state/state.js';
import { renderDigest, summarise } from '../report/text/digest.js';
import { openRules, type ScanRules } from '../scan/rules.js';
import type { Tally } from '../tally/tally.js';
import { gatherPastLoad } from './past-load.js';
import { recheck, type NearbyDays } from './recheck.js';

/** Slack wraps lines itself. */
const SLACK_LOOK = { colour: false, width: 500 };
/** Slack takes one message a second. */
const MILLIS_BETWEEN_POSTS = 1000;

/** One run, once all of it has been stored. */
export interface StoredRun {
  /** Its id in `runs`. */
  run: number;
  /** When it began, in seconds. */
  time: number;
  robots: RobotsUpdate;
  rules: ScanRules;
  /** The lines that it read. */
  tally: Tally;
  /** Their audit. */
  result: AuditResult;
  /** Undefined unless they were asked for. */
  offences?: OffenceList;
  /** What earlier runs stored of the days around those lines. */
  before: NearbyDays;
}

export interface DigestedRun extends StoredRun {
  result: NightlyResult;
  /** How many digests wait for the webhook, and how many this run gave up on. */
  posts: { waiting: number; dropped: number };
}

export async function digestRun(state: State, night: StoredRun, hasWebhook: boolean): Promise<DigestedRun> {
  const { tally, rules, robots, time } = night;
  const stored = new StoredDigest(state.database);
  const known = stored.recall();
  const { crawlers, cleared } = await recheck(state, night, known.standings);
  const found = { result: { ...night.result, crawlers }, cleared, tally, past: gatherPastLoad(state, night) };
  const input = { ...found, ...openRules(rules), robotsWarnings: robots.warnings, now: time };
  const { changes, memory } = digest(input, known);
  stored.remember(memory);
  const result = { ...night.result, changes };
  let dropped = 0;
  if (hasWebhook && changes.eventful) {
    // It may be posted days later.
    const text = `crawlwatch, ${minute(isoTime(time))} UTC\n${renderDigest(result, SLACK_LOOK)}`;
    dropped = stored.enqueue(slackMessage(summarise(changes), text));
  }
  return { ...night, result, posts: { waiting: stored.queue().length, dropped } };
}

/** Posts in order, up to the first failure, and returns what went wrong. The lock keeps two runs from both posting. */
export async function postDigests(folder: string, url: string, posts: DigestedRun['posts']): Promise<string[]> {
  const failures: string[] = [];
  if (posts.dropped > 0) failures.push(`The webhook's queue holds ${MOST_POSTS} digests, so the oldest was dropped.`);
  if (posts.waiting === 0) return failures;
  try {
    await changeState(folder, async ({ database }) => {
      const stored = new StoredDigest(database);
      const queue = stored.queue();
      for (const [index, waiting] of queue.entries()) {
        if (index > 0) await sleep(MILLIS_BETWEEN_POSTS);
        const failure = await post(url, waiting.body);
        if (failure !== null) {
          const left = counted(queue.length - index, 'digest');
          failures.push(`Cannot post to the webhook: ${failure} The next run tries again, with ${left} waiting.`);
          return;
        }
        stored.dequeue(waiting);
      }
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    failures.push(`The run was stored, but its digest still waits for the webhook.\n${error.message}`);
  }
  return failures;
}
