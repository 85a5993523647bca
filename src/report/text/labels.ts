// Short names for crawlers and log lines, which leave out what the whole report has in common.
import type { AuditResult, CrawlerRow, LogPosition, RobotsCitation } from '../../audit/result.js';
import { folderOf } from '../../base/names.js';
import type { Citation } from '../../rules/robots/types.js';
import { versionName } from '../words.js';
import { tie } from './page.js';
import { fit } from './printable.js';

const RULE_WIDTH = 52;

export interface Labels {
  /** The folder that holds every log, with its final separator. May be empty. */
  folder: string;
  /** Of a crawler or a disguised finding. */
  name(who: { name: string; site: string | null; identity?: CrawlerRow['identity'] | null }): string;
  /** As `cite`, with the name of the version if there are several. */
  rule(citation: RobotsCitation): string;
  /** "robots.txt line 4". */
  place(citation: Pick<RobotsCitation, 'version' | 'line'>): string;
  file(name: string): string;
  position(position: LogPosition): string;
}

interface Labelled extends Pick<AuditResult, 'input'>, Partial<Pick<AuditResult, 'disguised' | 'robots'>> {
  crawlers: readonly Pick<CrawlerRow, 'site'>[];
}

export function labelsFor({ crawlers, disguised = [], input, robots = [] }: Labelled): Labels {
  const severalSites = new Set([...crawlers, ...disguised].map(({ site }) => site)).size > 1;
  const on = (site: string | null) => (severalSites && site ? ` on ${site}` : '');
  const folder = commonFolder(input.files.filter(({ lines }) => lines > 0).map(({ name }) => name));
  const file = (name: string) => (name.startsWith(folder) ? name.slice(folder.length) : name);
  return {
    folder,
    file,
    rule: (citation) => cite(citation, versionName(robots, citation.version)),
    place: ({ version, line }) => `${versionName(robots, version)} line ${line}`,
    name: ({ name, identity, site }) =>
      name + (identity && identity !== 'unchecked' ? ` (${identity})` : '') + on(site),
    position: (position) => `${file(position.file)}:${position.line}`,
  };
}

/** "Disallow: /private/ (robots.txt line 4)". A long rule is cut, so that its line always shows. */
export function cite({ text, line }: Citation, file = 'robots.txt'): string {
  return `${fit(text, RULE_WIDTH)} ${tie(`(${file} line ${line})`)}`;
}

function commonFolder(names: readonly string[]): string {
  let prefix = names[0] ?? '';
  for (const name of names) while (!name.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return folderOf(prefix);
}
