// Compiles a template in the style of nginx's log_format, ours or a user's, into a layout for the matchers.
import { UserError } from '../base/errors.js';
import type { JsonLayout, KeyMapping, TextLayout, TextStep } from '../matcher/layout.js';
import { Escapes, Field, LayoutFlag, Reach } from '../matcher/protocol.js';
import { valuesInJson } from './json-values.js';
import { cutTemplate, chooseVariables, type TemplateFields } from './variables.js';

/** Variables that hold no separator, so a line of another format fails early. `$word` is any such value. */
const WORDS =
  /^(?:word|remote_addr|(?:http_)?host|server_name|status|(?:body_)?bytes_sent|request_method|request_time)$/;
/** Variables that may hold several values, as in `192.0.2.1, 192.0.2.2`. */
const LISTS = /^(?:other|upstream_\w+|\w+_x_forwarded_for)$/;
/** A template is accepted even if nothing shows where these end. */
const DISPENSABLE = [Field.Ignored, Field.Referrer];
const SEPARATORS = ' \t|,"]';

export function compileTemplate(template: string, escapes = Escapes.Backslash): TextLayout {
  const parts = cutTemplate(template).flatMap(cutAtSpaces);
  const chosen = chooseVariables(parts.filter((_, index) => index % 2 === 1));
  const steps: TextStep[] = parts[0] === '' ? [] : [{ field: Field.Ignored, reach: Reach.Empty, text: parts[0] }];
  for (let index = 1; index < parts.length; index += 2) {
    const [before, name, text] = parts.slice(index - 1, index + 2);
    const field = chosen.fields[index >> 1];
    if (index + 2 === parts.length && text === '') {
      const mayHoldSpaces = !WORDS.test(name) && field !== Field.Duration && field !== Field.Target;
      steps.push({ field, reach: Reach.Last, text: mayHoldSpaces ? '\n' : ' ' });
    } else if (text !== '' && (text !== ' ' || name !== 'http_user_agent')) {
      steps.push({ field, reach: reachOf(before, name, text, escapes), text });
    } else if (![field, chosen.fields[(index >> 1) + 1]].every((one) => DISPENSABLE.includes(one))) {
      throw new UserError(`In the log format, nothing shows where $${name} ends. Have the server put it in quotes.`);
    }
  }
  return { steps, escapes, flags: flagsOf(chosen, parts), nanosPerUnit: chosen.nanosPerUnit };
}

const MOST_REMEMBERED = 256;
const compiled = new Map<string, TextLayout>();

/** For templates that detection tries on file after file. */
export function compileOnce(template: string): TextLayout {
  const layout = compiled.get(template) ?? compileTemplate(template);
  if (compiled.size < MOST_REMEMBERED) compiled.set(template, layout);
  return layout;
}

/** For a template that writes a JSON object: its keys may then come in any order. Null if it is not one. */
export function compileJsonTemplate(template: string): JsonLayout | null {
  const quoted = template.replace(/"(?:[^"\\]|\\.)*"|(\$\{\w+\}|\$\w+)/g, (text, bare?: string) => {
    return bare === undefined ? text : `"${bare}"`;
  });
  const leaves = valuesInJson(quoted)?.flatMap(({ path, value }) => {
    const parts = cutTemplate(value.replace('${date} ', ''));
    return parts.length === 3 && /^\[?\]?$/.test(parts[0] + parts[2]) ? [{ path, name: parts[1] }] : [];
  });
  if (!leaves) return null;
  const names = leaves.map(({ name }) => name);
  const chosen = chooseVariables(names);
  const keys = leaves
    .map(({ path }, index): KeyMapping => ({ path, field: chosen.fields[index] }))
    .filter(({ field }) => field !== Field.Ignored);
  const flags = flagsOf(chosen, names) | LayoutFlag.Json;
  return { keys, escapes: Escapes.Json, flags, nanosPerUnit: chosen.nanosPerUnit };
}

/** A value with spaces of its own, which only a space ends, is read in pieces. */
function cutAtSpaces(part: string, index: number, parts: readonly string[]): string[] {
  if (index % 2 === 0 || !/^ +$/.test(parts[index + 1])) return [part];
  if (part === 'time_local') return ['date', ' ', part];
  return part === 'request' ? ['request_method', ' ', 'request_uri', ' ', 'word'] : [part];
}

function reachOf(before: string, name: string, text: string, escapes: Escapes): Reach {
  const hasBackslashes = escapes === Escapes.Backslash || escapes === Escapes.Json;
  if (before.endsWith('"') && text.startsWith('"') && hasBackslashes) return Reach.Escaped;
  if (text === ' ' && LISTS.test(name)) return Reach.List;
  return (WORDS.test(name) && SEPARATORS.includes(text[0])) || (name === 'time_local' && text.startsWith(']'))
    ? Reach.Word
    : Reach.Phrase;
}

function flagsOf({ timeIsEnd }: TemplateFields, names: readonly string[]): number {
  const bare = names.includes('host_and_uri') ? LayoutFlag.BareHost : 0;
  const named = bare !== 0 || names.includes('absolute_uri') ? LayoutFlag.HostFromTarget : 0;
  return (timeIsEnd ? LayoutFlag.TimeIsEnd : 0) | bare | named;
}
