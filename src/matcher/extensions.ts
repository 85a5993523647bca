// The table by which both matchers tell pages from assets and files: see Extension in protocol.ts.
import { Char } from '../base/ascii.js';
import { WORD } from '../base/constants.js';
import { ASSET_EXTENSIONS, DATA_EXTENSIONS, DOCUMENT_EXTENSIONS } from '../rules/robots/extensions.js';
import { Extension, Hash, RequestFlag } from './protocol.js';

export function compileExtensions(): Int32Array {
  const table = new Int32Array(Extension.Slots * Extension.Size);
  const add = (extension: string, flag: RequestFlag): void => {
    const key = extensionKey(new TextEncoder().encode(extension), 0, extension.length);
    table.set([key, flag], findExtension(table, key));
  };
  for (const extension of ASSET_EXTENSIONS) add(extension, RequestFlag.Asset);
  for (const extension of ['css', 'js', 'mjs']) add(extension, RequestFlag.Asset | RequestFlag.StyleOrScript);
  for (const extension of DATA_EXTENSIONS) add(extension, RequestFlag.Data);
  for (const extension of DOCUMENT_EXTENSIONS) add(extension, RequestFlag.Document);
  return table;
}

export function extensionKey(bytes: Uint8Array, start: number, end: number): number {
  let letters = 0;
  for (let at = Math.min(end, start + WORD) - 1; at >= start; at--) letters = (letters << 8) | bytes[at];
  const hash = Math.imul(letters | Extension.LowerCase, Hash.Factor) + (bytes[end - 1] | Char.CaseBit);
  return (Math.imul(hash, Hash.Factor) + end - start) | 0;
}

/** The index of the key's entry, or else of the free one that it would take. */
export function findExtension(table: Int32Array, key: number): number {
  for (let slot = Math.imul(key, Hash.Factor) >>> Extension.SlotShift; ; slot = (slot + 1) % Extension.Slots) {
    const found = table[slot * Extension.Size + Extension.Key];
    if (found === key || found === 0) return slot * Extension.Size;
  }
}
