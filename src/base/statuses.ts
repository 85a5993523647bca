// What an HTTP status tells of a request.

export const NOT_MODIFIED = 304;
/** A scan gives every status as a number below this. */
export const STATUS_COUNT = 1000;
/** With nginx's 444, which closes the connection. */
const REFUSALS = [401, 403, 406, 429, 444, 451];
/** By status: 1 or 0. Loops over millions of requests add it up, and so need no branch. */
export const IS_REFUSAL = new Uint8Array(STATUS_COUNT).map((_, status) => Number(REFUSALS.includes(status)));

/** The client has the content, now or from before. */
export function isSuccess(status: number): boolean {
  return (status >= 200 && status < 300) || status === NOT_MODIFIED;
}

export function isRedirect(status: number): boolean {
  return status >= 300 && status < 400 && status !== NOT_MODIFIED;
}

/** An answer that took this long is slow. */
export const SLOW_MILLIS = 2000;

/** It was redirected, refused, failed or slow. */
export function isTroubled(status: number, millis: number): boolean {
  return (status >= 300 && status !== NOT_MODIFIED) || millis >= SLOW_MILLIS;
}

/** A 200, or the 0 that stands for every status in a log that has none. */
export const countsAsOk = (status: number): boolean => status === 200 || status === 0;

/** The same, or a 304, which says that the client's copy still holds. */
export const countsAsServed = (status: number): boolean => countsAsOk(status) || status === NOT_MODIFIED;

export function isRefusal(status: number): boolean {
  return IS_REFUSAL[status] === 1;
}

/** The requests whose status begins with this digit. */
export function countClass({ statuses }: { statuses: Partial<Record<string, number>> }, first: number): number {
  let count = 0;
  for (const status in statuses) if (Math.floor(Number(status) / 100) === first) count += statuses[status] ?? 0;
  return count;
}
