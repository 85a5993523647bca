// Turns the objects that Python, Ruby and Node print into JSON.

/** An object with several keys, which ends its line. A logger's words may stand before it, but no user-agent. */
const DICT = /^(?![^{]*(?:Mozilla|bot)\/)([^"{]*)(\{ ?(?:'[\w .-]+': |(?:"[\w .-]+"|:\w+) ?=>|\w+: )[^,]*,.*\})\s*$/;
const PATH = { before: /(?:^|[\s|=,;:])\//, inside: /['" ]\/|ur[il]['"]?(?:: | ?=> ?)['"]http/i };
/** A string in either quotes, or a word with any arguments, or a mark that JSON spells differently. */
const TOKEN =
  /\b[bu](?=['"])|'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|=>|[()]|(?<![\w.'"]):?([A-Za-z_][\w.]*(?:\([^()]*\))?|<[^<>]*>)/g;
const SPELLINGS = new Map([
  ...['None', 'nil', 'null', 'undefined'].map((word) => [word, 'null'] as const),
  ...Object.entries({ True: 'true', False: 'false', '=>': ':', '(': '[', ')': ']', b: '', u: '' }),
]);

export function isDict(line: string): boolean {
  return dictIn(line) !== undefined;
}

/** Where only the words before it have a path, those are the request. */
function dictIn(line: string): string | undefined {
  const [, before = '', dict] = DICT.exec(line) ?? [];
  return PATH.before.test(before) && !PATH.inside.test(dict) ? undefined : dict;
}

/** Any other line stays as it is. */
export function dictAsJson(line: string): string {
  const json = dictIn(line)?.replace(TOKEN, (token, single?: string, word?: string) => {
    if (single !== undefined)
      return `"${single.replace(/\\.|"/g, (text) => (text === "\\'" ? "'" : text === '"' ? '\\"' : text))}"`;
    return SPELLINGS.get(token) ?? (word === undefined ? token : JSON.stringify(word));
  });
  return json ?? line;
}
