// Keys take four bytes a line, and only a few blocks of them are ever looked at unless logs repeat each other. So a
// thread that has many puts the rest in a temporary file, which has no name and vanishes when it is closed.
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OWNER_ONLY, WORD } from '../../base/constants.js';
import { sumBy } from '../../base/collections.js';
import type { KeyBlock } from './keys.js';

const MOST_IN_MEMORY = 8 << 20;

/** Plain data, so that it can pass between threads. Its own `words` are empty. */
interface SpilledBlock extends KeyBlock {
  spilled?: { descriptor: number; position: number; length: number };
}

export class KeySpill {
  private inMemory = 0;
  private descriptor: number | undefined;
  private position = 0;

  constructor(private readonly mostInMemory = MOST_IN_MEMORY) {}

  /** Blocks that cannot be written, as on a full disk, stay in memory. */
  store(blocks: KeyBlock[]): SpilledBlock[] {
    this.inMemory += sumBy(blocks, ({ words }) => words.byteLength);
    if (this.inMemory <= this.mostInMemory) return blocks;
    try {
      return blocks.map((block) => this.write(block));
    } catch {
      return blocks;
    }
  }

  private write(block: KeyBlock): SpilledBlock {
    const { words } = block;
    const descriptor = (this.descriptor ??= openNameless());
    const { position } = this;
    if (writeSync(descriptor, words, 0, words.byteLength, position) < words.byteLength) return block;
    this.position += words.byteLength;
    return { ...block, words: new Uint32Array(0), spilled: { descriptor, position, length: words.length } };
  }
}

/** A block whose words are read back whenever they are asked for. */
export function readable(block: SpilledBlock): KeyBlock {
  const { spilled } = block;
  if (!spilled) return block;
  return {
    ...block,
    get words() {
      const words = new Uint32Array(spilled.length);
      readSync(spilled.descriptor, words, 0, spilled.length * WORD, spilled.position);
      return words;
    },
  };
}

export function closeSpills(blocks: readonly SpilledBlock[]): void {
  for (const descriptor of new Set(blocks.flatMap(({ spilled }) => spilled?.descriptor ?? []))) closeSync(descriptor);
}

function openNameless(): number {
  const path = join(tmpdir(), `crawlwatch-${crypto.randomUUID()}`);
  const descriptor = openSync(path, 'wx+', OWNER_ONLY);
  unlinkSync(path);
  return descriptor;
}
