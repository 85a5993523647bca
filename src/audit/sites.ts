// Decides which hosts are judged. A robots.txt that was given without a host belongs to one site only.
import { mostFirst } from '../base/collections.js';
import { typedHost } from '../base/endpoints.js';
import { isUrl } from '../base/names.js';
import { twinOf, type Rulebook, type Timeline } from '../rules/sites/rulebook.js';
import { OTHER_HOSTS } from '../tally/tally.js';

export class SiteChoice {
  /** The host that the robots.txt without one is taken to belong to. */
  readonly main: string | null;

  constructor(
    private readonly rulebook: Rulebook,
    private readonly hosts: ReadonlyMap<string, number>,
  ) {
    this.main = rulebook.has(null) ? (rulebook.site ?? this.hostOfUrl() ?? this.busiest()) : null;
  }

  /** Empty for a site that is not judged. */
  timelineOf(site: string | null): Timeline {
    const { rulebook, main } = this;
    // Lines without a host go to the only host with a robots.txt, unless the logs show that there are other sites.
    const isJudged =
      site === null
        ? rulebook.has(null) || rulebook.site !== undefined || this.hosts.size === 0
        : rulebook.has(site) || (main !== null && (site === main || site === twinOf(main)));
    return isJudged ? rulebook.timelineOf(site) : [];
  }

  private hostOfUrl(): string | undefined {
    const { source } = this.rulebook.versions[this.rulebook.timelineOf(null)[0]];
    const host = isUrl(source) && typedHost(source);
    return host && (this.hosts.has(host) || this.hosts.has(twinOf(host))) ? host : undefined;
  }

  private busiest(): string | null {
    return mostFirst(this.hosts).find((host) => host !== OTHER_HOSTS && !this.rulebook.has(host)) ?? null;
  }
}
