// Two robots.txt files of 3,000 rules with several wildcards each, and a plain way to apply them. Every rule is a
// Disallow that names one of the workload's slugs, so a path need only be tried against the rules for its own number.
const RULES = 3000;
const WORDS =
  'linen oak wool travel kettle lamp desk trail winter studio canvas copper garden field atlas harbor'.split(' ');
export const slug = (n) => `${WORDS[n % 16]}-${WORDS[(n >> 4) % 16]}-${n}`;

/** As a large shop writes them: most begin with a folder, and a third with a wildcard. */
export function shopRules() {
  const shapes = [
    (name) => `/collections/${name}*?*sort_by=`,
    (name) => `/products/${name}*/reviews*page=*`,
    (name) => `/*/${name}*?*filter.color=*&`,
    (name) => `/blog/*/${name}*/print*`,
    (name) => `/*?*from=${name}*&*page=`,
    (name) => `/assets/*${name}*.js*v=`,
  ];
  return rulesOf((n) => shapes[n % shapes.length](slug(n)));
}

/** Each begins with a wildcard and three letters apart, so that an ordinary path gets past hundreds of wildcards. */
export function reachedRules() {
  const letter = (n) => 'etaoinsrlcdpuwk'[Math.floor(n) % 15];
  return rulesOf((n) => `/*${letter(n)}*${letter(n / 15)}*${letter(n / 225)}*${slug(n)}`);
}

function rulesOf(patternFor) {
  const patterns = Array.from({ length: RULES }, (_, n) => patternFor(n));
  const tests = patterns.map((pattern) => new RegExp(`^${pattern.replace(/[.?]/g, '\\$&').replaceAll('*', '.*')}`));
  return {
    text: `User-agent: *\nCrawl-delay: 2\n${patterns.map((pattern) => `Disallow: ${pattern}\n`).join('')}`,
    disallows(path) {
      const digits = /[a-z]-[a-z]+-(\d+)/.exec(path)?.[1] ?? '';
      return [...digits].some((_, last) => tests[digits.slice(0, last + 1)]?.test(path));
    },
  };
}
