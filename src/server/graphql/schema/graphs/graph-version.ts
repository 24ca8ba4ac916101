import type { Entity } from '../../../../domain/model/entity.js';
import { type ChangeCounts, type GraphRecord, parseChangeCounts } from '../../../../domain/model/graph-record.js';
import type { Slice } from '../../../../domain/model/keys.js';
import {
  type FileReport,
  listFileWarnings,
  listWarnings,
  type ReadReport,
  type Skipped,
} from '../../../../formats/io/read-report.js';
import { EXAMPLES_PER_CHANGE } from '../../../../services/graphs/graph-requests.js';
import { ENTITY_CHANGES, type EntityChange } from '../../../../storage/arrays/version-diff.js';
import type { GraphReader } from '../../../../storage/cache/graph-reader.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { paginateArray, paginateByOffset } from '../common/pagination.js';
import { createConnectionType, EntityConnection, GraphType } from '../common/refs.js';

const SkippedType = builder.objectRef<Skipped>('Skipped').implement({
  description: 'The items of a file that were skipped for one reason.',
  fields: (t) => ({
    reason: t.exposeString('reason', { description: 'The reason for which the items were skipped.' }),
    count: t.exposeInt('count', { description: 'The number of skipped items.' }),
    example: t.exposeString('example', { description: 'The first skipped item.' }),
  }),
});

const FileReportType = builder.objectRef<FileReport>('FileReport').implement({
  description: 'The parse report of one file.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The name of the uploaded file.' }),
    format: t.exposeString('format', { description: 'The format that the file was parsed as.' }),
    idColumn: t.exposeString('idColumn', {
      nullable: true,
      description: 'The column that supplied the source ids. Null if none did.',
    }),
    skipped: t.expose('skipped', { type: [SkippedType], description: 'The skipped items, by reason.' }),
    warnings: t.stringList({
      description:
        'The rows, columns and properties that were dropped or may have been misparsed, with their line numbers.',
      resolve: listFileWarnings,
    }),
  }),
});

export const ReportType = builder.objectRef<ReadReport>('ImportReport').implement({
  description: "The parse report of a graph's files.",
  fields: (t) => ({
    entityCount: t.exposeInt('entityCount', { description: 'The number of entities: subjects and objects, or rows.' }),
    tripleCount: t.exposeInt('tripleCount', { description: 'The number of triples between two entities.' }),
    literalCount: t.exposeInt('literalCount', {
      description: 'The number of literals: triples with a value, or non-empty cells.',
    }),
    nameProperties: t.exposeStringList('nameProperties', {
      description: 'The properties that supply labels, most frequent first.',
    }),
    files: t.expose('files', {
      type: [FileReportType],
      description: 'The report of each file, in the order in which the files were read.',
    }),
    warnings: t.stringList({ description: 'The warnings of all files.', resolve: listWarnings }),
  }),
});

const EntityChangeType = createEnumType('EntityChange', 'The effect of a refresh on an entity.', ENTITY_CHANGES, {
  added: 'The entity is new, or was deleted and is added again.',
  changed: "The entity's literals differ, or its triples in either direction.",
  removed: 'The entity is deleted.',
});

const changeArgument = builder.args((t) => ({
  change: t.field({ type: EntityChangeType, required: true, description: 'The kind of change to list.' }),
}));

/** A dry run's result contains its examples. Those of a stored version are read from the version's change lists. */
type GraphChanges = ChangeCounts & ({ examples: Record<EntityChange, readonly string[]> } | { record: GraphRecord });

async function listChangedEntities(
  record: GraphRecord,
  change: EntityChange,
  slice: Slice,
  graphs: GraphReader,
): Promise<Entity[]> {
  return graphs.getEntities(
    record.id,
    await graphs.withPinnedGraphs(record).getEntityIds(record.id, `${change} entities`, slice),
  );
}

export const GraphChangesType = builder.objectRef<GraphChanges>('GraphChanges').implement({
  description: 'The difference between a version of a graph and the previous version.',
  fields: (t) => ({
    addedEntities: t.exposeInt('addedEntities', {
      description: 'The number of added entities, including those that were deleted earlier.',
    }),
    changedEntities: t.exposeInt('changedEntities', {
      description: 'The number of entities whose literals or triples changed.',
    }),
    removedEntities: t.exposeInt('removedEntities', { description: 'The number of deleted entities.' }),
    addedTriples: t.exposeInt('addedTriples', { description: 'The number of added triples between two entities.' }),
    removedTriples: t.exposeInt('removedTriples', {
      description: 'The number of removed triples between two entities.',
    }),
    addedLiterals: t.exposeInt('addedLiterals', {
      description: 'The number of added literals. An edited value counts as both added and removed.',
    }),
    removedLiterals: t.exposeInt('removedLiterals', {
      description: 'The number of removed literals, including those of deleted entities.',
    }),
    examples: t.stringList({
      description: `The source ids of up to ${EXAMPLES_PER_CHANGE} entities with this kind of change.`,
      args: changeArgument,
      resolve: async (changes, { change }, { graphs }) => {
        if ('examples' in changes) return changes.examples[change];
        const slice = { offset: 0, limit: Math.min(EXAMPLES_PER_CHANGE, changes[`${change}Entities`]) };
        return (await listChangedEntities(changes.record, change, slice, graphs)).map(({ sourceId }) => sourceId);
      },
    }),
  }),
});

const VersionType = builder.objectRef<GraphRecord>('GraphVersion').implement({
  description: "A graph's first import, or one of its refreshes.",
  fields: (t) => ({
    number: t.exposeInt('versionNumber', { description: 'The version number, starting at 1.' }),
    createdAt: t.expose('importedAt', {
      type: 'DateTime',
      description: 'The time at which the version became current.',
    }),
    report: t.field({
      type: ReportType,
      description: "The parse report of the version's files.",
      resolve: ({ report }) => JSON.parse(report) as ReadReport,
    }),
    changes: t.field({
      type: GraphChangesType,
      nullable: true,
      description: 'The difference from the previous version. Null for the first version.',
      resolve: (record) => {
        const counts = parseChangeCounts(record);
        return counts && { ...counts, record };
      },
    }),
    entities: t.field({
      description: 'The entities that this refresh added, changed or removed, in their current state.',
      type: EntityConnection,
      args: { ...changeArgument, ...t.arg.connectionArgs() },
      resolve: (record, { change, ...args }, { graphs }) =>
        paginateByOffset(args, parseChangeCounts(record)?.[`${change}Entities`] ?? 0, (slice) =>
          listChangedEntities(record, change, slice, graphs),
        ),
    }),
  }),
});
const VersionConnection = createConnectionType(VersionType);

builder.objectFields(GraphType, (t) => ({
  version: t.field({ type: VersionType, description: 'The current version.', resolve: (record) => record }),
  versions: t.field({
    description: 'All versions, oldest first.',
    type: VersionConnection,
    args: t.arg.connectionArgs(),
    resolve: async ({ id, version }, args, { sharedLoaders }) =>
      paginateArray(
        args,
        (await sharedLoaders.listVersions(id)).filter((record) => record.version <= version),
      ),
  }),
}));
