/** Returns the name of `value` in a GraphQL enum: SOFT_PCG for `soft-pcg`. */
export function formatEnumName(value: string): string {
  return value.toUpperCase().replaceAll('-', '_');
}
