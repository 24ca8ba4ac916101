import { Random } from '../../src/compute/numeric/random.js';
import { GraphBuilder } from '../../src/graph/graph-builder.js';
import type { KnowledgeGraph } from '../../src/graph/model/knowledge-graph.js';

/** Returns two versions of `graph`, between which `changedFraction` of its entities change. */
export function generateVersionPair(graph: KnowledgeGraph, changedFraction: number, seed: number) {
  const [before, after] = generateVersions(graph, changedFraction, seed, 1);
  return { before, after };
}

/**
 * Returns `refreshCount + 1` versions of `graph`. In each, another `changedFraction` of the entities change, a quarter
 * in each way: added, removed, renamed, or with one statement added and one removed. Additions are held out of the
 * earlier versions, so the gold links hold for all.
 */
export function generateVersions(graph: KnowledgeGraph, changedFraction: number, seed: number, refreshCount: number) {
  const { entities, relations, triples, literals } = graph;
  const random = new Random(seed);
  const [entityLifetimes, tripleLifetimes] = [entities.length, triples.subject.length].map((length) =>
    Array.from({ length }, () => ({ from: 0, until: Infinity })),
  );
  const literalLifetimes = literals.map((entityLiterals) => entityLiterals.map(() => ({ from: 0, until: Infinity })));
  const renamedIn = entities.map(() => Infinity);
  const triplesBySubject = entities.map((): typeof tripleLifetimes => []);
  triples.subject.forEach((subject, triple) => triplesBySubject[subject].push(tripleLifetimes[triple]));

  const count = Math.round(changedFraction * entities.length);
  const changedEntities = random.shuffle([...entities.keys()]).slice(0, count * refreshCount);
  changedEntities.forEach((entity, index) => {
    const version = 1 + Math.floor(index / count);
    if (index % 4 === 0) entityLifetimes[entity].from = version;
    else if (index % 4 === 1) entityLifetimes[entity].until = version;
    else if (index % 4 === 2 && literals[entity].length > 0) renamedIn[entity] = version;
    else {
      const facts = random.shuffle([...triplesBySubject[entity], ...literalLifetimes[entity].slice(1)]);
      if (facts.length > 0) facts[0].from = version;
      if (facts.length > 1) facts[1].until = version;
    }
  });

  return Array.from({ length: refreshCount + 1 }, (_, version) => {
    const isAlive = ({ from, until }: (typeof entityLifetimes)[number]) => from <= version && version < until;
    const builder = new GraphBuilder();
    triples.subject.forEach((subject, triple) => {
      const object = triples.object[triple];
      if ([tripleLifetimes[triple], entityLifetimes[subject], entityLifetimes[object]].every(isAlive))
        builder.addTriple(entities[subject], relations[triples.relation[triple]], entities[object]);
    });
    literals.forEach((entityLiterals, entity) =>
      entityLiterals.forEach(({ attribute, value, language, datatype }, index) => {
        if (!isAlive(entityLifetimes[entity]) || !isAlive(literalLifetimes[entity][index])) return;
        const currentValue = renamedIn[entity] <= version ? corruptValue(value) : value;
        builder.addLiteral(entities[entity], attribute, currentValue, language, datatype);
      }),
    );
    return builder.build();
  });
}

/** Drops the last third of `value`, and appends a word. */
function corruptValue(value: string) {
  const characters = Array.from(value);
  return `${characters.slice(0, Math.ceil((2 * characters.length) / 3)).join('')} II`;
}
