/** Returns `count` with thousands separators, followed by the noun in the matching number. */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** Prints `heading` and indented `lines`. Control characters are replaced: user data may contain escape sequences. */
export function printSection(heading: string, lines: readonly string[] = []): void {
  for (const text of [heading, ...lines.map((line) => `  ${line}`)]) console.log(text.replace(/\p{Cc}/gu, '\uFFFD'));
}

export function printWarning(warning: string): void {
  console.error(`warning: ${warning}`);
}
