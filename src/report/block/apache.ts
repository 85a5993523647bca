import type { BlockList, Condition, LimitRule } from '../../answers/block/result.js';
import { byAddressSet, explained, indented, serverFile } from './comments.js';
import { CONTINUE_PAGE, RETRY_AFTER, withoutCounting } from './limits.js';

/** The request line, since REQUEST_URI changes when /robots.txt is rewritten to a script. It is raw, so `..` is ruled out. */
const NOT_EXEMPT =
  '%{THE_REQUEST} !~ m#^[A-Z]+ (?:https?://[^/ ]+)?/(?:robots[.]txt[? ]|[.]well-known/(?![^ ?]*(?:[.][.]|%2[eE])))#';
const HEADERS = { host: 'Host', referrer: 'Referer', userAgent: 'User-Agent' };
const BEHIND_PROXY = '# Behind a proxy or CDN, addresses match only with mod_remoteip.';

export function renderApache(whole: BlockList): string {
  const list = withoutCounting(whole);
  const usage = '# Include this file in a VirtualHost, or in the main configuration for all sites.';
  return serverFile(list, 'Apache 2.4', [usage, BEHIND_PROXY], sections(list));
}

export function renderHtaccess(whole: BlockList): string {
  const list = withoutCounting(whole);
  const usage =
    "# Paste this at the top of the .htaccess in the site's root. It needs AllowOverride AuthConfig or All.";
  const end = ['# End of the crawlwatch block list.'];
  return serverFile(list, '.htaccess', [usage, BEHIND_PROXY], [...sections(list), end]);
}

function sections({ agents, addresses, limits }: BlockList): string[][] {
  // HTTP_USER_AGENT would add "Vary: User-Agent" to every response, which defeats caches.
  const byAgent = (pattern: string) => refusal(`req_novary('User-Agent') =~ m#${pattern}#i`);
  return [
    ...agents.map((rule) => explained([rule], ...rule.patterns.flatMap(byAgent))),
    ...byAddressSet(addresses, (set) => refusal(`(${set.map((address) => `-R '${address}'`).join(' || ')})`)),
    ...limits.map(tooMany),
  ];
}

function tooMany(rule: LimitRule): string[] {
  return [
    ...explained([rule]),
    '# This needs mod_alias, and in .htaccess AllowOverride FileInfo. Retry-After needs mod_headers.',
    `<If "${rule.conditions.map(expression).join(' && ')}">`,
    ...indented([
      'RedirectMatch 429 ^',
      `ErrorDocument 429 "${CONTINUE_PAGE}"`,
      '<IfModule headers_module>',
      `    Header always set Retry-After ${RETRY_AFTER}`,
      '</IfModule>',
    ]),
    '</If>',
  ];
}

function expression({ field, patterns, ignoreCase, negated }: Condition): string {
  const test = (subject: string, pattern: string): string =>
    `${subject} ${negated ? '!~' : '=~'} m#${pattern}#${ignoreCase ? 'i' : ''}`;
  if (field !== 'url') return test(`req_novary('${HEADERS[field]}')`, patterns.join('|'));
  // In the request line, a space ends the URL.
  const urls = patterns.map((pattern) => pattern.slice(1).replaceAll('$', '[ ]'));
  return test('%{THE_REQUEST}', `^[A-Z]+ (?:${urls.join('|')})`);
}

/** It only ever denies. A RequireAll section would replace the site's own access rules, and could open what they close. */
function refusal(condition: string): string[] {
  return [`<If "${condition} && ${NOT_EXEMPT}">`, '    Require all denied', '</If>'];
}
