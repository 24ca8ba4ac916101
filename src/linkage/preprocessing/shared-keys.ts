import { getOrCreate } from '../../common/memoize.js';
import type { IdPair, KnowledgeGraph, Literal } from '../../graph/model/knowledge-graph.js';
import { parseSerialNumber } from '../../graph/text/serial-numbers.js';
import type { EntityPair } from '../pairs/pair-table.js';
import {
  ENTITY_ID_ATTRIBUTE,
  findSerialColumns,
  followsSortOrder,
  hasIdOnlyKey,
  type SerialColumn,
} from './serial-columns.js';
import { findSupportedPairs } from './supported-pairs.js';

/** A graph in which serial numbers remain only where they are evidence. Literals keep their indexes. */
export interface KeyedGraph {
  readonly graph: KnowledgeGraph;
  /** The serial-number attributes that the other graph shares. */
  readonly sharedKeys: readonly string[];
  /** The attributes that have no value left. */
  readonly clearedAttributes: ReadonlySet<string>;
}

/** The serial-number columns of one graph, by attribute. */
type SerialColumns = ReadonlyMap<string, SerialColumn>;

/** How often a left and a right attribute have equal values, among the supported pairs that have both. */
interface AgreementCount {
  readonly attributes: readonly [left: string, right: string];
  pairCount: number;
  agreementCount: number;
}

/** Two independent counters in similarly sorted tables agree up to the first missing row, so they need more proof. */
const THRESHOLDS = {
  fromFirstRow: { minCount: 3, minFraction: 0.9 },
  other: { minCount: 2, minFraction: 0.6 },
};

/**
 * Tests each serial-number column against the pairs that other evidence supports. One that agrees with a column of the
 * other graph is a shared key and stays evidence; the others are cleared, as are all of a single graph.
 * `exemptAttributes` are never cleared.
 */
export function resolveSerialColumns(
  graphs: readonly KnowledgeGraph[],
  exemptAttributes: ReadonlySet<string>,
  knownLinks: readonly IdPair[],
): KeyedGraph[] {
  const columns = graphs.map((graph): SerialColumns => {
    const testedColumns = findSerialColumns(graph).filter(({ attribute }) => !exemptAttributes.has(attribute));
    return new Map(testedColumns.map((column) => [column.attribute, column]));
  });
  const excludedAttributes = columns.map((byAttribute) => new Set(byAttribute.keys()));
  const isTestable =
    graphs.length > 1 && [0, 1].some((side) => hasCommonValue(columns[side], graphs[1 - side], columns[1 - side]));
  const supportedPairs = isTestable ? findSupportedPairs(graphs, excludedAttributes, knownLinks) : [];
  const keyPairs = countAgreements(graphs, columns, supportedPairs).filter((count) =>
    isSharedKey(count, graphs, columns),
  );
  return graphs.map((graph, side) =>
    applySharedKeys(graph, columns[side], new Set(keyPairs.map(({ attributes }) => attributes[side]))),
  );
}

