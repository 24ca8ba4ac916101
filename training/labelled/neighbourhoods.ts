import type { Entity } from '../dataset.js';
import type { Sampler } from '../sampler.js';

const MAX_WORDS_PER_ENTITY = 40;
const MAX_WORD_FREQUENCY = 150;
const NEIGHBOURS_PER_ENTITY = 4;
const MAX_NEIGHBOURHOOD_SIZE = 16;

/** Partitions `entities` into small groups that share rare words. A sample of whole groups keeps its hard negatives. */
export function findNeighbourhoods(entities: readonly Entity[], sampler: Sampler): Entity[][] {
  const postings = new Map<string, number[]>();
  const postingsByEntity = entities.map((entity, entityIndex) =>
    listWords(entity).map((word) => {
      const posting = postings.get(word) ?? [];
      if (posting.push(entityIndex) === 1) postings.set(word, posting);
      return posting;
    }),
  );
  const isAssigned = new Uint8Array(entities.length);
  const findNeighbours = (entityIndex: number): number[] => {
    const scores = new Map<number, number>();
    for (const posting of postingsByEntity[entityIndex]) {
      if (posting.length > MAX_WORD_FREQUENCY) continue;
      const idf = Math.log(entities.length / posting.length);
      for (const other of posting) if (!isAssigned[other]) scores.set(other, (scores.get(other) ?? 0) + idf);
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, NEIGHBOURS_PER_ENTITY)
      .map(([other]) => other);
  };
  const neighbourhoods: Entity[][] = [];
  for (const start of sampler.shuffle([...entities.keys()])) {
    if (isAssigned[start]) continue;
    isAssigned[start] = 1;
    const members = [start];
    for (let next = 0; next < members.length && members.length < MAX_NEIGHBOURHOOD_SIZE; next++)
      for (const neighbour of findNeighbours(members[next])) {
        isAssigned[neighbour] = 1;
        members.push(neighbour);
      }
    neighbourhoods.push(members.map((entityIndex) => entities[entityIndex]));
  }
  return neighbourhoods;
}

function listWords(entity: Entity): string[] {
  const text = entity.map((rows) => rows.at(0)?.join(' ').slice(0, 200) ?? '').join(' ');
  return [...new Set(text.toLowerCase().match(/[\p{L}\d]+/gu))].slice(0, MAX_WORDS_PER_ENTITY);
}
