import { awaitAll } from '../../common/maybe-promise.js';
import { findBestNames, selectLabel } from '../../graph/text/names.js';
import type { FusedEntity } from './entity-fuser.js';
import type { FusionSource } from './statements.js';

/**
 * Returns the label of a fused entity: the name of the first member that has one in the most preferred language.
 * A partial name, such as a surname, is used only if no member has a whole name.
 * @param languages Language tags, in descending order of preference.
 */
export async function findFusedLabel(
  { members, component }: FusedEntity,
  languages: readonly string[],
  source: FusionSource,
): Promise<string> {
  const [literals, propertyMapping] = await Promise.all([
    awaitAll(members.map((member) => source.graphs.getLiterals(member))),
    members.length > 1 ? component.getPropertyMapping(source) : undefined,
  ]);
  const names = members.flatMap(({ graph }, index) => findBestNames(literals[index]).map((name) => ({ graph, name })));
  // A name that is part of a description or of an email address is still a whole name.
  const isPartOfName = (graph: number, attribute: string): boolean =>
    (propertyMapping?.getWholeAttributes(graph, attribute) ?? []).some((whole) =>
      names.some((other) => other.graph === whole.graph && other.name.attribute === whole.attribute),
    );
  const wholeNames = names.filter(
    ({ graph, name }) => name.isComposed ?? !(name.isPart ?? isPartOfName(graph, name.attribute)),
  );
  const candidates = (wholeNames.length > 0 ? wholeNames : names).map(({ name }) => name);
  const labels = {
    labels: candidates.map(({ value }) => value),
    languages: candidates.map(({ language }) => language),
  };
  // A deleted entity has no literals, but retains its labels.
  return selectLabel(labels, languages) ?? selectLabel(members[0], languages) ?? members[0].sourceId;
}
