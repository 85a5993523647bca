// The formats in which each kind of result can be written. A renderer is loaded only when it is chosen.
import type { CheckResult } from '../answers/check/result.js';
import type { NightlyResult } from '../answers/digest/changes.js';
import type { EvidenceFile } from '../answers/evidence/result.js';
import type { UrlReport, UrlRow } from '../answers/urls/result.js';
import type { WhatIfResult } from '../answers/what-if/result.js';
import type { AuditResult } from '../audit/result.js';
import type { Finding } from '../rules/lint/finding.js';
import type { Invocation } from './invocation.js';
import { renderJson, renderLongJson } from './json.js';
import type { Look } from './text/page.js';

export interface Format<Result> {
  /** The extension of an output file that chooses this format. */
  extension: string;
  /** It shows an audit's `detail`, which takes time to work out. */
  showsDetail?: true;
  /** The permissions of a new file, whatever the umask. */
  mode?: number;
  /** What may be too large to hold comes in chunks. */
  render(result: Result, context: Look & { invocation?: Invocation }): Iterable<string> | Promise<Iterable<string>>;
}

/** By name. Text is the default, so every result has it. */
export type Formats<Result> = Record<string, Format<Result>> & { text: Format<Result> };

const json: Format<unknown> = { extension: '.json', showsDetail: true, render: renderLongJson };

export const AUDIT_FORMATS: Formats<AuditResult> = {
  text: { extension: '.txt', render: async (...args) => (await import('./text/audit.js')).renderAudit(...args) },
  json,
  html: {
    extension: '.html',
    showsDetail: true,
    render: async (result, { invocation }) => (await import('./html/page.js')).renderPage(result, invocation),
  },
  csv: { extension: '.csv', render: async (result) => (await import('./csv.js')).renderCsv(result) },
  markdown: {
    extension: '.md',
    render: async (result, { invocation }) => (await import('./markdown.js')).renderMarkdown(result, invocation?.title),
  },
  prometheus: {
    extension: '.prom',
    // node_exporter runs as a user of its own.
    mode: 0o644,
    render: async (result) => (await import('./prometheus.js')).renderPrometheus(result),
  },
};

/** With --budget. */
export const BUDGET_FORMATS: Formats<AuditResult> = {
  ...AUDIT_FORMATS,
  text: {
    ...AUDIT_FORMATS.text,
    showsDetail: true,
    render: async (result, look) => (await import('./text/audit.js')).renderAudit(result, look, { budget: true }),
  },
};

export const NIGHTLY_FORMATS: Formats<NightlyResult> = {
  ...AUDIT_FORMATS,
  text: { extension: '.txt', render: async (...args) => (await import('./text/digest.js')).renderDigest(...args) },
};

export const URL_FORMATS = {
  text: { extension: '.txt', render: async (...args) => (await import('./text/urls.js')).renderUrls(...args) },
  csv: { extension: '.csv', render: async (report) => (await import('./urls.js')).renderUrlsCsv(report) },
  json: { extension: '.json', render: async (report) => (await import('./urls.js')).renderUrlsJson(report) },
} satisfies Formats<UrlReport<Iterable<UrlRow>>>;

export const WHAT_IF_FORMATS: Formats<WhatIfResult> = {
  text: { extension: '.txt', render: async (...args) => (await import('./text/what-if.js')).renderWhatIf(...args) },
  json,
};

export const EVIDENCE_FORMATS: Formats<EvidenceFile> = {
  text: { extension: '.txt', render: async (file) => (await import('./evidence/layout.js')).renderEvidenceText(file) },
  markdown: {
    extension: '.md',
    render: async (file) => (await import('./evidence/layout.js')).renderEvidenceMarkdown(file),
  },
  json,
};

export const CHECK_FORMATS: Formats<CheckResult> = {
  text: { extension: '.txt', render: async (...args) => (await import('./text/check.js')).renderCheck(...args) },
  json: { ...json, render: ({ answers }) => renderJson(answers) },
};

export const LINT_FORMATS: Formats<Finding[]> = {
  text: { extension: '.txt', render: async (...args) => (await import('./text/lint.js')).renderLint(...args) },
  json,
};
