/** Bytes in a 32-bit word. */
export const WORD = 4;

/** The mode of a file that holds visitors' addresses: only its owner may read or write it. */
export const OWNER_ONLY = 0o600;

/** `(a - b) >>> SIGN_BIT` is 1 if a < b, or else 0. It takes no branch, which a processor could mispredict. */
export const SIGN_BIT = 31;
