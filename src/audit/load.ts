// Whose the requests are: crawlers', disguised crawlers' or browsers'.
import { sumBy } from '../base/collections.js';
import { HOUR, MINUTE, secondsOf } from '../base/time.js';
import { Rulebook } from '../rules/sites/rulebook.js';
import type { BrowserTraffic } from '../tally/browser-traffic.js';
import { Axis } from './detail/axis.js';
import type { AuditResult, InputSummary, LoadTimelines } from './result.js';
import { SiteChoice } from './sites.js';

export function auditLoad(
  traffic: BrowserTraffic,
  input: InputSummary,
  choice: SiteChoice,
  rulebook: Rulebook,
): Pick<AuditResult, 'load' | 'disguised'> {
  const { canTell, blindSpots } = traffic;
  const disguised = traffic.findings.map((finding) => {
    // The scan judges every host by the robots.txt that has none, and only the audit knows whose that is.
    if (choice.timelineOf(finding.site).length === 0) return { ...finding, disallowed: 0, rules: [] };
    return {
      ...finding,
      rules: finding.rules.map((rule) => ({ ...rule, text: rulebook.textOf(rule.version, rule.line) })),
    };
  });
  const found = sumBy(disguised, ({ requests }) => requests);
  const browsers = Math.max(0, input.requests - input.crawlerRequests - found);
  return {
    load: {
      crawlers: input.crawlerRequests,
      disguised: found,
      browsers,
      canTell,
      blindSpots,
      // The input's counts may cover more than the period of a stored tally.
      ofBrowsers: { ...traffic.browsers, requests: Math.min(browsers, traffic.browsers.requests || browsers) },
    },
    disguised,
  };
}

export function loadTimelines({ hours, minutes }: BrowserTraffic, period: AuditResult['period']): LoadTimelines | null {
  if (!period) return null;
  const axis = new Axis(secondsOf(period.from), secondsOf(period.until), minutes ? MINUTE : HOUR);
  const { browsers, findings } = minutes ?? hours;
  return { axis: axis.describe(), browsers: axis.spread(browsers), disguised: findings.map((own) => axis.spread(own)) };
}
