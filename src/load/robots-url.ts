// A robots.txt from the site itself.
import { describeCause, UserError } from '../base/errors.js';
import { isUrl, shownName } from '../base/names.js';
import { download } from './download.js';
import { decodeRobots, MAX_ROBOTS_BYTES, readRobotsBytes } from './robots-file.js';

const LIMITS = { mostBytes: MAX_ROBOTS_BYTES, seconds: 20, keepsStart: true };
const NOT_FOUND = 404;

/** The text is null if the site has none. The hash is given if decoding changed the bytes, since evidence cites them. */
export async function loadRobots(source: string): Promise<{ text: string | null; sha256?: string }> {
  const name = isUrl(source) ? robotsUrl(source) : source;
  const bytes = await (isUrl(name) ? fetchRobotsBytes(name) : readRobotsBytes(name));
  if (!bytes) return { text: null };
  const text = decodeRobots(bytes, shownName(name));
  if (bytes.equals(Buffer.from(text))) return { text };
  const { createHash } = await import('node:crypto');
  return { text, sha256: createHash('sha256').update(bytes).digest('hex') };
}

/** A site's address alone stands for its robots.txt. */
export function robotsUrl(given: string): string {
  if (!URL.canParse(given)) throw new UserError(`${shownName(given)} is not a valid URL.`);
  const url = new URL(given);
  // `fetch` refuses such a URL.
  if (url.username || url.password)
    throw new UserError('The URL of a robots.txt cannot hold a password. Download the file, and give its path.');
  return url.pathname === '/' ? new URL('/robots.txt', url).href : given;
}

/** Null if the site has none. No other failure may pass for an empty set of rules, which would allow everything. */
export async function fetchRobotsBytes(url: string): Promise<Buffer | null> {
  const fail = (cause: string) =>
    new UserError(`Cannot fetch ${shownName(url)}: ${cause} Try again, or give the file's path.`);
  const answer = await download(url, LIMITS).catch((error: unknown) => Promise.reject(fail(describeCause(error))));
  if (answer.status === NOT_FOUND) return null;
  if (answer.status >= 300) throw fail(`the server answered ${answer.status}.`);
  return answer.body;
}
