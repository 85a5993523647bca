// Narrows what one scan found to a period. Only requests are kept by the hour, so other figures shrink in proportion.
import { maxOf, sumBy } from '../base/collections.js';
import { HOUR, isoTime, secondsOf } from '../base/time.js';
import type { BrowserTraffic, Burden, DisguisedFinding, HourCount } from '../tally/browser-traffic.js';
import type { Period } from '../tally/tally.js';

/** A few people are counted with every fleet, so hours with less than this share of its busiest do not show that it came. */
const LEAST_OF_PEAK = 0.05;

export function trafficDuring(traffic: BrowserTraffic, period: Period): BrowserTraffic {
  const kept = traffic.findings.flatMap((finding, index) => {
    const all = traffic.hours.findings[index];
    const seen = { since: secondsOf(finding.firstSeen), until: secondsOf(finding.lastSeen) + 1 };
    if (seen.since >= period.since && seen.until <= period.until) return [{ finding, hours: all }];
    const hours = hoursDuring(all, period, seen);
    if (hours.length === 0 || (finding.from === null && busiest(hours) < busiest(all) * LEAST_OF_PEAK)) return [];
    const first = Math.max(seen.since, Math.ceil(period.since), hours[0][0]);
    const last = Math.min(seen.until, Math.ceil(period.until), hours[hours.length - 1][0] + HOUR) - 1;
    const narrowed = {
      ...shrinkFinding(finding, total(hours)),
      peakPerMinute: peak(hours),
      firstSeen: isoTime(first),
      lastSeen: isoTime(last),
      began: isoTime(Math.min(last, Math.max(first, secondsOf(finding.began)))),
    };
    return [{ finding: narrowed, hours }];
  });
  const browsers = hoursDuring(traffic.hours.browsers, period);
  const { referrals } = traffic;
  const isWhole = total(browsers) === total(traffic.hours.browsers);
  return {
    ...traffic,
    findings: kept.map(({ finding }) => finding),
    browsers: isWhole
      ? traffic.browsers
      : { ...shrink(traffic.browsers, total(browsers)), peakPerMinute: peak(browsers) },
    referrals: referrals && {
      ...referrals,
      byOperator: referrals.byOperator.map(({ operator, hours }) => ({ operator, hours: hoursDuring(hours, period) })),
    },
    hours: { browsers, findings: kept.map(({ hours }) => hours) },
  };
}

/** Estimates may add up to more than the `requests` that the logs have with browsers' user-agents. */
export function limitFindings(traffic: BrowserTraffic, requests: number): BrowserTraffic {
  const found = sumBy(traffic.findings, (finding) => finding.requests);
  if (found <= requests) return traffic;
  const findings = traffic.findings.map((each) => shrinkFinding(each, Math.floor((each.requests * requests) / found)));
  const isLeft = (_: unknown, at: number): boolean => findings[at].requests > 0;
  const hours = traffic.hours.findings.map((own) =>
    own.map(([start, count, peak]): HourCount => [start, Math.round((count * requests) / found), peak]),
  );
  return { ...traffic, findings: findings.filter(isLeft), hours: { ...traffic.hours, findings: hours.filter(isLeft) } };
}

/** The requests of an hour are taken to be spread evenly over its part of `seen`. */
function hoursDuring(hours: readonly HourCount[], period: Period, seen?: Period): HourCount[] {
  return hours.flatMap(([start, requests, peakPerMinute]): HourCount[] => {
    const since = Math.max(start, seen?.since ?? 0);
    const until = Math.min(start + HOUR, seen?.until ?? Infinity);
    const inside = Math.min(until, period.until) - Math.max(since, period.since);
    const count = inside > 0 ? Math.round((requests * inside) / (until - since)) : 0;
    return count > 0 ? [[start, count, Math.min(count, peakPerMinute)]] : [];
  });
}

function shrinkFinding(finding: DisguisedFinding, requests: number): DisguisedFinding {
  const part = (count: number): number => Math.round((count * requests) / finding.requests);
  const parts = <Item extends { requests: number }>(items: readonly Item[]): Item[] =>
    items.map((item) => ({ ...item, requests: part(item.requests) })).filter((item) => item.requests > 0);
  return {
    ...finding,
    ...shrink(finding, requests),
    disallowed: part(finding.disallowed),
    rules: parts(finding.rules),
    shapes: parts(finding.shapes),
    clients: finding.from === null ? Math.max(1, part(finding.clients)) : Math.min(finding.clients, requests),
    estimate: true,
  };
}

function shrink(burden: Burden, requests: number): Burden {
  const part = (count: number): number => Math.round((count * requests) / Math.max(1, burden.requests));
  return {
    requests,
    bytes: part(burden.bytes),
    serverMillis: burden.serverMillis && part(burden.serverMillis),
    serverErrors: part(burden.serverErrors),
    refused: part(burden.refused),
    peakPerMinute: Math.min(requests, burden.peakPerMinute),
  };
}

const total = (hours: readonly HourCount[]): number => sumBy(hours, ([, requests]) => requests);
const busiest = (hours: readonly HourCount[]): number => maxOf(hours, ([, requests]) => requests);
const peak = (hours: readonly HourCount[]): number => maxOf(hours, ([, , perMinute]) => perMinute);
