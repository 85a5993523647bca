// Has the kernel unwrap the usual records of Docker's json-file: see assembly/docker.ts.
import { Char } from '../../base/ascii.js';
import { Limit } from '../../matcher/protocol.js';

interface Kernel {
  memory: WebAssembly.Memory;
  INPUT: { value: number };
  unwrapDocker(start: number, end: number, out: number): number;
  unwrappedEnd(): number;
}

/** Unwraps any records, however slowly. */
export interface LineOpener {
  /** Whether a line has begun in pieces, and is not whole yet. */
  readonly isJoining: boolean;
  openLines(lines: Buffer): Buffer;
}

const ROOM: number = Limit.Chunk;
/** If the kernel can take not even one record, it is not asked about the next this many bytes. */
const UNUSUAL_RUN = 2048;

/** An instance of its own, so that no scan overwrites or moves its output. */
let kernel: Kernel | undefined;

/** `lines` end in a line feed. The result is valid until the next call. */
export function unwrapDocker(module: WebAssembly.Module, lines: Buffer, opener: LineOpener): Buffer {
  if (lines.length > ROOM) return opener.openLines(lines);
  kernel ??= instantiate(module);
  const memory = Buffer.from(kernel.memory.buffer);
  const input = kernel.INPUT.value;
  const output = input + ROOM + Limit.Padding;
  memory.set(lines, input);
  const parts: Buffer[] = [];
  for (let at = 0; at < lines.length;) {
    const stop = opener.isJoining ? at : kernel.unwrapDocker(input + at, input + lines.length, output + at) - input;
    if (stop > at) parts.push(memory.subarray(output + at, kernel.unwrappedEnd()));
    at = lines.indexOf(Char.LineFeed, stop > at ? stop : at + UNUSUAL_RUN) + 1 || lines.length;
    if (stop < at) parts.push(opener.openLines(lines.subarray(stop, at)));
  }
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}

/** Unwrapping asks the host nothing. */
function instantiate(module: WebAssembly.Module): Kernel {
  const host = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => 0]));
  return new WebAssembly.Instance(module, { host }).exports as unknown as Kernel;
}
