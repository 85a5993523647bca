// The audit as one HTML file. All content is rendered here; the browser's script only draws, sorts and filters.
import { renderToString } from 'preact-render-to-string';
import type { AuditResult } from '../../audit/result.js';
import { platform } from '../../base/platform.js';
import { encodeUtf8 } from '../../base/utf8.js';
import type { Invocation } from '../invocation.js';
import { printable } from '../text/printable.js';
import { Answer, Masthead } from './sections/answer.js';
import { costSection } from './sections/cost.js';
import { crawlersSection } from './sections/crawlers.js';
import { disguisedSection } from './sections/disguised.js';
import { inputSection } from './sections/input.js';
import { notesSection } from './sections/notes.js';
import { profilesSection } from './sections/profiles.js';
import { robotsSection } from './sections/robots.js';
import { sitemapSection } from './sections/sitemap.js';
import { trafficSection } from './sections/traffic.js';
import { trendsSection } from './sections/trends.js';
import { viewOf, type Section, type View } from './view.js';

const SECTIONS = [
  disguisedSection,
  trafficSection,
  trendsSection,
  notesSection,
  crawlersSection,
  profilesSection,
  costSection,
  sitemapSection,
  robotsSection,
  inputSection,
];

const MOST_BYTES = 2_000_000;
const LEAST_ROOM = 1 / 32;

/** Very long paths and rules can swell a page, which then shows fewer of them. */
export function renderPage(result: AuditResult, invocation?: Invocation, room = 1): string {
  const page = renderView(viewOf(result, room, invocation));
  return encodeUtf8(page).length > MOST_BYTES && room > LEAST_ROOM ? renderPage(result, invocation, room / 2) : page;
}

function renderView(view: View): string {
  const [style, script] = ['css', 'js'].map((type) => platform.packageText(`dist/page.${type}`));
  const policy = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;
  // Spelling out invisible characters adds no markup, so it is done once for all that came from the result.
  const [title, body] = [
    <title>{view.invocation?.title ?? `Crawler report: ${view.subject}`}</title>,
    <Body view={view} />,
  ].map((part) => printable(renderToString(part)));
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="crawlwatch">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex">
${title}
<style>${style}</style></head>
<body>${body}
<script>${script}</script></body></html>
`;
}

function hashOf(text: string): string {
  return `'sha256-${platform.sha256(text, 'base64')}'`;
}

function Body({ view }: { view: View }) {
  const sections = SECTIONS.flatMap((section): Section | [] => section(view) ?? []);
  return (
    <>
      <Masthead view={view} />
      <nav aria-label="Sections">
        <div>
          <a href="#answer">Summary</a>
          {sections.map(({ id, tab }) => (
            <a href={`#${id}`}>{tab}</a>
          ))}
        </div>
      </nav>
      <main>
        <Answer view={view} />
        {sections.map(({ id, title, lead, content }) => (
          <section id={id} aria-labelledby={`${id}-title`}>
            <header>
              <h2 id={`${id}-title`}>{title}</h2>
              {lead && <p>{lead}</p>}
            </header>
            {content}
          </section>
        ))}
      </main>
      <footer>Made by crawlwatch. All times are UTC. Human visitors are only counted.</footer>
    </>
  );
}
