import {
  type AlignmentRecord,
  createTwoGraphScope,
  listGraphIds,
  type NewAlignment,
} from '../../domain/model/alignment.js';
import { isSeed } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import { toCardinality } from '../../linkage/task/cardinality.js';
import type { Database, Query, QueryRunner } from '../client/database.js';
import { createNotFoundError } from '../client/errors.js';
import { type DecisionWithSourceIds, saveDecisions } from './decisions.js';
import { appendEvents } from './events.js';
import { lockGraph } from './graphs.js';
import { commitStagedWrite } from './staged-writes.js';

type CardinalityFields = Pick<AlignmentRecord, 'cardinalityOption' | 'initialCardinality'>;

type ScopeFields = Pick<AlignmentRecord, 'isResolving' | 'graphs' | 'versions'>;

/** The graphs of a two-graph alignment and of a resolving one, with their current versions. */
type StoredScope =
  | Readonly<Record<Side | `${Side}Version`, number>>
  | Readonly<Record<'graphs' | 'versions' | 'duplicateFreeGraphs', readonly number[]>>;

/** The properties of a `KgfuseAlignment` node. One of version 0.1.0 has `manyToOne`, and no cardinality fields. */
export type StoredAlignment = Omit<AlignmentRecord, keyof CardinalityFields | keyof ScopeFields> &
  StoredScope &
  Partial<CardinalityFields> & { readonly manyToOne: boolean };

function decodeAlignment({ manyToOne, ...alignment }: StoredAlignment): AlignmentRecord {
  const cardinality = toCardinality(manyToOne);
  return { cardinalityOption: cardinality, initialCardinality: cardinality, ...alignment, ...decodeScope(alignment) };
}

function decodeScope(stored: StoredScope): ScopeFields {
  if ('left' in stored)
    return { ...createTwoGraphScope(stored.left, stored.right), versions: [stored.leftVersion, stored.rightVersion] };
  const graphs = stored.graphs.map((id) => ({ id, isDuplicateFree: stored.duplicateFreeGraphs.includes(id) }));
  return { isResolving: true, graphs, versions: stored.versions };
}

/** Returns the properties of a `StoredScope`, and the indexed `isResolving`. The driver sends bigints as integers. */
function encodeScope({ isResolving, graphs, versions }: ScopeFields): Record<string, bigint | bigint[] | boolean> {
  const [graphIds, versionIds] = [graphs.map(({ id }) => BigInt(id)), versions.map(BigInt)];
  if (!isResolving)
    return { left: graphIds[0], right: graphIds[1], leftVersion: versionIds[0], rightVersion: versionIds[1] };
  const duplicateFreeGraphs = graphIds.filter((_, index) => graphs[index].isDuplicateFree);
  return { isResolving, graphs: graphIds, versions: versionIds, duplicateFreeGraphs };
}

async function selectAlignments(query: Query, clauses: string, ids?: readonly number[]): Promise<AlignmentRecord[]> {
  const rows = await query<{ alignment: StoredAlignment }>(
    `MATCH (a:KgfuseAlignment) ${clauses} RETURN properties(a) AS alignment`,
    { ids },
  );
  // A node that is deleted after it was matched, for example during a wait for its lock, is returned without
  // properties.
  const alignments = rows.map(({ alignment }) => alignment).filter((alignment) => Object.hasOwn(alignment, 'id'));
  return alignments.map(decodeAlignment).sort((a, b) => a.id - b.id);
}

/** Returns all alignments, or those with `ids`, oldest first. */
export function findAlignments(database: QueryRunner, ids?: readonly number[]): Promise<AlignmentRecord[]> {
  return selectAlignments(database.query, ids ? 'WHERE a.id IN $ids' : 'WHERE a.id > 0', ids);
}

/** No index finds the elements of a list, so this reads all resolving alignments. */
export async function findAlignmentsOfGraphs(
  database: QueryRunner,
  graphs: readonly number[],
): Promise<AlignmentRecord[]> {
  const clauses = 'WHERE a.left IN $ids OR a.right IN $ids OR a.isResolving = true';
  const alignments = await selectAlignments(database.query, clauses, graphs);
  return alignments.filter((alignment) => alignment.graphs.some(({ id }) => graphs.includes(id)));
}

/**
 * Locks the alignment until the transaction ends, and returns its current record. Throws NOT_FOUND if it does not
 * exist.
 */
export async function lockAlignment(query: Query, id: number): Promise<AlignmentRecord> {
  const alignment = await lockAlignmentIfExists(query, id);
  if (!alignment) throw createNotFoundError('Alignment', `Alignment:${id}`);
  return alignment;
}

export async function lockAlignmentIfExists(query: Query, id: number): Promise<AlignmentRecord | undefined> {
  return (await selectAlignments(query, 'WHERE a.id IN $ids SET a.locked = true REMOVE a.locked', [id])).at(0);
}

/**
 * Stores a new alignment with its initial decisions, which start with its seeds, and commits it.
 * @param id An open staged write, which becomes the id of the alignment.
 */
export async function saveAlignment(
  database: Database,
  id: number,
  alignment: NewAlignment & CardinalityFields,
  { decisions, warnings }: { decisions: readonly DecisionWithSourceIds[]; warnings: readonly string[] },
): Promise<void> {
  const { name, cardinalityOption, initialCardinality, rules } = alignment;
  const now = new Date().toISOString();
  const seedCount = decisions.filter(isSeed).length;
  await saveDecisions(database, decisions);
  await commitStagedWrite(database, id, async (query) => {
    const versions: number[] = [];
    for (const graphId of listGraphIds(alignment)) versions.push(await lockGraph(query, graphId));
    await query(
      `CREATE (a:KgfuseAlignment {id: toInteger($id), name: $name, manyToOne: $manyToOne,
         cardinalityOption: $cardinalityOption, initialCardinality: $initialCardinality,
         rules: $rules, createdAt: $now, warnings: $warnings, seedCount: toInteger($seedCount), decisionCount: toInteger($count), lastEvent: 0})
       SET a += $scope`,
      {
        id,
        name,
        scope: encodeScope({ ...alignment, versions }),
        cardinalityOption,
        initialCardinality,
        manyToOne: initialCardinality === 'many-to-one',
        rules: rules ?? null,
        now,
        warnings,
        seedCount,
        count: decisions.length,
      },
    );
  });
}

/** @param rules As JSON. Undefined removes them. */
export async function saveAlignmentRules(database: Database, id: number, rules: string | undefined): Promise<void> {
  await database.transaction(async (query) => {
    await lockAlignment(query, id);
    await query('MATCH (a:KgfuseAlignment {id: toInteger($id)}) SET a.rules = $rules', { id, rules: rules ?? null });
  });
}

/** Records the new current `version` of `graph` in each alignment of that graph, and logs a `switch` event. */
export async function switchAlignmentsToVersion(query: Query, graph: number, version: number): Promise<void> {
  for (const { id } of await findAlignmentsOfGraphs({ query }, [graph])) {
    const alignment = await lockAlignment(query, id);
    await appendEvents(query, id, [{ kind: 'switch' }]);
    const versions = alignment.versions.with(listGraphIds(alignment).indexOf(graph), version);
    await query('MATCH (a:KgfuseAlignment {id: toInteger($id)}) SET a += $scope', {
      id,
      scope: encodeScope({ ...alignment, versions }),
    });
  }
}
