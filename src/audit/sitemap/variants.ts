// Tells a listed page with more parameters, such as `/shoes?sort=price`, from a page that is not listed at all.

/** Whether the URL is a listed one with parameters added at its end. Both are normalised. */
export function isVariant(url: string, listed: ReadonlySet<string>): boolean {
  for (let end = url.indexOf('?'); end >= 0; end = url.indexOf('&', end + 1))
    if (listed.has(url.slice(0, end))) return true;
  return false;
}
