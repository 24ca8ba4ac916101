// Golden records of graphs that are in memory. The server reads its own incrementally, and shares the rest.
import { groupBy } from '../../common/group-by.js';
import { groupByKey } from '../../graph/collections/typed-arrays.js';
import {
  indexEntities,
  type KnowledgeGraph,
  listAttributesByFrequency,
  type Literal,
} from '../../graph/model/knowledge-graph.js';
import { isTypeRelation } from '../../graph/text/names.js';
import type { RecordLinks } from '../../linkage/clustering/cluster-records.js';
import type { ColumnMatch } from '../../linkage/resolution/source-pair.js';
import type { GoldenColumn } from './column-groups.js';
import { checkRules, getGoldenColumn, getSourceIndex } from './column-rules.js';
import { createGoldenLayout, type GoldenLayout } from './golden-layout.js';
import {
  createRelationLiteral,
  GoldenRecordBuilder,
  MAX_NEIGHBOURS_PER_RELATION,
  type SourceRecord,
} from './golden-record.js';
import { type GoldenSchema, inferGoldenSchema } from './golden-schema.js';
import { type LinkSample, SAMPLED_RECORD_COUNT, sampleLinkRows, type SourceSample } from './source-samples.js';
import {
  createSurvivorshipError,
  type ResolvedSurvivorship,
  resolveSurvivorship,
  type Survivorship,
} from './survivorship.js';

export interface NamedGraph {
  readonly name: string;
  readonly graph: KnowledgeGraph;
}

/** A resolution. A record index counts the entities of all `sources` in order. */
export interface ClusteredSources {
  readonly sources: readonly NamedGraph[];
  readonly links: RecordLinks;
  readonly columnMatches: readonly ColumnMatch[];
  /** By record index. */
  readonly clusterIndexes: Int32Array;
  /** By cluster index. */
  readonly clusterIds: readonly string[];
}

export interface GoldenTableOptions {
  readonly survivorship?: Survivorship;
  /** Adds the columns `<column>_source` and `<column>_source_id`. */
  readonly withSources?: boolean;
}

export interface GoldenTable extends Pick<GoldenLayout, 'columns'> {
  /** One row for each cluster, by cluster index. Each iteration computes them anew. */
  readonly rows: Iterable<(string | null)[]>;
}

interface RecordChoice {
  readonly column: GoldenColumn;
  readonly recordIndex: number;
  readonly value?: string;
}

/** Throws a `RuleError` if `survivorship` is invalid, or names an unknown column, source or record. It needs no run. */
export function checkSurvivorship(sources: readonly NamedGraph[], survivorship: Survivorship | undefined): void {
  if (survivorship === undefined) return;
  const resolved = resolveSurvivorship(survivorship);
  const schema = inferGoldenSchema(sources.map(sampleSource));
  checkRules(schema, resolved);
  resolveChoices(resolved, schema, new RecordIndex(sources));
}

/** Returns a table with one row for each cluster, and one value for each column. */
export function buildGoldenTable(
  { sources, links, columnMatches, clusterIndexes, clusterIds }: ClusteredSources,
  { survivorship, withSources = false }: GoldenTableOptions = {},
): GoldenTable {
  const resolved = resolveSurvivorship(survivorship);
  const records = new RecordIndex(sources);
  const schema = inferGoldenSchema(sources.map(sampleSource), columnMatches, sampleLinks(links, records));
  checkRules(schema, resolved);
  const choices = groupBy(resolveChoices(resolved, schema, records), ({ recordIndex }) => clusterIndexes[recordIndex]);
  const builder = new GoldenRecordBuilder(schema, resolved);
  const { columns, formatRow } = createGoldenLayout(schema, withSources);
  function* iterateRows(): Generator<(string | null)[]> {
    const { start, items } = groupByKey(clusterIndexes, clusterIds.length);
    const readRecord = records.createReader((recordIndex) => clusterIds[clusterIndexes[recordIndex]]);
    for (const [clusterIndex, clusterId] of clusterIds.entries()) {
      const recordIndexes = items.subarray(start[clusterIndex], start[clusterIndex + 1]);
      const members = Array.from(recordIndexes, readRecord);
      const clusterChoices = choices
        .get(clusterIndex)
        ?.map((choice) => ({ ...choice, record: members[recordIndexes.indexOf(choice.recordIndex)] }));
      yield formatRow(clusterId, builder.buildRecord(members, clusterChoices));
    }
  }
  return { columns, rows: { [Symbol.iterator]: iterateRows } };
}

