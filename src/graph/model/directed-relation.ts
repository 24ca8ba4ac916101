// A **directed relation** encodes relation index r with a direction: 2r is outgoing (from the subject), and 2r + 1 is
// incoming (from the object).

export function encodeOutgoing(relation: number): number {
  return 2 * relation;
}

export function encodeIncoming(relation: number): number {
  return 2 * relation + 1;
}

export function invertDirection(directedRelation: number): number {
  return directedRelation ^ 1;
}

export function decodeRelation(directedRelation: number): number {
  return directedRelation >> 1;
}

export function isOutgoing(directedRelation: number): boolean {
  return (directedRelation & 1) === 0;
}

export function isIncoming(directedRelation: number): boolean {
  return (directedRelation & 1) === 1;
}

export function describeDirectedRelation(
  relations: readonly string[],
  directedRelation: number,
): { relation: string; isOutgoing: boolean } {
  return { relation: relations[decodeRelation(directedRelation)], isOutgoing: isOutgoing(directedRelation) };
}
