import { Vocabulary } from '../generated/vocabulary.js';
import type { Sampler } from '../sampler.js';
import type { EntityGraph, GraphEdge, GraphNode } from './entity-graph.js';

const ORGANIZATION_FORMS = ['Institute', 'Bank', 'Systems', 'Laboratories', 'Foundation', 'Company', 'Association'];
const PLACE_FORMS = ['University of #', '# Museum', '# Airport', 'Bank of #', '# Technical College', '# United'];
const PLACE_PREFIXES = ['New', 'North', 'South', 'East', 'Port', 'Old'];
const FEMALE_TITLES = ['Mrs.', 'Ms.', 'Madame', 'Dr.'];
const MALE_TITLES = ['Mr.', 'Sir', 'Professor', 'Dr.'];

/** A node with what a text may say of it. */
export interface WorldNode extends GraphNode {
  /** Its other names, beyond those that follow from its name. */
  readonly aliases?: readonly string[];
  /** The words that its descriptions are drawn from. */
  readonly topics?: readonly string[];
}

export interface World extends EntityGraph {
  readonly nodes: readonly WorldNode[];
}

/**
 * Generates about `entityCount` persons, organizations, places and works without duplicates. It has lookalikes with
 * shared neighbours: relatives, subsidiaries, sequels, and things that are named after a place or a person.
 */
export function generateWorld(entityCount: number, sampler: Sampler): World {
  return new WorldGenerator(new Vocabulary(sampler, 20 * entityCount), sampler).generate(entityCount);
}

