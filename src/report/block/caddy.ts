import type { BlockList, Condition, LimitRule } from '../../answers/block/result.js';
import { byAddressSet, explained, indented, serverFile } from './comments.js';
import { CONTINUE_PAGE, RETRY_AFTER, withoutCounting } from './limits.js';

const USAGE = [
  '# Import this file as the first line of a site block. If the site has handle or handle_path blocks, wrap the',
  '# import and them in one route block, so that Caddy keeps their order.',
  '# Behind a proxy or CDN, set trusted_proxies and change remote_ip to client_ip (Caddy 2.7 or later).',
];

/** The path before any rewrite. Caddy has not cleaned it, so `..` is ruled out. */
const NOT_EXEMPT = 'not vars_regexp {http.request.orig_uri.path} "^/(?:robots[.]txt|[.]well-known/(?:[.]?[^.])*)$"';

const MATCHERS: Record<Condition['field'], string> = {
  host: 'vars_regexp {http.request.host}',
  url: 'vars_regexp {http.request.orig_uri}',
  referrer: 'header_regexp Referer',
  userAgent: 'header_regexp User-Agent',
};

export function renderCaddy(whole: BlockList): string {
  const list = withoutCounting(whole);
  const rules = [
    ...list.agents.map((rule, index) =>
      explained([rule], ...refusal(`agent_${index + 1}`, `${MATCHERS.userAgent} "(?i)${rule.patterns.join('|')}"`)),
    ),
    ...byAddressSet(list.addresses, (set, index) => refusal(`address_${index + 1}`, `remote_ip ${set.join(' ')}`)),
    ...list.limits.map(tooMany),
  ];
  // Some versions refuse to import a file that holds only comments.
  return serverFile(list, 'Caddy', USAGE, rules.length > 0 ? rules : [['vars crawlwatch empty']]);
}

function refusal(name: string, condition: string): string[] {
  return handle(name, [condition, NOT_EXEMPT], ['respond 403']);
}

function tooMany(rule: LimitRule, index: number): string[] {
  // Caddy merges plain matchers of one type into "any of these", but keeps each `not` apart.
  const conditions = rule.conditions.map(
    ({ field, patterns, ignoreCase, negated }) =>
      `${negated ? 'not' : 'not not'} ${MATCHERS[field]} "${ignoreCase ? '(?i)' : ''}${patterns.join('|')}"`,
  );
  const answer = [
    `header Retry-After ${RETRY_AFTER}`,
    'header Content-Type text/html',
    `respond "${CONTINUE_PAGE}" 429`,
  ];
  return explained([rule], ...handle(`fleet_${index + 1}`, conditions, answer));
}

/** A bare `respond` would come after the site's own `handle` blocks. */
function handle(name: string, conditions: readonly string[], answer: readonly string[]): string[] {
  const matcher = `@crawlwatch_${name}`;
  return [`${matcher} {`, ...indented(conditions, '\t'), '}', `handle ${matcher} {`, ...indented(answer, '\t'), '}'];
}
