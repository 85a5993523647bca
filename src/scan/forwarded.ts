// Behind a proxy, the client is in the X-Forwarded-For chain. Each proxy appends the address that it saw, and a client
// can write anything before that, so the chain is read from the right and only as far as trusted proxies wrote it.
import { addressWords, parseRange } from '../base/addresses.js';
import { Char } from '../base/ascii.js';
import { canonicalAddress } from '../base/endpoints.js';
import { UserError } from '../base/errors.js';
import { decodeUtf8 } from '../base/utf8.js';
import { readClient } from '../matcher/text/client.js';
import { ClientAddress, Limit, Escapes, Slot } from '../matcher/protocol.js';
import { unescapeAgent } from '../matcher/text/escapes.js';

/** What a server logs for a peer on a Unix socket, which can only be a local proxy. */
const LOCAL_PEERS = new Set(['', 'unix']);
const enum ByteKind {
  Other,
  /** Commas, and what formats put in their place or around a list. */
  Separator,
  Escape,
}
const BYTE_KINDS = Uint8Array.from({ length: 256 }, (_, byte) =>
  [/[^ \t\r\n,+"\\#%]/, /[^\\#%]/, /./].findIndex((kind) => kind.test(String.fromCharCode(byte))),
);
/** No connection comes from port 0: Envoy writes it after an address that it took from X-Forwarded-For. */
const PORT_ZERO = /(?:\.\d+|\]):0$/;

/** The address of the connection, or '' if what the log has in its place came from a header. */
export function peerAddress(logged: string): string {
  return PORT_ZERO.test(logged) ? '' : canonicalAddress(logged);
}

export function checkTrustedProxies(prefixes: readonly string[]): void {
  const bad = prefixes.find((prefix) => !parseRange(prefix));
  if (bad !== undefined)
    throw new UserError(`--trusted-proxy must be an address or a range such as 10.0.0.0/8, not "${bad}".`);
}

/** How the reading of a span of hops ended. */
const enum Walk {
  OnlyProxies,
  Ended,
  MetEscape,
}

export class ForwardedChains {
  /** The address that `follow` found, as in Slot.Client. */
  readonly client = new Int32Array(ClientAddress.Words);
  /** For each trusted range, the words of its first address, and then those with ones where its addresses agree. */
  private readonly proxies: Int32Array;
  private readonly hop = new Int32Array(ClientAddress.Words);
  private readonly unescaped = new Uint8Array(Limit.Chunk);
  /** Where the client stands. */
  private clientBytes: Uint8Array = this.unescaped;
  private clientStart = 0;
  private clientEnd = 0;

  constructor(trustedProxies: readonly string[]) {
    const ranges = trustedProxies.flatMap((prefix) => parseRange(prefix) ?? []);
    this.proxies = Int32Array.from(
      ranges.flatMap(({ first, last }) => [...addressWords(first), ...addressWords(~(first ^ last))]),
    );
  }

  /** The client that `follow` found, as logged. */
  get clientText(): string {
    return canonicalAddress(decodeUtf8(this.clientBytes, this.clientStart, this.clientEnd));
  }

  /**
   * Finds the last hop that is no trusted proxy, or else the first. An unreadable hop ends the search. The record's
   * Client must hold its peer. Returns false if that peer may not speak for another, or names no other.
   */
  follow(bytes: Uint8Array, records: Int32Array, record: number, escapes: Escapes): boolean {
    const peerStart = records[record + Slot.Peer];
    const peerEnd = records[record + Slot.Peer + 1];
    const peer = record + Slot.Client;
    const isAddress = records[peer + 2] !== 0 || readClient(bytes, peerStart, peerEnd, this.hop, 0);
    if (!(isAddress && this.isProxy(records, peer)) && !isLocalPeer(bytes, peerStart, peerEnd, isAddress)) return false;

    this.clientEnd = 0;
    // Some servers log the whole chain in the address's place, so that field is read as the chain's end.
    const mayBeChain = isAddress && peerEnd - peerStart !== lengthAsIpv4(records, peer);
    if (mayBeChain && this.walk(bytes, peerStart, peerEnd, false) === Walk.Ended) return this.clientEnd > 0;
    const start = records[record + Slot.Forwarded];
    const end = endOfChain(bytes, records, record);
    if (this.walk(bytes, start, end, escapes !== Escapes.None) === Walk.MetEscape) {
      const { unescaped } = this;
      unescaped.set(bytes.subarray(start, end));
      this.walk(unescaped, 0, unescapeAgent(escapes, unescaped, 0, end - start, 0), false);
    }
    return this.clientEnd > 0;
  }

  /** Takes each hop for the client, from the right, up to one that is unreadable or no proxy. */
  private walk(bytes: Uint8Array, start: number, end: number, mayHaveEscapes: boolean): Walk {
    const { hop, client } = this;
    for (let first = end; end > start; end = first = first - 1) {
      if (BYTE_KINDS[bytes[end - 1]] === ByteKind.Separator) continue;
      first = readLastIpv4(bytes, start, end, hop);
      if (first < 0) {
        for (first = end; first > start && BYTE_KINDS[bytes[first - 1]] !== ByteKind.Separator; first--)
          if (mayHaveEscapes && BYTE_KINDS[bytes[first - 1]] === ByteKind.Escape) return Walk.MetEscape;
        if (!readClient(bytes, first, end, hop, 0)) return Walk.Ended;
      }
      for (let i = 0; i < ClientAddress.Words; i++) client[i] = hop[i];
      this.clientBytes = bytes;
      this.clientStart = first;
      this.clientEnd = end;
      if (!this.isProxy(hop, 0)) return Walk.Ended;
    }
    return Walk.OnlyProxies;
  }

  private isProxy(words: Int32Array, address: number): boolean {
    const { proxies } = this;
    for (let first = 0; first < proxies.length; first += 2 * ClientAddress.Words) {
      const mask = first + ClientAddress.Words;
      let word = ClientAddress.Words - 1;
      while (word >= 0 && ((words[address + word] ^ proxies[first + word]) & proxies[mask + word]) === 0) word--;
      if (word < 0) return true;
    }
    return false;
  }
}

/** Most hops are four octets and nothing else, and are found and read in one pass. Returns such a hop's start, or -1. */
function readLastIpv4(bytes: Uint8Array, start: number, at: number, words: Int32Array): number {
  let address = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    if (shift > 0 && (at <= start || bytes[--at] !== Char.Dot)) return -1;
    let octet = 0;
    let weight = 1;
    for (let digit; at > start && weight <= 100 && (digit = bytes[at - 1] ^ Char.Zero) <= 9; at--, weight *= 10)
      octet += digit * weight;
    if (weight === 1 || octet > 255) return -1;
    address |= octet << shift;
  }
  if (at > start && BYTE_KINDS[bytes[at - 1]] !== ByteKind.Separator) return -1;
  words[0] = words[1] = 0;
  words[2] = ClientAddress.Ipv4Mark;
  words[3] = address;
  return at;
}

