import { IntList } from './collections/int-list.js';
import { detachString, Interner } from './collections/interner.js';
import { checkMemory, createLimitError, MAX_STATEMENTS } from './collections/size-limits.js';
import { gather, invertPermutation } from './collections/typed-arrays.js';
import { deduplicateTriples, orderByHash } from './model/canonical-order.js';
import { IdTable } from './model/id-table.js';
import type { KnowledgeGraph, Literal } from './model/knowledge-graph.js';
import { LiteralStore } from './model/literal-store.js';

/** Called for each statement that duplicates an earlier one. */
export type DuplicateListener = (subject: string, property: string, object: string) => void;

const MEMORY_CHECK_INTERVAL = 4096;
const OBJECTS_PER_BATCH = 128;
const MAX_PREFIXES = 2000;
/** The limit on the characters of a prefix and its namespace together. */
const MAX_PREFIX_DECLARATION_LENGTH = 500;

/** Collects statements in any order, duplicates included, and builds their canonical graph. */
export class GraphBuilder {
  private readonly entities = new IdTable();
  private readonly relations = new Interner('relations');
  private readonly triples = { subject: new IntList(), relation: new IntList(), object: new IntList() };
  private readonly literals = new LiteralStore();
  private readonly listeners: { triples: number; literals: number; onDuplicate: DuplicateListener }[] = [];
  private readonly namespaceByPrefix = new Map<string, string>();
  private statementCount = 0;
  /** The objects of the most recent triples, which are interned in batches. */
  private pendingObjects: string[] = [];
  /** A one-entry cache, since files usually group their statements by subject. */
  private lastId: string | undefined;
  private lastIndex = 0;

  addEntity(id: string): this {
    this.internEntity(id);
    return this;
  }

  addTriple(subject: string, relation: string, object: string): this {
    this.countStatement();
    this.triples.subject.push(this.internEntity(subject));
    this.triples.relation.push(this.relations.intern(relation));
    if (this.pendingObjects.push(object) === OBJECTS_PER_BATCH) this.internPendingObjects();
    return this;
  }

  /** `value` is stored without a copy, so pass a substring of a long string through `detachString`. */
  addLiteral(subject: string, attribute: string, value: string, language = '', datatype = ''): this {
    this.countStatement();
    this.literals.add(this.internEntity(subject), attribute, value, language, datatype);
    return this;
  }

  /** Keeps the first declaration of each non-empty `prefix`, and ignores those beyond the limits. */
  addPrefix(prefix: string, namespace: string): this {
    const { namespaceByPrefix } = this;
    const isWithinLimits =
      namespaceByPrefix.size < MAX_PREFIXES && prefix.length + namespace.length <= MAX_PREFIX_DECLARATION_LENGTH;
    if (isWithinLimits && prefix !== '' && !namespaceByPrefix.has(prefix))
      namespaceByPrefix.set(detachString(prefix), detachString(namespace));
    return this;
  }

  /** Adds the entity if it is new, and returns its provisional index. `build` assigns different indexes. */
  internEntity(id: string): number {
    if (id !== this.lastId) {
      this.lastIndex = this.entities.intern(id);
      this.lastId = id;
    }
    return this.lastIndex;
  }

  hasEntity(id: string): boolean {
    this.internPendingObjects();
    return this.entities.has(id);
  }

  /** Returns the literals added so far to the entity `id`, which is added if it is new. */
  getLiterals(id: string): readonly Literal[] {
    return this.literals.getDistinct(this.internEntity(id));
  }

  /** `build` calls `onDuplicate` for the duplicates among the statements that are added after this call. */
  addDuplicateListener(onDuplicate: DuplicateListener): void {
    this.listeners.push({ triples: this.triples.subject.length, literals: this.literals.length, onDuplicate });
  }

  build(): KnowledgeGraph {
    this.internPendingObjects();
    const [{ ids }, relations] = [this.entities, this.relations.strings];
    const [entityOrder, relationOrder] = [orderByHash(ids), orderByHash(relations)];
    const entityIndexes = invertPermutation(entityOrder);
    const { subject, relation, object } = this.triples;
    const reindexed = {
      subject: gather(entityIndexes, subject.view()),
      relation: gather(invertPermutation(relationOrder), relation.view()),
      object: gather(entityIndexes, object.view()),
    };
    const triples = deduplicateTriples(reindexed, ids.length, (row) =>
      this.findListener('triples', row)?.(ids[subject.at(row)], relations[relation.at(row)], ids[object.at(row)]),
    );
    const onDuplicate = (entity: number, { attribute, value }: Literal, index: number): void =>
      this.findListener('literals', index)?.(ids[entity], attribute, value);
    // Iterate in insertion order, which is the order of the ids and literals in memory.
    const [entities, literals] = [new Array<string>(ids.length), new Array<Literal[]>(ids.length)];
    ids.forEach((id, entity) => {
      if ((entity + 1) % MEMORY_CHECK_INTERVAL === 0) checkMemory();
      entities[entityIndexes[entity]] = id;
      literals[entityIndexes[entity]] = this.literals.getDistinct(entity, onDuplicate);
    });
    const graph = { entities, relations: Array.from(relationOrder, (index) => relations[index]), triples, literals };
    return this.namespaceByPrefix.size > 0 ? { ...graph, prefixes: [...this.namespaceByPrefix] } : graph;
  }

  private internPendingObjects(): void {
    for (const index of this.entities.internBatch(this.pendingObjects)) this.triples.object.push(index);
    this.pendingObjects = [];
  }

  private findListener(kind: 'triples' | 'literals', index: number): DuplicateListener | undefined {
    return this.listeners.findLast((listener) => listener[kind] <= index)?.onDuplicate;
  }

  private countStatement(): void {
    if (++this.statementCount % MEMORY_CHECK_INTERVAL === 0) checkMemory();
    if (this.statementCount > MAX_STATEMENTS) throw createLimitError(MAX_STATEMENTS, 'triples and values');
  }
}
