// Takes secrets and people's details and addresses out of what a log recorded. Masking twice changes nothing.
import { networkOf } from './addresses.js';

export const REDACTED = 'REDACTED';

/** A query, a fragment, a path parameter such as `;jsessionid=`, or a query that a careless link has encoded or begun with `&`. */
export const PARAMETERS_START = /[?#;&]|%(?:25)?3F/i;
/** Its separator, and its name if it has a plain one. All else may be a value. */
export const PARAMETER = /((?:^%(?:25)?3F|^.|&|\\u0026)(?:[\w.[\]%-]{1,40}=)?)((?:(?!&|\\u0026).)*)/gis;

/** It passes over `logo@2x.png` and `lib@1.2.js`, but not `@163.com`. */
const EMAIL = /[\w.+%-]{1,64}(?:@|%(?:25)?40)(?!\d+x|\d+\.(?!com|net|cn))(?:[\w%-]{1,63}\.){1,8}[a-z]{2,24}/gi;
const AT_SIGN = /@|%(?:25)?40/;
const SECRET_WORD = String.raw`token|secret|passw|pwd|(?<!as)sess|signature|credential|auth(?!or)|jwt|hmac|nonce|e-?mail`;
/** A name that holds one of the words above, or ends in a shorter word that can only be told at a name's end. */
const SECRET_NAME = String.raw`(?:(?:${SECRET_WORD})[\w.[\]-]{0,40}|key|(?<![a-z])(?:sig|sid|pass|pw|otp|pin|code|hash|ticket|login))`;
/** The equals sign may be encoded, as in a URL that is another's parameter. */
const SECRET_PARAMETER = new RegExp(`${SECRET_NAME}(?:=|%(?:25)?3D)`, 'i');
/** The end of a name, and what a value must be like: a shop's `phone` may be a model, and an `address` a server's. */
const PERSONAL_FIELDS = [
  {
    name: String.raw`(?<!smart|head)phone(?:[_-]?(?:number|\d))?|(?<![hm]o|in)tel|(?<!auto)mobile`,
    value: String.raw`(?:[\d+()./-]|%(?:25)?2[089BDF]|%C2%A0){7}`,
  },
  { name: String.raw`address(?:[_-]?(?:line[_-]?)?\d)?`, value: String.raw`[^&]{1,40}(?:\+|%20)` },
  {
    name: '(?:first|last|full|sur|given|family)[_-]?name|(?<!high)street|dob|birth(?:day|[_-]?date)?|iban',
    value: String.raw`(?!(?:asc|desc)(?:ending)?\b)[^&]{2}`,
  },
].map(({ name, value }) => ({ name: `(?:${name})(?:]|%5D)?(?:=|%(?:25)?3D)`, value }));
const MAY_BE_PERSONAL = new RegExp(PERSONAL_FIELDS.map(({ name }) => name).join('|'), 'i');
const PERSONAL_PARAMETER = new RegExp(PERSONAL_FIELDS.map(({ name, value }) => name + value).join('|'), 'i');
/** A UUID, a JSON web token, or 16 letters and digits in a row that are neither a word nor a number. */
const RANDOM =
  /[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|eyJ[\w-]{10}|(?=[a-zA-Z]{0,15}\d)(?=\d{0,15}[a-zA-Z])[a-zA-Z\d]{16}/;
/** After such a part of a path, what looks random is a secret and not a page's id. */
const SECRET_FOLDER = new RegExp(`${SECRET_WORD}|reset|confirm|verif|activat|unsubscr|invit|magic|login|hook|eyJ`, 'i');
const MASKED = /^REDACTED(?:~[\da-f]+)?$/;
const TAG = /(?<=REDACTED)~[\da-f]+/g;
const TAG_BITS = 12;

export interface UrlMask {
  /** Every parameter loses its value, and the path all that looks random. Otherwise only what looks secret goes. */
  hidesAllValues: boolean;
  /** Each masked value keeps a few bits of a hash, so that URLs that differ only there can still be counted apart. */
  tagsValues?: boolean;
}

export function maskUrl(url: string, { hidesAllValues, tagsValues = false }: UrlMask): string {
  const found = url.search(PARAMETERS_START);
  const start = found < 0 ? url.length : found;
  const path = maskEmails(url.slice(0, start));
  const secretFrom = hidesAllValues ? 0 : path.search(SECRET_FOLDER);
  const maskSegment = (segment: string, at: number): string =>
    at + segment.length > secretFrom && RANDOM.test(segment) ? REDACTED : segment;
  const parameters = url.slice(start);
  // A query with one of a person's details is a form that they filled in, so its other values are theirs too.
  const isPersonal = hidesAllValues || PERSONAL_PARAMETER.test(parameters) || maskEmails(parameters) !== parameters;
  const maskParameter = (whole: string, name: string, value: string): string => {
    if (value === '' || MASKED.test(value)) return whole;
    const isSecret = isPersonal || SECRET_PARAMETER.test(whole) || RANDOM.test(value);
    const tag = tagsValues ? `~${(hashText(value) >>> (32 - TAG_BITS)).toString(16)}` : '';
    return maskEmails(name) + (isSecret ? REDACTED + tag : value);
  };
  return (secretFrom < 0 ? path : path.replace(/[^/]+/g, maskSegment)) + parameters.replace(PARAMETER, maskParameter);
}

/** Whether a value under this name could be masked, whatever it looks like. */
export function isSecretName(name: string): boolean {
  return [SECRET_PARAMETER, MAY_BE_PERSONAL].some((pattern) => pattern.test(`${name}=`));
}

export function withoutTags(url: string): string {
  return url.replace(TAG, '');
}

export function maskEmails(text: string): string {
  return AT_SIGN.test(text) ? text.replace(EMAIL, REDACTED) : text;
}

/** The /24 or /48 of an address, a network or an alias; '' for anything else. */
export function maskAddress(text: string): string {
  return text.includes('/') ? text.split('~')[0] : networkOf(text);
}

/** Its network and a hash. It tells a network's clients apart, so that each can still be held to a delay alone. */
export function aliasOf(address: string): string {
  if (address.includes('~')) return address;
  const network = networkOf(address);
  return network && `${network}~${hashText(address).toString(16)}`;
}

/** FNV-1a, with a last step that spreads the final characters over the high bits. Stored aliases depend on it. */
function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> 0;
}
