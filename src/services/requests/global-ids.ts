import { InputError } from '../../common/errors.js';

const NUMBER = '(\\d{1,9})';

/** A global id is `<type name>:<suffix>`. These are the regular expressions of the suffixes. */
const SUFFIX_PATTERNS = {
  Graph: NUMBER,
  Alignment: NUMBER,
  Run: NUMBER,
  Audit: NUMBER,
  /** Graph id and source id. */
  Entity: `${NUMBER}:(.*)`,
  /** Graph id and source id of any member. */
  FusedEntity: `${NUMBER}:(.*)`,
  /** Alignment id and the cluster's id within it. */
  Cluster: `${NUMBER}:(\\w+)`,
  /** Alignment id, run id (0 before the first run) and pair index. */
  Pair: `${NUMBER}:${NUMBER}:${NUMBER}`,
  /** Alignment id and decision number. */
  Decision: `${NUMBER}:${NUMBER}`,
  /** Alignment id and the number of the batch's first decision. */
  DecisionBatch: `${NUMBER}:${NUMBER}`,
};
export type NodeTypeName = keyof typeof SUFFIX_PATTERNS;

const ID_PATTERNS = new Map(
  Object.entries(SUFFIX_PATTERNS).map(([type, suffix]) => [type, new RegExp(`^${type}:${suffix}$`, 's')]),
);

/** Splits a global id into its type name and suffix. */
export function decodeGlobalId(id: string): { typename: string; id: string } {
  const [typename] = id.split(':', 1);
  // A malformed id is mapped to one that no node has, so that its lookup gives null.
  return ID_PATTERNS.has(typename) ? { typename, id: id.slice(typename.length + 1) } : { typename: 'Graph', id: '' };
}

/** Returns the components of the suffix. Throws NOT_FOUND if `id` is not a global id of `type`. */
export function parseIdParts(type: NodeTypeName, id: string): string[] {
  const parts = ID_PATTERNS.get(type)?.exec(id)?.slice(1);
  if (parts) return parts;
  throw new InputError(
    `"${id}" is not a valid ${type} id. Such an id starts with "${type}:" and a number`,
    'NOT_FOUND',
  );
}

export function parseNumericId(type: 'Graph' | 'Alignment' | 'Run' | 'Audit', id: string): number {
  return Number(parseIdParts(type, id)[0]);
}
