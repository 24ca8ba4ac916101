import { buildAdjacency } from '../../graph/adjacency.js';
import { allocateShared, gather } from '../../graph/collections/typed-arrays.js';
import { findNameIndexes, type IdPair, type KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import { isNameAttribute } from '../../graph/text/names.js';
import { listSubclassAssertions, listTypeAssertions } from '../../graph/type-assertions.js';
import type { PropertyOptions } from '../task/options/property-options.js';
import { hasRules, type ResolvedRules } from '../task/options/rule-options.js';
import type { LinkageSource, LinkageSources } from '../task/sources.js';
import { deriveIdNames } from './derive-id-names.js';
import { describeIdentifierConflicts } from './identifiers/conflict-warning.js';
import { tabulateIdentifiers } from './identifiers/tabulate-identifiers.js';
import { inferNameAttributes, inferOwnNameAttribute } from './infer-name-attribute.js';
import { resolveNames } from './resolve-names.js';
import { applyRules } from './rules/apply-rules.js';
import { classifyEntities } from './ontology/classify-entities.js';
import { preprocessRdf } from './ontology/preprocess-rdf.js';
import { resolveSerialColumns } from './shared-keys.js';
import { supplementNameAttributes } from './supplement-names.js';
import { findSupportedPairs } from './supported-pairs.js';

export type PreprocessingOptions = PropertyOptions & { readonly rules: ResolvedRules };

/**
 * Applies the type and property options, clears serial numbers that are not shared keys, infers name attributes,
 * applies the semantics of RDF and normalizes identifiers. Throws an `InputError` if `options` names a type or property
 * that neither graph has.
 * @param knownLinks Seeds and confirmed pairs, against which keys and identifiers are tested.
 */
export function preprocessGraphs(
  leftGraph: KnowledgeGraph,
  rightGraph: KnowledgeGraph,
  options: PreprocessingOptions,
  knownLinks: readonly IdPair[] = [],
): LinkageSources {
  return preprocessSides([leftGraph, rightGraph], options, knownLinks);
}

/**
 * Like `preprocessGraphs`, for comparing a graph with itself. Both sides of the result are the same object. No serial
 * number is evidence, since each trivially agrees with itself.
 */
export function preprocessSelfJoin(graph: KnowledgeGraph, options: PreprocessingOptions): LinkageSources {
  const sources = preprocessSides([graph], options, []);
  return { ...sources, right: sources.left };
}

/** @param distinctGraphs The left and the right graph, or the only graph of a self-join. */
function preprocessSides(
  distinctGraphs: readonly KnowledgeGraph[],
  options: PreprocessingOptions,
  knownLinks: readonly IdPair[],
): LinkageSources {
  const isSelfJoin = distinctGraphs.length === 1;
  const [leftGraph, rightGraph = leftGraph] = distinctGraphs;
  const graphs = [leftGraph, rightGraph];
  const attributes = graphs.map(collectAttributes);
  const allAttributes = attributes.flatMap((names) => [...names]);
  const ignoredProperties = resolveNames('property', options.ignoredProperties, () => [
    ...allAttributes,
    ...graphs.flatMap(({ relations }) => relations),
  ]);
  const nameProperties = resolveNames('attribute', options.nameProperties, () => allAttributes);
  const identifierProperties = resolveNames('attribute', options.identifierProperties, () => allAttributes);
  const types = resolveNames('type', options.types, () =>
    graphs.flatMap((graph) =>
      [...listTypeAssertions(graph), ...listSubclassAssertions(graph)].map(([, type]) => graph.entities[type]),
    ),
  );

  const keyedGraphs = resolveSerialColumns(
    distinctGraphs.map((graph) => (ignoredProperties.size > 0 ? removeProperties(graph, ignoredProperties) : graph)),
    nameProperties,
    knownLinks,
  );
  const sources = keyedGraphs.map(({ graph, sharedKeys, clearedAttributes }, side): LinkageSource => {
    const remainingAttributes = [...new Set([...attributes[side], ...sharedKeys])].filter(
      (name) => !ignoredProperties.has(name) && !clearedAttributes.has(name),
    );
    const explicitNameAttributes = remainingAttributes.filter((name) => nameProperties.has(name));
    const source = {
      graph,
      adjacency: buildAdjacency(graph),
      attributes: new Set(remainingAttributes),
      nameAttributes: new Set(
        explicitNameAttributes.length > 0 ? explicitNameAttributes : remainingAttributes.filter(isNameAttribute),
      ),
      sharedKeys,
      isOutOfScope: flagOutOfScopeEntities(graphs[side], types),
      kinds: classifyEntities(graphs[side]),
    };
    return deriveIdNames(source);
  });
  const inferredNameAttributes = isSelfJoin
    ? [inferOwnNameAttribute(sources[0])]
    : inferNameAttributes(sources[0], sources[1]);
  const namedSources = inferredNameAttributes.map((inferredNameAttribute, side): LinkageSource =>
    inferredNameAttribute === undefined
      ? sources[side]
      : { ...sources[side], nameAttributes: new Set([inferredNameAttribute]), inferredNameAttribute },
  );
  const rdfSources = namedSources.map((source, side) =>
    preprocessRdf(source, {
      inputGraph: graphs[side],
      linkedIds: new Set(knownLinks.map((link) => link[side])),
      hasTypeSelection: types.size > 0,
      hasNameSelection: [...source.nameAttributes].some((attribute) => nameProperties.has(attribute)),
    }),
  );
  const [left, right = left] = rdfSources.map((source, side) =>
    nameProperties.size > 0 || isSelfJoin ? source : supplementNameAttributes(source, rdfSources[1 - side]),
  );
  const sameRelations = [...findNameIndexes(leftGraph.relations, rightGraph.relations).entries()].filter(
    ([, counterpart]) => counterpart >= 0,
  );
  const identifierAttributes = attributes.map(
    (graphAttributes) => new Set([...identifierProperties].filter((name) => graphAttributes.has(name))),
  );
  const identifiers = identifierProperties.size > 0 ? tabulateIdentifiers(graphs, identifierAttributes) : undefined;
  const conflicts =
    identifiers &&
    !isSelfJoin &&
    describeIdentifierConflicts(
      identifiers,
      identifierAttributes,
      graphs,
      findSupportedPairs([left.graph, right.graph], identifierAttributes, knownLinks),
    );
  const warnings = conflicts
    ? [
        `The identifier properties exclude ${conflicts}. If those are matches, remove the property from the identifier properties`,
      ]
    : [];
  const preprocessed = { left, right, identifiers, sameRelations, warnings };
  return hasRules(options.rules) ? applyRules(preprocessed, options.rules, graphs, attributes) : preprocessed;
}

export function collectAttributes(graph: KnowledgeGraph): Set<string> {
  const attributes = new Set<string>();
  for (const literals of graph.literals) for (const { attribute } of literals) attributes.add(attribute);
  return attributes;
}

/** Removes the triples of `ignoredProperties`. Their literals are emptied instead, so that literal indexes stay valid. */
function removeProperties(graph: KnowledgeGraph, ignoredProperties: ReadonlySet<string>): KnowledgeGraph {
  const { subject, relation, object } = graph.triples;
  const rows = [...relation.keys()].filter((row) => !ignoredProperties.has(graph.relations[relation[row]]));
  return {
    ...graph,
    triples: { subject: gather(subject, rows), relation: gather(relation, rows), object: gather(object, rows) },
    literals: graph.literals.map((literals) =>
      literals.map((literal) => (ignoredProperties.has(literal.attribute) ? { ...literal, value: '' } : literal)),
    ),
  };
}

/** If the graph has none of the `types`, as with a table, all its entities are in scope. */
function flagOutOfScopeEntities(graph: KnowledgeGraph, types: ReadonlySet<string>): Uint8Array {
  const isOutOfScope = allocateShared<Uint8Array>(Uint8Array, graph.entities.length);
  if (types.size === 0) return isOutOfScope;
  const includedTypes = new Set(graph.entities.flatMap((id, entity) => (types.has(id) ? [entity] : [])));
  const subclassAssertions = listSubclassAssertions(graph);
  // Iterating over a Set also visits the elements added during the loop, so this computes the transitive closure.
  for (const type of includedTypes)
    for (const [subclass, superclass] of subclassAssertions) if (superclass === type) includedTypes.add(subclass);
  const includedAssertions = listTypeAssertions(graph).filter(([, type]) => includedTypes.has(type));
  isOutOfScope.fill(Number(includedAssertions.length > 0));
  for (const [entity] of includedAssertions) isOutOfScope[entity] = 0;
  return isOutOfScope;
}
