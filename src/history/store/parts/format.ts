// A partial result, or part, is one scan's tally in one file:
//
//   [ "crawlwatch part 2\n" ][ length of the manifest ][ Manifest as JSON ][ blocks ][ SHA-256 of all that ]
//
// The manifest says where each block lies, so a part is never loaded whole. docs/nightly.md describes the blocks.
import * as v from 'valibot';
import { shownName } from '../../../base/names.js';
import { SKIP_REASONS, type SkipReason } from '../../../tally/input.js';
import { RANK_COUNT } from '../../../tally/sample.js';
import { Traffic } from './traffic.js';

export const PART_VERSION = 2;
export const LENGTH_SIZE = 4;
export const CHECKSUM = 'sha256';
export const CHECKSUM_SIZE = 32;
export const LONGEST_MANIFEST = 256 << 20;

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Time = v.pipe(Count, v.maxValue(2 ** 32 - 1));
const Text = v.string();

/** JSON writes an infinite number as null. */
const orInfinite = (number: v.GenericSchema<number>, infinite: number): v.GenericSchema<number | null, number> =>
  v.pipe(
    v.nullable(number),
    v.transform((value) => value ?? infinite),
  );
const TIMES = { from: orInfinite(Time, Infinity), until: orInfinite(Time, -Infinity) };

/** Its offset from the first block, and its length. */
const Block = v.tuple([Count, Count]);
export type Block = v.InferOutput<typeof Block>;

const Log = v.object({
  name: Text,
  format: v.nullable(Text),
  assumedZone: v.optional(Text),
  logFormat: v.optional(Text),
  lacksQueries: v.optional(v.boolean()),
  problem: v.nullable(Text),
  passedOver: v.nullable(Text),
  rows: Count,
  requests: Count,
  crawlerRequests: Count,
  withoutAgent: Count,
  isHostless: v.boolean(),
  skipped: v.record(
    v.picklist(Object.keys(SKIP_REASONS) as SkipReason[]),
    v.object({ count: Count, firstLine: Count }),
  ),
  ...TIMES,
  unfinished: v.boolean(),
  /** Each is a KeyBlock, with its words in `fingerprints`. Format 1 has no `lines`, and two bytes for each line. */
  pieces: v.array(v.object({ ...TIMES, lines: v.optional(Count), fingerprints: Block })),
});

const Day = v.object({
  site: v.nullable(Text),
  crawler: Text,
  day: Time,
  requests: Count,
  examples: Block,
  fetches: v.nullable(Block),
  runs: Block,
  sample: v.nullable(Block),
});
export type Day = v.InferOutput<typeof Day>;

/** All that changes what a scan counts, and so must be the same in parts that are merged. */
const Settings = v.object({
  versions: v.array(
    v.object({
      host: v.nullable(Text),
      source: v.pipe(Text, v.transform(shownName)),
      text: v.nullable(Text),
      from: Count,
      earliest: Count,
    }),
  ),
  site: v.optional(Text),
  crawlers: v.array(v.unknown()),
  trustedProxies: v.array(Text),
  period: v.object({ since: v.number(), until: orInfinite(v.number(), Infinity) }),
  timezone: v.optional(Text),
  dateOrder: v.optional(Text),
});
export type Settings = v.InferOutput<typeof Settings>;

export const Manifest = v.object({
  settings: Settings,
  logs: v.array(Log),
  hosts: v.array(v.tuple([Text, Count])),
  /** The keys of the request ids, in rising order. */
  ids: Block,
  days: v.array(Day),
  /** Absent in format 1. */
  traffic: v.optional(Traffic),
  blocksSize: Count,
});
export type Manifest = v.InferOutput<typeof Manifest>;

export const Ruling = v.object({ version: v.pipe(v.number(), v.integer(), v.minValue(-1)), line: Count, flags: Count });

export const Examples = v.array(
  v.object({
    ruling: Ruling,
    file: Text,
    line: Count,
    priority: Count,
    time: Time,
    address: Text,
    method: Text,
    path: Text,
    status: Count,
    userAgent: Text,
  }),
);

const Rank = v.pipe(Count, v.maxValue(RANK_COUNT));

export const Sample = v.object({
  leastRank: Rank,
  requests: v.array(
    v.object({ rank: Rank, path: Text, time: Time, address: Text, status: Count, bytes: v.number(), ruling: Ruling }),
  ),
});
