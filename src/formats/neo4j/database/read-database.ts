import type { Node } from 'neo4j-driver';
import { GraphBuilder } from '../../../graph/graph-builder.js';
import { buildReadReport, FileReporter, type GraphWithReport } from '../../io/read-report.js';
import { findLabelGroups, type LabelGroup } from './label-groups.js';
import { NodeSink } from './node-sink.js';
import { buildLabelCondition, type ForEachRow, withReadTransaction } from './session.js';
import type { Neo4jSource } from './source.js';

interface Relationship {
  readonly start: string;
  readonly type: string;
  readonly end: string;
  readonly properties: string[];
}

const ROWS_PER_PROGRESS_REPORT = 5000;

export async function readDatabaseGraph(source: Neo4jSource): Promise<GraphWithReport> {
  const builder = new GraphBuilder();
  const reporter = new FileReporter(source.labels.join(', '), 'neo4j');
  await withReadTransaction(source.connection, async (forEachRow) => {
    const groups = await findLabelGroups(forEachRow, source);
    reporter.idColumn = [...new Set(groups.map(({ idProperty }) => idProperty))].join(', ');
    const selectedCondition = buildLabelCondition('m', source.labels);
    let [readCount, totalCount] = [0, 0];
    for (const group of groups)
      totalCount += group.nodeCount + (await countRelationships(forEachRow, group, source, reporter));
    const advanceProgress = (): unknown =>
      ++readCount % ROWS_PER_PROGRESS_REPORT === 0 && source.onProgress?.(readCount, Math.max(readCount, totalCount));

    const nodeSink = new NodeSink(builder, reporter, source);
    for (const group of groups) {
      await forEachRow(`${group.matchClause} RETURN n`, ({ n }: { n: Node }) => {
        nodeSink.add(n, group);
        advanceProgress();
      });
    }
    for (const { matchClause } of groups) {
      const cypher = `${matchClause} MATCH (n)-[r]->(m) WHERE ${selectedCondition}
        RETURN elementId(n) AS start, type(r) AS type, elementId(m) AS end, keys(r) AS properties`;
      await forEachRow(cypher, ({ start, type, end, properties }: Relationship) => {
        const [subject, object] = [nodeSink.idsByElementId.get(start), nodeSink.idsByElementId.get(end)];
        if (subject !== undefined && object !== undefined) builder.addTriple(subject, type, object);
        else reporter.record('relationships of nodes that were made during the read', type);
        for (const name of properties) reporter.record('properties of relationships', `${type}.${name}`);
        advanceProgress();
      });
    }
    source.onProgress?.(readCount, readCount);
  });
  const graph = builder.build();
  return { graph, report: buildReadReport(graph, [reporter]) };
}

/**
 * Counts the group's outgoing relationships to the requested labels. Those to or from other allowed labels are reported
 * as skipped.
 */
async function countRelationships(
  forEachRow: ForEachRow,
  { matchClause }: LabelGroup,
  { labels, connection: { allowedLabels } }: Neo4jSource,
  reporter: FileReporter,
): Promise<number> {
  const selectedCondition = buildLabelCondition('m', labels);
  const allowedCondition = allowedLabels ? buildLabelCondition('m', allowedLabels) : 'true';
  let internalCount = 0;
  await forEachRow(
    `${matchClause} MATCH (n)-[r]-(m) WHERE ${allowedCondition} AND (NOT ${selectedCondition} OR startNode(r) = n)
     RETURN type(r) AS type, ${selectedCondition} AS isInternal, count(*) AS count ORDER BY count DESC, type`,
    ({ type, isInternal, count }: { type: string; isInternal: boolean; count: bigint }) => {
      if (isInternal) internalCount += Number(count);
      else reporter.record('relationships with nodes of other labels', type, Number(count));
    },
  );
  return internalCount;
}
