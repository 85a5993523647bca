// Rate limits in nginx's words.
import { CRAWLER_PER_MINUTE } from '../../answers/block/limits.js';
import type { BlockList, Condition, LimitRule } from '../../answers/block/result.js';
import { BURST } from '../../disguises/rate-limit.js';
import { explained, indented } from './comments.js';
import { CONTINUE_PAGE, RETRY_AFTER } from './limits.js';

const VARIABLES: Record<Condition['field'], string> = {
  host: '$host',
  url: '$request_uri',
  referrer: '$http_referer',
  userAgent: '$http_user_agent',
};
const INHERITED = [
  '# A server or location block with a limit_req of its own does not inherit these two, nor one with an add_header of',
  '# its own this one: repeat them there. If the http block has a limit_req_status already, remove that one.',
  `limit_req zone=crawlwatch_fleet burst=${BURST} nodelay;`,
  `limit_req zone=crawlwatch_crawler burst=${BURST} nodelay;`,
  'add_header Retry-After $crawlwatch_retry_after always;',
  'limit_req_status 429;',
];
const PAGE_PATH = '/.crawlwatch-429';

export const block = (head: string, lines: readonly string[]): string[] => [`${head} {`, ...indented(lines), '}'];

/**
 * For the http block. `$crawlwatch_sort` is always empty, and working it out sets the zones' keys. So only the servers
 * that ask for `$crawlwatch_refuse` are limited, and no map runs after a location has matched, which would wipe its `$1`.
 * The zones are in every list, so that the lines that a site has repeated load with any.
 */
export function limitMaps({ limits, againstDisguised }: BlockList): string[][] {
  const fleetRate = Math.max(1, ...limits.map(({ kind, perMinute }) => (kind === 'fleet' ? perMinute : 0)));
  const keys = limits.map((_, index) => `$cw_${index + 1}_1`).join('');
  return [
    ...limits.map((rule, index) => chainOfMaps(rule, index + 1)),
    [
      '# The first limit that a request matches counts it.',
      ...block(`map "${keys}" $crawlwatch_sort`, [
        'default "";',
        '"~^f(?<crawlwatch_fleet>[0-9]+)" "";',
        '"~^c(?<crawlwatch_crawler>[0-9]+)" "";',
      ]),
      ...block('map $status:$crawlwatch_fleet$crawlwatch_crawler $crawlwatch_retry_after', [
        'default "";',
        `"~^429:." ${RETRY_AFTER};`,
      ]),
      `limit_req_zone $crawlwatch_fleet zone=crawlwatch_fleet:1m rate=${fleetRate}r/m;`,
      `limit_req_zone $crawlwatch_crawler zone=crawlwatch_crawler:1m rate=${CRAWLER_PER_MINUTE}r/m;`,
    ],
    // A clash with the site's own directives is to show when the list is first loaded, and not on the night of a flood.
    againstDisguised || limits.length > 0 ? INHERITED : [],
  ];
}

/** Each map leads to the next if its condition holds, and the last to the limit's key. */
function chainOfMaps(rule: LimitRule, number: number): string[] {
  const maps = rule.conditions.flatMap(({ field, patterns, ignoreCase, negated }, index) => {
    const isLast = index === rule.conditions.length - 1;
    const next = isLast ? `${rule.kind[0]}${number}` : `$cw_${number}_${index + 2}`;
    const [found, otherwise] = negated ? ['""', next] : [next, '""'];
    return block(`map ${VARIABLES[field]} $cw_${number}_${index + 1}`, [
      `default ${otherwise};`,
      ...patterns.map((pattern) => `"~${ignoreCase ? '*' : ''}${pattern}" ${found};`),
    ]);
  });
  return explained([rule], ...maps);
}

/** For a server block, which cannot declare a zone. The header is set in a location, so that it displaces none of the site's. */
export function limitTests(limits: readonly LimitRule[]): string[][] {
  if (limits.length === 0) return [];
  const tests = limits.map((rule) => [
    ...explained([rule]),
    'set $crawlwatch_alike 1;',
    ...rule.conditions.map(({ field, patterns, ignoreCase, negated }) => {
      const fails = `${negated ? '' : '!'}~${ignoreCase ? '*' : ''}`;
      return `if (${VARIABLES[field]} ${fails} "${patterns.join('|')}") { set $crawlwatch_alike 0; }`;
    }),
    `if ($crawlwatch_alike) { rewrite ^ ${PAGE_PATH} last; }`,
  ]);
  const page = block(`location = ${PAGE_PATH}`, [
    'internal;',
    'default_type text/html;',
    `add_header Retry-After ${RETRY_AFTER} always;`,
    `return 429 "${CONTINUE_PAGE}";`,
  ]);
  return [...tests, page];
}
