// The library. A failure that the caller can mend is thrown as a UserError.
import './load/node-platform.js';

export { analyze } from './jobs/analyze.js';
export type * from './audit/result.js';
export { iterateUrls, urls, type UrlsOptions } from './jobs/urls.js';
export type { Grouping, UrlCounts, UrlReport, UrlRow } from './answers/urls/result.js';
export { check, type CheckOptions } from './jobs/check.js';
export type * from './answers/check/result.js';
export { whatIf, type WhatIfOptions } from './jobs/what-if.js';
export type * from './answers/what-if/result.js';
export { block, type BlockOptions } from './jobs/block.js';
export type {
  AddressRule,
  AgentRule,
  BlockList,
  Condition,
  LimitRule,
  Omission,
  Suggestion,
} from './answers/block/result.js';
export { scan, type ScanOptions, type ScanResult } from './jobs/scan.js';
export { report, type ReportOptions } from './jobs/report.js';
export { evidence, type EvidenceOptions } from './jobs/evidence.js';
export type * from './answers/evidence/result.js';
export { downloadRanges, type RangesOptions, type RangesOutcome } from './jobs/ranges.js';
export { lint, type LintOptions } from './jobs/lint.js';
export type { Finding, FindingCode, Severity } from './rules/lint/finding.js';
export type { Kind } from './rules/crawlers/types.js';
export { UserError } from './base/errors.js';
export type { AnalyzeOptions, CompareOptions, SitemapOptions } from './jobs/options.js';
export type { FailedLine, LogOptions, Progress } from './read/options.js';
export type { Engine } from './matcher/create.js';
export { directivesFor } from './rules/robots/directives.js';
export { parseRobots } from './rules/robots/parse.js';
export { decodeRobots, readRobotsFile } from './load/robots-file.js';
export type { AgentTokens, Citation, Delay, Directives, RobotsFile, Rule, VisitTime } from './rules/robots/types.js';