/** The length of the address as four plain octets, or 0 if it is no IPv4 address. */
function lengthAsIpv4(words: Int32Array, address: number): number {
  if (words[address + 2] !== ClientAddress.Ipv4Mark || (words[address] | words[address + 1]) !== 0) return 0;
  let length = -1;
  for (let shift = 0; shift < 32; shift += 8) {
    const octet = (words[address + 3] >>> shift) & 255;
    length += octet < 10 ? 2 : octet < 100 ? 3 : 4;
  }
  return length;
}

/** An address is passed over at once, unless it may have the port 0. */
function isLocalPeer(bytes: Uint8Array, start: number, end: number, isAddress: boolean): boolean {
  if (isAddress && (bytes[end - 1] !== Char.Zero || bytes[end - 2] !== Char.Colon)) return false;
  return LOCAL_PEERS.has(peerAddress(decodeUtf8(bytes, start, end)));
}

/** JSON logs list a repeated header. The matcher stops at the first, which may be the client's own. */
function endOfChain(bytes: Uint8Array, records: Int32Array, record: number): number {
  const start = records[record + Slot.Forwarded];
  let end = records[record + Slot.Forwarded + 1];
  if (end === 0 || bytes[start - 1] !== Char.Quote || bytes[start - 2] !== Char.OpenBracket) return end;
  for (let at = end + 1, isInside = false; at < records[record + Slot.Line + 1]; at++) {
    if (bytes[at] === Char.Quote) {
      if (isInside) end = at;
      isInside = !isInside;
    } else if (isInside) at += Number(bytes[at] === Char.Backslash);
    else if (BYTE_KINDS[bytes[at]] !== ByteKind.Separator) break;
  }
  return end;
}
