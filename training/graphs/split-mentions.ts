import { addTypo } from '../generated/text-noise.js';
import type { Sampler } from '../sampler.js';
import type { EntityGraph, GraphEdge, GraphNode } from './entity-graph.js';
import type { World, WorldNode } from './generate-world.js';

const GENERIC_WORDS = 'known famous former major early leading based national modern large first old'.split(' ');
const MAX_MENTION_COUNT = 12;

/**
 * Splits some nodes of `world` into several **mentions**, as extraction from text does. Each has a variant of the name, a
 * description of its own, and a part of the edges.
 * @param duplicateRate The fraction of the nodes that are split.
 */
export function splitMentions(world: World, duplicateRate: number, sampler: Sampler): EntityGraph {
  const sameNameRate = sampler.pickItem([0, 0, 0, 0.3, 0.7]);
  const repeatRate = sampler.pickItem([0.3, 0.6, 0.9]);
  const [hasLabels, hasDescriptions] = [sampler.nextBoolean(0.7), sampler.nextBoolean(0.7)];
  const hasPlaceDescriptions = sampler.nextBoolean();
  const nodes: GraphNode[] = [];
  const mentions = world.nodes.map((node) => {
    const names = [node.name];
    // Places have one spelling more often than other things.
    let isSplit = sampler.nextBoolean(node.label === 'Location' ? duplicateRate / 4 : duplicateRate);
    for (; isSplit && names.length < MAX_MENTION_COUNT; isSplit = sampler.nextBoolean(0.4)) {
      const name = sampler.nextBoolean(sameNameRate) ? node.name : varyName(node, sampler);
      if (sameNameRate > 0 || !names.includes(name)) names.push(name);
    }
    const isDescribed = hasDescriptions && (hasPlaceDescriptions || node.label !== 'Location');
    return names.map((name) => {
      const values = isDescribed && node.topics ? { description: describeNode(node, sampler) } : node.values;
      return nodes.push({ entity: node.entity, name, label: hasLabels ? node.label : undefined, values }) - 1;
    });
  });
  const edges = world.edges.flatMap(([subject, relation, object]) => {
    const [subjects, objects] = [sampler.shuffle(mentions[subject]), sampler.shuffle(mentions[object])];
    const count = Math.max(subjects.length, objects.length);
    return Array.from({ length: count }, (_, index): GraphEdge => [
      subjects[index % subjects.length],
      relation,
      objects[index % objects.length],
    ]).filter((_, index) => index === 0 || sampler.nextBoolean(repeatRate));
  });
  return { nodes, edges };
}

function varyName({ name, label, aliases = [] }: WorldNode, sampler: Sampler): string {
  if (aliases.length > 0 && sampler.nextBoolean(label === 'Person' ? 0.85 : 0.2)) return sampler.pickItem(aliases);
  const words = name.split(' ');
  const capitalized = words.filter((word) => /^\p{Lu}/u.test(word));
  const shortened = sampler.nextInt(words.length);
  const variants = [addTypo(name, sampler), name.toUpperCase()];
  if (words.length > 1 && !/\d/.test(name)) {
    variants.push(
      words.map((word, index) => (index === shortened && word.length > 6 ? `${word.slice(0, 4)}.` : word)).join(' '),
    );
    if (label !== 'Person' && capitalized.length > 2) variants.push(capitalized.map(([initial]) => initial).join(''));
    if (label === 'Organization' && capitalized.length > 1)
      variants.push(capitalized.map(([initial]) => initial).join(''));
    if (label === undefined)
      variants.push(
        words.length > 2
          ? words.toSpliced(shortened, 1).join(' ')
          : sampler.pickItem([words[1], `${name[0]}. ${words[1]}`]),
      );
  }
  return sampler.pickItem(variants);
}

/** Two descriptions of one node may have no word in common. */
function describeNode({ label = '', topics = [] }: WorldNode, sampler: Sampler): string {
  const words = [
    ...sampler.pickItems(topics, sampler.nextIntBetween(0, 3)),
    ...sampler.pickItems(GENERIC_WORDS, sampler.nextIntBetween(1, 3)),
    ...(sampler.nextBoolean(0.4) ? [label] : []),
  ];
  return sampler.shuffle(words).join(' ').toLowerCase();
}
