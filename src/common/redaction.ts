const PLACEHOLDER = '[secret]';
/** A shorter secret also occurs by chance inside words, numbers and paths, so it is redacted only as a whole token. */
const MIN_SUBSTRING_LENGTH = 8;
/** A token extends over letters and digits, and over a `-`, `_` or `.` between them, as in `neo4j-driver` or `127.0.0.1`. */
const TOKEN_START = String.raw`(?:(?<![\p{L}\p{N}][-_.]?)|(?<=\\[nrt]))`;
const TOKEN_END = String.raw`(?![-_.]?[\p{L}\p{N}])`;

const secrets = new Set<string>();
let secretPattern: RegExp | undefined;

/** Registers `secret` for `redactSecrets`: verbatim, JSON-escaped and percent-encoded. */
export function registerSecret(secret: string | null | undefined): void {
  if (!secret) return;
  for (const encoded of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]) secrets.add(encoded);
  // Longest first, since one secret may contain another.
  const alternatives = [...secrets].sort((a, b) => b.length - a.length).map(createPattern);
  secretPattern = new RegExp(alternatives.join('|'), 'gu');
}

export function redactSecrets(text: string): string {
  return secretPattern ? text.replace(secretPattern, PLACEHOLDER) : text;
}

function createPattern(secret: string): string {
  const literal = secret.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return secret.length >= MIN_SUBSTRING_LENGTH ? literal : `${TOKEN_START}${literal}${TOKEN_END}`;
}