class WorldGenerator {
  private readonly nodes: WorldNode[] = [];
  private readonly edges: GraphEdge[] = [];
  private readonly indexesByLabel = {
    Location: [] as number[],
    Organization: [] as number[],
    Person: [] as number[],
    Work: [] as number[],
  };
  private readonly names = new Set<string>();
  private readonly lookalikeRate: number;
  private readonly edgeRate: number;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly sampler: Sampler,
  ) {
    this.lookalikeRate = sampler.pickItem([0.1, 0.25, 0.4]);
    this.edgeRate = sampler.pickItem([0.4, 0.7, 1]);
  }

  generate(entityCount: number): World {
    const { sampler, nodes, edges } = this;
    const count = (min: number, max: number): number => Math.ceil(entityCount * sampler.nextFloat(min, max));
    for (let remaining = count(0.1, 0.4); remaining > 0; remaining--) this.addLocation();
    for (let remaining = count(0.1, 0.25); remaining > 0; remaining--) this.addOrganization();
    for (let remaining = count(0.15, 0.35); remaining > 0; remaining--) this.addFamily();
    for (let remaining = count(-0.1, 0.2); remaining > 0; remaining--) this.addWork();
    return { nodes, edges };
  }

  private addLocation(): void {
    const { sampler, vocabulary, nodes } = this;
    const parent = this.pickNode('Location');
    const isLookalike = parent !== undefined && sampler.nextBoolean(this.lookalikeRate / 2);
    const name = isLookalike ? `${sampler.pickItem(PLACE_PREFIXES)} ${nodes[parent].name}` : vocabulary.nextCity();
    const location = this.addNode('Location', name);
    if (sampler.nextBoolean(0.4)) this.addEdge(location, 'PART_OF', this.pickNode('Location', 4));
  }

  private addOrganization(): void {
    const { sampler, vocabulary, nodes } = this;
    const location = this.pickNode('Location') ?? 0;
    const name = sampler.nextBoolean(0.35)
      ? sampler.pickItem(PLACE_FORMS).replace('#', nodes[location].name)
      : [
          sampler.nextBoolean() ? vocabulary.nextStem() : `${vocabulary.nextAdjective()} ${vocabulary.nextNoun()}`,
          sampler.pickItem(ORGANIZATION_FORMS),
        ].join(' ');
    const organization = this.addNode('Organization', name, [`${name} Inc.`]);
    this.addEdge(organization, 'LOCATED_IN', location, 0.9);
    if (!sampler.nextBoolean(this.lookalikeRate / 2)) return;
    const subsidiary = this.addNode('Organization', `${name} ${vocabulary.nextNoun()}`);
    this.addEdge(subsidiary, 'PART_OF', organization);
    this.addEdge(subsidiary, 'LOCATED_IN', sampler.nextBoolean() ? location : this.pickNode('Location'));
  }

  private addFamily(): void {
    const { sampler } = this;
    const { person: faker } = this.vocabulary.faker;
    const [surname, home, employer] = [faker.lastName(), this.pickNode('Location'), this.pickNode('Organization')];
    let relative: number | undefined;
    let isFemale = sampler.nextBoolean();
    do {
      const givenName = faker.firstName(isFemale ? 'female' : 'male');
      const person = this.addNode('Person', `${givenName} ${surname}`, [
        surname,
        `${givenName[0]}. ${surname}`,
        `${sampler.pickItem(isFemale ? FEMALE_TITLES : MALE_TITLES)} ${surname}`,
        `${givenName} ${faker.lastName()}${sampler.pickItem([' ', '-'])}${surname}`,
      ]);
      this.addEdge(person, 'BORN_IN', sampler.nextBoolean(0.4) ? home : this.pickNode('Location'), 0.9);
      this.addEdge(person, 'WORKED_AT', sampler.nextBoolean() ? employer : this.pickNode('Organization'));
      if (sampler.nextBoolean(0.3)) this.addEdge(person, 'WORKED_AT', this.pickNode('Organization'));
      if (sampler.nextBoolean(0.3)) this.addEdge(person, 'KNOWS', this.pickNode('Person', 1));
      this.addEdge(person, sampler.pickItem(['SPOUSE', 'SPOUSE', 'CHILD_OF']), relative);
      [relative, isFemale] = [person, !isFemale];
    } while (sampler.nextBoolean(this.lookalikeRate));
  }

  private addWork(): void {
    const { sampler, vocabulary } = this;
    const title = `${vocabulary.nextAdjective()} ${vocabulary.nextNoun()}`;
    const [author, publisher] = [this.pickNode('Person'), this.pickNode('Organization')];
    for (let part = 1; part === 1 || sampler.nextBoolean(this.lookalikeRate); part++) {
      const work = this.addNode('Work', part === 1 ? title : `${title} ${part}`);
      this.addEdge(author, 'CREATED', work, 0.9);
      this.addEdge(work, 'PUBLISHED_BY', publisher);
    }
  }

  /** Returns the node's index. Only persons have namesakes: any other repeated name is replaced. */
  private addNode(label: keyof typeof this.indexesByLabel, name: string, aliases: string[] = []): number {
    const { nodes, vocabulary } = this;
    const isRepeated = label !== 'Person' && this.names.has(name);
    this.names.add(name);
    const topics = [
      vocabulary.nextAdjective(),
      vocabulary.nextNoun(),
      vocabulary.nextNoun(),
      vocabulary.nextPseudoword(),
    ];
    const entity = nodes.length;
    nodes.push({
      entity,
      label,
      name: isRepeated ? vocabulary.nextStem() + vocabulary.nextPseudoword(1) : name,
      aliases: isRepeated ? [] : aliases,
      topics,
    });
    this.indexesByLabel[label].push(entity);
    return entity;
  }

  private addEdge(subject: number | undefined, relation: string, object: number | undefined, minRate = 0): void {
    if (subject === undefined || object === undefined || subject === object) return;
    if (this.sampler.nextBoolean(Math.max(minRate, this.edgeRate))) this.edges.push([subject, relation, object]);
  }

  /** @param skew The higher, the more often the first nodes are picked, which makes them hubs. */
  private pickNode(label: keyof typeof this.indexesByLabel, skew = 1.7): number | undefined {
    const indexes = this.indexesByLabel[label];
    return indexes.at(Math.floor(indexes.length * this.sampler.next() ** skew));
  }
}
