import { Random } from '../../src/compute/numeric/random.js';
import { GraphBuilder } from '../../src/graph/graph-builder.js';
import type { IdPair, KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';

export type Triple = [string, string, string];

export function buildGraph(triples: readonly Triple[], literals: readonly Triple[] = []) {
  const builder = new GraphBuilder();
  for (const triple of triples) builder.addTriple(...triple);
  for (const literal of literals) builder.addLiteral(...literal);
  return builder.build();
}

/** A table: each row is an id and its cells by header. */
export function buildTable(rows: Record<string, Record<string, string>>) {
  const builder = new GraphBuilder();
  for (const [id, cells] of Object.entries(rows)) {
    builder.addEntity(id);
    for (const [header, value] of Object.entries(cells)) builder.addLiteral(id, header, value);
  }
  return builder.build();
}

export function listTriples({ entities, relations, triples }: KnowledgeGraph) {
  return [...triples.subject].map((subject, i): Triple => [
    entities[subject],
    relations[triples.relation[i]],
    entities[triples.object[i]],
  ]);
}

export function* generateNTripleLines({ entities: ids, relations, triples, literals }: KnowledgeGraph) {
  const entities = ids.map((id) => id.replaceAll(' ', '%20'));
  let lines = '';
  for (const [i, subject] of triples.subject.entries()) {
    lines += `<${entities[subject]}> <${relations[triples.relation[i]]}> <${entities[triples.object[i]]}> .\n`;
    if (i % 1000 > 0) continue;
    yield lines;
    lines = '';
  }
  yield lines;
  for (const [entity, id] of entities.entries()) {
    for (const { attribute, value } of literals[entity]) yield `<${id}> <${attribute}> ${JSON.stringify(value)} .\n`;
  }
}

export function toNTriples(graph: KnowledgeGraph) {
  return [...generateNTripleLines(graph)].join('');
}

export interface GraphPairOptions {
  size: number;
  seed?: number;
  /** The probability that a graph contains an entity. */
  coverage?: number;
  hasNames?: boolean;
  triplesPerEntity?: number;
  relationCount?: number;
}

/** Generates two incomplete samples of one random graph with hubs, under unrelated ids, and their gold links. */
export function generateGraphPair({
  size,
  seed = 1,
  coverage = 1,
  hasNames = false,
  triplesPerEntity = 6,
  relationCount = 12,
}: GraphPairOptions) {
  const random = new Random(seed);
  const drawSkewed = (bound: number) => Math.floor(bound * random.next() ** 3);
  const generateWord = () =>
    Array.from({ length: 3 }, () => 'bdfgklmnprstvz'[random.nextInt(14)] + 'aeiou'[random.nextInt(5)]).join('');
  const views = ['left', 'right'].map((side) => ({
    builder: new GraphBuilder(),
    base: `http://${side}.test/`,
    ids: random
      .shuffle([...Array(size).keys()])
      .map((number) => (random.next() < coverage ? `http://${side}.test/e${number}` : undefined)),
  }));
  for (let i = 0; i < triplesPerEntity * size; i++) {
    const [subject, relation, object] = [random.nextInt(size), drawSkewed(relationCount), drawSkewed(size)];
    for (const { builder, base, ids } of views) {
      const [s, o] = [ids[subject], ids[object]];
      if (s && o && random.next() < 0.8) builder.addTriple(s, `${base}r${relation}`, o);
    }
  }
  for (let entity = 0; hasNames && entity < size; entity++) {
    const name = `${generateWord()} ${generateWord()}`;
    for (const { builder, base, ids } of views) {
      const [id, typo] = [ids[entity], random.nextInt(2 * name.length)];
      if (id) builder.addLiteral(id, `${base}name`, name.slice(0, typo) + name.slice(typo + 1));
    }
  }
  const [left, right] = views.map(({ builder }) => builder.build());
  const [inLeft, inRight] = [new Set(left.entities), new Set(right.entities)];
  const links = views[0].ids
    .map((id, entity): IdPair => [id ?? '', views[1].ids[entity] ?? ''])
    .filter(([l, r]) => inLeft.has(l) && inRight.has(r));
  return { left, right, links: random.shuffle(links) };
}

/** Adds a duplicate of every `interval`th linked entity on `side`, with its values and most of its triples. */
export function addDuplicates(pair: ReturnType<typeof generateGraphPair>, side: 'left' | 'right', interval: number) {
  const random = new Random(interval);
  const column = side === 'left' ? 0 : 1;
  const graph = pair[side];
  const duplicatedIds = new Set(pair.links.filter((_, index) => index % interval === 0).map((link) => link[column]));
  const getDuplicateIds = (id: string) => (duplicatedIds.has(id) ? [`${id}b`] : []);
  const triples = listTriples(graph).flatMap(([subject, relation, object]): Triple[] => [
    [subject, relation, object],
    ...[
      ...getDuplicateIds(subject).map((id): Triple => [id, relation, object]),
      ...getDuplicateIds(object).map((id): Triple => [subject, relation, id]),
    ].filter(() => random.next() < 0.7),
  ]);
  const literals = graph.entities.flatMap((id, entity) =>
    [id, ...getDuplicateIds(id)].flatMap((subject) =>
      graph.literals[entity].map(({ attribute, value }): Triple => [subject, attribute, value]),
    ),
  );
  const extended = buildGraph(triples, literals);
  const ids = new Set(extended.entities);
  const links = pair.links.flatMap((link) =>
    [link[column], ...getDuplicateIds(link[column])]
      .filter((id) => ids.has(id))
      .map((id): IdPair => (side === 'left' ? [id, link[1]] : [link[0], id])),
  );
  return { ...pair, [side]: extended, links: random.shuffle(links) };
}

export function computePrecisionAndRecall(
  predicted: Iterable<{ left: string; right: string }>,
  gold: readonly IdPair[],
) {
  const goldKeys = new Set(gold.map(String));
  const pairs = [...predicted].map(({ left, right }) => `${left},${right}`);
  const correctCount = pairs.filter((pair) => goldKeys.has(pair)).length;
  return { precision: correctCount / pairs.length, recall: correctCount / gold.length };
}
