// How reports group crawlers: by verdict, except that breaking no rule earns an impostor or a probe no praise.
import type { AuditResult, CrawlerRow, Verdict } from '../audit/result.js';

const CLEAN_TITLES = {
  clean: 'Kept the rules',
  impostor: 'Impostors that broke no rule',
  scanner: 'Scanners that broke no rule',
  failing: 'Asked mostly for missing or closed pages',
};

export type Standing = Verdict | keyof typeof CLEAN_TITLES;

export function withVerdict({ crawlers }: AuditResult, verdict: Verdict): CrawlerRow[] {
  return crawlers.filter((row) => row.verdict === verdict);
}

/** The violators that the site does not refuse. */
export function stillViolating(result: AuditResult): CrawlerRow[] {
  return withVerdict(result, 'violator').filter(({ refusal }) => !refusal);
}

export function standingOf({ verdict, identity, kind, operator, cost, requests, robotsTxt }: CrawlerRow): Standing {
  if (verdict !== 'clean') return verdict;
  if (identity === 'impostor') return 'impostor';
  if (kind === 'scanner') return 'scanner';
  // A probe for /.env names no operator. That a site lacks a robots.txt says nothing about a client.
  const errors = cost.waste.clientErrors.requests - robotsTxt.fetches;
  return (operator === null || kind === 'tool') && errors * 2 > requests - robotsTxt.fetches ? 'failing' : 'clean';
}

/** The crawlers that broke no rule, under their headings. */
export function cleanGroups({ crawlers }: AuditResult): { standing: string; title: string; rows: CrawlerRow[] }[] {
  return Object.entries(CLEAN_TITLES).map(([standing, title]) => ({
    standing,
    title,
    rows: crawlers.filter((row) => standingOf(row) === standing),
  }));
}
