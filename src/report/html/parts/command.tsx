// A command on the audit's own input, ready to copy.
import type { ComponentChildren } from 'preact';
import type { RobotsSource } from '../../../audit/result.js';
import { commandLine, SOME_FILE, SOME_LOGS, type Options } from '../../invocation.js';
import { present } from '../../words.js';
import type { View } from '../view.js';

/** `children` is its purpose: a sentence that ends with a colon. */
type Props = { view: View; name: string; options?: Options; children: ComponentChildren };

export function Command({ view: { invocation, result }, name, options, children }: Props) {
  if (!invocation) return null;
  const isOfParts = invocation.source === 'parts';
  const line = commandLine(invocation, name, {
    ...(isOfParts && { robots: result.robots.map(asOption) }),
    sitemap: [],
    ...options,
  });
  const remarks = present(
    isOfParts && 'It cannot read parts: run it where they were scanned, with the same options.',
    invocation.logs === null && `Put the logs in place of ${SOME_LOGS}.`,
    line.split(' ').includes(SOME_FILE) && `Put a copy of what came through a pipe in place of ${SOME_FILE}.`,
  );
  return (
    <>
      <p>{children}</p>
      <div class="command">
        <code>{line}</code>
      </div>
      {remarks.length > 0 && <p class="faint">{remarks.join(' ')}</p>}
    </>
  );
}

function asOption({ host, source, from }: RobotsSource): string {
  return (host === null ? '' : `${host}=`) + source + (from === null ? '' : `@${from}`);
}
