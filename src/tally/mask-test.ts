import { isSecretName, mayNeedMask } from '../base/masks.js';
import { exceeds } from './text-limits.js';
import { NOT_HELD, TextTable } from './texts.js';

const MOST_NAMES = { texts: 50_000, bytes: 1 << 20 };

/** Parameters' names, and by each whether its value is a secret. */
const names = new TextTable();
const secrets: boolean[] = [];
/** The bytes of the URL that is being tested. */
let tested: Uint8Array;

/** False for most URLs: `maskUrl` would leave these bytes as they are, so they need no string. */
export function needsMasking(bytes: Uint8Array, start: number, end: number, mayBePerson: boolean): boolean {
  return mayNeedMask((tested = bytes), start, end, mayBePerson, isSecret);
}

function isSecret(start: number, end: number): boolean {
  const name = names.numberOfBytes(tested, start, end);
  if (name === secrets.length) {
    secrets.push(isSecretName(names.at(name)));
    names.isClosed = exceeds(names, MOST_NAMES);
  }
  return name === NOT_HELD || secrets[name];
}