/** Addresses the entities of several graphs by record index. */
class RecordIndex {
  private readonly offsets = [0];
  private readonly entityIndexes: (Map<string, number> | undefined)[] = [];

  constructor(private readonly sources: readonly NamedGraph[]) {
    sources.forEach(({ graph }, source) => this.offsets.push(this.offsets[source] + graph.entities.length));
  }

  getSource(recordIndex: number): number {
    return this.offsets.findLastIndex((offset) => offset <= recordIndex);
  }

  getLiterals(recordIndex: number): readonly Literal[] {
    const source = this.getSource(recordIndex);
    return this.sources[source].graph.literals[recordIndex - this.offsets[source]];
  }

  findRecord(source: number, id: string): number | undefined {
    const entityIndex = (this.entityIndexes[source] ??= indexEntities(this.sources[source].graph)).get(id);
    return entityIndex === undefined ? undefined : this.offsets[source] + entityIndex;
  }

  createReader(getClusterId: (recordIndex: number) => string): (recordIndex: number) => SourceRecord {
    const tripleGroups = this.sources.map(({ graph }) => groupByKey(graph.triples.subject, graph.entities.length));
    return (recordIndex) => {
      const source = this.getSource(recordIndex);
      const { entities, relations, triples, literals } = this.sources[source].graph;
      const entityIndex = recordIndex - this.offsets[source];
      const { start, items } = tripleGroups[source];
      const rows = items.subarray(start[entityIndex], start[entityIndex + 1]);
      const edges = [...groupBy(rows, (row) => relations[triples.relation[row]])].flatMap(([relation, relationRows]) =>
        relationRows.slice(0, MAX_NEIGHBOURS_PER_RELATION).map((row) => {
          const object = triples.object[row];
          const value = isTypeRelation(relation) ? entities[object] : getClusterId(this.offsets[source] + object);
          return createRelationLiteral(relation, value);
        }),
      );
      return { source, id: entities[entityIndex], literals: [...literals[entityIndex], ...edges] };
    };
  }
}

function sampleSource({ name, graph }: NamedGraph): SourceSample {
  const literals = graph.literals.slice(0, SAMPLED_RECORD_COUNT);
  return { name, attributes: listAttributesByFrequency(graph), relations: graph.relations, literals };
}

function sampleLinks({ left, right, probability }: RecordLinks, records: RecordIndex): LinkSample[] {
  const getSources = (row: number): Pick<LinkSample, 'leftSource' | 'rightSource'> => ({
    leftSource: records.getSource(left[row]),
    rightSource: records.getSource(right[row]),
  });
  return sampleLinkRows(probability, getSources).map((row) => ({
    ...getSources(row),
    left: records.getLiterals(left[row]),
    right: records.getLiterals(right[row]),
  }));
}

function resolveChoices({ choices }: ResolvedSurvivorship, schema: GoldenSchema, records: RecordIndex): RecordChoice[] {
  return choices.map(({ column, source, id, value }, index) => {
    const path = ['choices', index];
    const recordIndex = records.findRecord(getSourceIndex(schema, source, [...path, 'source']), id);
    if (recordIndex === undefined)
      throw createSurvivorshipError([...path, 'id'], `names the record "${id}", which ${source} does not have`);
    return { column: getGoldenColumn(schema, column, [...path, 'column']), recordIndex, value };
  });
}
