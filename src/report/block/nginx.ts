import type { BlockList } from '../../answers/block/result.js';
import { isIpv4, parseRange } from '../../base/addresses.js';
import { byAddressSet, explained, serverFile } from './comments.js';
import { withoutCounting } from './limits.js';
import { block, limitMaps, limitTests } from './nginx-limits.js';

const BEHIND_PROXY = '# Behind a proxy or CDN, addresses match only with set_real_ip_from and real_ip_header.';
const USAGE = [
  '# Include this file in the http block, and add this line to each server block:',
  '#     if ($crawlwatch_refuse) { return 403; }',
  BEHIND_PROXY,
  '# nginx accepts map_hash_bucket_size and map_hash_max_size only above the first map. Where they must come after',
  '# this file, use --format nginx-server, which has no map.',
];
const SERVER_USAGE = ['# Include this file in each server block.', BEHIND_PROXY];
/** `$uri` changes in an internal redirect, so the request's own is tested. It must not lead out of /.well-known/. */
const EXEMPT = '^/(?:robots[.]txt(?:[?]|$)|[.]well-known/(?![^?]*(?:[.][.]|%)))';

/** nginx works a map out once for a request, so an internal redirect of /robots.txt stays exempt. */
export function renderNginx(list: BlockList): string {
  const agents = list.agents.flatMap((rule) => explained([rule], ...rule.patterns.map((each) => `"~*${each}" 1;`)));
  const addresses = list.addresses.flatMap((rule) => explained([rule], `${rule.address} 1;`));
  return serverFile(list, 'nginx', USAGE, [
    block('map $http_user_agent $crawlwatch_agent', ['default "";', ...agents]),
    block('geo $crawlwatch_address', ['default "";', ...addresses]),
    ...limitMaps(list),
    block('map $crawlwatch_sort$uri $crawlwatch_refuse', [
      'default "$crawlwatch_agent$crawlwatch_address";',
      '"~^/robots[.]txt$" "";',
      '"~^/[.]well-known/" "";',
    ]),
  ]);
}

/** The same rules without a map, so that they load whatever the http block says about maps, and wherever. */
export function renderNginxServer(whole: BlockList): string {
  const list = withoutCounting(whole);
  const refuseIf = (condition: string, value = 1): string => `if (${condition}) { set $crawlwatch_refused ${value}; }`;
  const ranges = list.addresses.filter(({ address }) => address.includes('/'));
  const single = list.addresses.filter(({ address }) => !address.includes('/'));
  const tests = [
    ...list.agents.map((rule) =>
      explained([rule], ...rule.patterns.map((each) => refuseIf(`$http_user_agent ~* "${each}"`))),
    ),
    ...byAddressSet(single, (set) => [
      refuseIf(`$remote_addr ~ "^(?:::ffff:)?(?:${set.join('|').replaceAll('.', '[.]')})$"`),
    ]),
    ...ranges.map((rule) => explained([rule], refuseIf(`$binary_remote_addr ~ "${bytePattern(rule.address)}"`))),
  ];
  return serverFile(list, 'nginx', SERVER_USAGE, [
    ['set $crawlwatch_refused 0;', ...tests.flat()],
    [refuseIf(`$request_uri ~ "${EXEMPT}"`, 0), 'if ($crawlwatch_refused) { return 403; }'],
    ...limitTests(list.limits),
  ]);
}

/** Matches the bytes of a range's addresses. `deny` would displace the access rules that the server inherits. */
function bytePattern(cidr: string): string {
  const { first, last } = parseRange(cidr)!;
  const length = isIpv4(first) ? 4 : 16;
  const bytes = Array.from({ length }, (_, index) => {
    const [low, high] = [first, last].map((address) => {
      const byte = BigInt.asUintN(8, address >> BigInt(8 * (length - 1 - index)));
      return `\\x${byte.toString(16).padStart(2, '0')}`;
    });
    return low === high ? low : `[${low}-${high}]`;
  });
  return `^${isIpv4(first) ? '(?:\\x00{10}\\xff\\xff)?' : ''}${bytes.join('')}\\z`;
}