/** `C-007`, `c7` and `C7.0` are one key. */
function normalizeKey(value: string): string {
  const serial = parseSerialNumber(value);
  return serial ? serial.prefix.toLowerCase().replace(/[\s_#-]+$/, '') + String(serial.number) : value;
}

/** Whether any of `columns` can agree with the other graph at all. This spares most runs the text search. */
function hasCommonValue(columns: SerialColumns, otherGraph: KnowledgeGraph, otherColumns: SerialColumns): boolean {
  const keys = new Set<string>();
  for (const { kind, values } of columns.values())
    if (kind !== 'counter') for (const value of values) keys.add(normalizeKey(value));
  const isKey = ({ value }: Literal): boolean => keys.has(normalizeKey(value));
  return (
    keys.size > 0 &&
    otherGraph.entities.some((_, entity) => getComparableLiterals(otherGraph, entity, otherColumns).some(isKey))
  );
}

function getComparableLiterals(graph: KnowledgeGraph, entity: number, columns: SerialColumns): Literal[] {
  return appendEntityId(graph, entity).filter(({ attribute }) => columns.get(attribute)?.kind !== 'counter');
}

function appendEntityId(graph: KnowledgeGraph, entity: number): readonly Literal[] {
  if (!hasIdOnlyKey(graph, entity)) return graph.literals[entity];
  const idLiteral = { attribute: ENTITY_ID_ATTRIBUTE, value: graph.entities[entity], language: '', datatype: '' };
  return [...graph.literals[entity], idLiteral];
}

function countAgreements(
  graphs: readonly KnowledgeGraph[],
  columns: readonly SerialColumns[],
  pairs: readonly EntityPair[],
): AgreementCount[] {
  const counts = new Map<string, AgreementCount>();
  for (const pair of pairs) {
    const [leftKeys, rightKeys] = pair.map((entity, side) => {
      const literals = getComparableLiterals(graphs[side], entity, columns[side]);
      return [...new Map(literals.map(({ attribute, value }) => [attribute, normalizeKey(value)]))];
    });
    const rightSerialKeys = rightKeys.filter(([attribute]) => columns[1].has(attribute));
    for (const [leftAttribute, leftKey] of leftKeys) {
      for (const [rightAttribute, rightKey] of columns[0].has(leftAttribute) ? rightKeys : rightSerialKeys) {
        const attributes = [leftAttribute, rightAttribute] as const;
        const count = getOrCreate(counts, attributes.join('\0'), () => ({
          attributes,
          pairCount: 0,
          agreementCount: 0,
        }));
        count.pairCount++;
        count.agreementCount += Number(leftKey === rightKey);
      }
    }
  }
  return [...counts.values()];
}

function isSharedKey(
  { attributes, pairCount, agreementCount }: AgreementCount,
  graphs: readonly KnowledgeGraph[],
  columns: readonly SerialColumns[],
): boolean {
  const pairedColumns = attributes.map((attribute, side) => columns[side].get(attribute));
  // Two `id` columns that count from the first row can agree by line order alone.
  if (pairedColumns.every((column) => column?.kind === 'entityIds' && column.startsAtFirstRow)) return false;
  const isFromFirstRow = pairedColumns.every((column) => column?.startsAtFirstRow);
  const { minCount, minFraction } = THRESHOLDS[isFromFirstRow ? 'fromFirstRow' : 'other'];
  if (agreementCount < Math.max(minCount, minFraction * pairCount)) return false;
  // Tables that were sorted alike and then numbered agree on every row but those that tie.
  return !isFromFirstRow || !graphs.some((graph, side) => followsSortOrder(graph, attributes[side]));
}

function applySharedKeys(graph: KnowledgeGraph, columns: SerialColumns, keys: ReadonlySet<string>): KeyedGraph {
  const sharedKeys = [...columns.keys()].filter((attribute) => keys.has(attribute)).sort();
  const unshared = [...columns.values()].filter(({ attribute, kind }) => kind !== 'entityIds' && !keys.has(attribute));
  const clearedAttributes = new Set(
    unshared.flatMap(({ attribute, hasOtherValues }) => (hasOtherValues ? [] : attribute)),
  );
  const hasSharedIds = keys.has(ENTITY_ID_ATTRIBUTE);
  if (unshared.length === 0 && !hasSharedIds) return { graph, sharedKeys, clearedAttributes };
  const unsharedAttributes = new Set(unshared.map(({ attribute }) => attribute));
  const clearSerialNumber = (literal: Literal): Literal =>
    unsharedAttributes.has(literal.attribute) && parseSerialNumber(literal.value) ? { ...literal, value: '' } : literal;
  const literals = graph.literals.map((entityLiterals, entity) =>
    (hasSharedIds ? appendEntityId(graph, entity) : entityLiterals).map(clearSerialNumber),
  );
  return { graph: { ...graph, literals }, sharedKeys, clearedAttributes };
}
