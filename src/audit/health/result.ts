// How a site answered search engines. Impostors are left out.

/** A request has at most one: `slow` is for an answer that is otherwise fine. A 304 is no redirect. */
export type Trouble = 'serverErrors' | 'clientErrors' | 'redirects' | 'slow';

export interface CrawlHealth extends Record<Trouble, number> {
  /** All requests from search engines. */
  requests: number;
  /** What is worth a look: first what still goes on, and server errors before the rest. */
  problems: HealthProblem[];
}

/** One kind of trouble on one site, over a stretch of days. Its figures count only those days. */
export interface HealthProblem {
  trouble: Trouble;
  site: string | null;
  /** The requests that had the trouble. */
  requests: number;
  /** All requests from search engines. */
  outOf: number;
  /** The date on which it began. Null if the logs show no healthy time before it. */
  began: string | null;
  firstSeen: string;
  lastSeen: string;
  /** Whether it lasts to the end of the logs. */
  ongoing: boolean;
  statuses: Partial<Record<string, number>>;
  /** Here and below, most requests first. */
  crawlers: HealthItem[];
  /** The deepest folder that holds four in five of the requests, if there is one. */
  folder: HealthItem | null;
  /** The worst folders directly inside `folder`, or inside the root. */
  folders: HealthItem[];
  urls: HealthItem[];
  /** The requests whose URL was not kept. With any, the lists hold only certain ranks, and their counts are lower bounds. */
  withoutUrl: number;
}

export interface HealthItem {
  text: string;
  requests: number;
}
