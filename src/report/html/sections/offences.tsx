// The lines of robots.txt that one crawler went against, each with log lines that show it.
import type { ComponentChildren } from 'preact';
import type { CrawlerRow, LoggedAt, RobotsCitation } from '../../../audit/result.js';
import { counted, moment, number } from '../../../base/words.js';
import { describePace } from '../../text/evidence.js';
import { versionName } from '../../words.js';
import { Code, More } from '../parts/text.js';
import type { View } from '../view.js';

const MOST = { rules: 4, examples: 3 };

interface Offence {
  rule: RobotsCitation;
  what: string;
  requests: number;
  unexcused: number;
  remark?: string;
  lines: { at: LoggedAt; text: ComponentChildren }[];
}

export function Offences({ row, view, most = MOST }: { row: CrawlerRow; view: View; most?: typeof MOST }) {
  return (
    <>
      {listOffences(row, most).map(({ rule, what, requests, unexcused, remark, lines }) => (
        <div class="offence">
          <p>
            <b class={unexcused > 0 ? 'bad' : undefined}>{`${number(requests)} ${what}`}</b>
            {unexcused < requests && `, ${unexcused === 0 ? 'all' : number(requests - unexcused)} excused`}{' '}
            <Code text={rule.text} />{' '}
            <small>{`${versionName(view.result.robots, rule.version)} line ${rule.line}`}</small>
          </p>
          {remark && <p>{remark}</p>}
          <ul>
            {lines.map(({ at, text }) => (
              <li>
                <time>{moment(at.time)}</time> <span>{text}</span> <Code text={view.labels.position(at)} />
              </li>
            ))}
          </ul>
        </div>
      ))}
      <More count={row.rules.length - most.rules} noun="rule" />
    </>
  );
}

function listOffences({ rules, pace, hours, crawlDelay }: CrawlerRow, most: typeof MOST): Offence[] {
  const ranked = rules.toSorted((a, b) => b.unexcused - a.unexcused).slice(0, most.rules);
  const offences = ranked.map((rule): Offence => {
    const lines: Offence['lines'] = rule.examples
      .slice(0, most.examples)
      .map((at) => ({ at, text: <Code text={`${at.status} ${at.method} ${at.path}`} /> }));
    if (rule.unexcused > 0 && rule.unexcused < rule.requests)
      lines.push({ at: rule.first, text: 'First without an excuse' });
    return { rule, what: 'disallowed', requests: rule.requests, unexcused: rule.unexcused, lines };
  });
  for (const rule of pace?.rules ?? []) {
    const isMain = rule.version === pace?.version;
    const busiest = isMain ? pace.busiestMinute : null;
    offences.push({
      ...rule,
      rule,
      what: 'too fast',
      remark: isMain && crawlDelay !== null ? describePace(crawlDelay, pace) : undefined,
      lines: [
        { at: rule.first, text: 'First too fast' },
        ...(busiest ? [{ at: busiest.first, text: `Busiest minute: ${counted(busiest.requests, 'request')}` }] : []),
      ],
    });
  }
  for (const rule of hours?.rules ?? [])
    offences.push({ ...rule, rule, what: 'off hours', lines: [{ at: rule.first, text: 'First outside the hours' }] });
  return offences;
}
