// The one way to the web. It is used only for what the user asks for by name.
import { UserError, describeFailure } from '../base/errors.js';

export interface Download {
  status: number;
  /** Where the redirects ended. */
  url: string;
  /** Empty unless the status is 2xx. */
  body: Buffer;
}

export interface DownloadLimits {
  mostBytes: number;
  /** For the whole exchange, redirects and body included. */
  seconds: number;
  /** A larger body is not refused, but cut one byte past `mostBytes`. */
  keepsStart?: boolean;
  /** The only hosts, with any port, to which a redirect may lead. */
  hosts?: readonly string[];
}

const USER_AGENT = 'crawlwatch';
const MOST_REDIRECTS = 5;

/** Follows redirects. Any status is an answer; all else throws a UserError whose message follows a colon. */
export async function download(url: string, limits: DownloadLimits): Promise<Download> {
  const { mostBytes, seconds, keepsStart, hosts } = limits;
  try {
    const signal = AbortSignal.timeout(seconds * 1000);
    const request = { signal, headers: { 'user-agent': USER_AGENT } };
    const response = await (hosts ? fetchWithin(hosts, url, request) : fetch(url, request));
    if (!response.ok) await response.body?.cancel();
    const body = await readAtMost(((response.ok && response.body) || []) as AsyncIterable<Uint8Array>, mostBytes + 1);
    if (body.length > mostBytes && !keepsStart)
      throw new UserError(`it is larger than the limit of ${mostBytes >> 20} MiB.`);
    return { status: response.status, url: response.url, body };
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(describeFailure(error as Error, seconds));
  }
}

async function fetchWithin(hosts: readonly string[], url: string, request: RequestInit): Promise<Response> {
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url, { ...request, redirect: 'manual' });
    const location = response.headers.get('location');
    if (response.ok || response.status >= 400 || location === null || redirects === MOST_REDIRECTS) return response;
    await response.body?.cancel();
    const next = new URL(location, url);
    if (!hosts.includes(next.host)) throw new UserError('it redirects to another host.');
    url = next.href;
  }
}

/** A pipe or a response may have no size to ask for, and may never end. */
export async function readAtMost(source: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= limit) break;
  }
  return Buffer.concat(chunks, Math.min(length, limit));
}
