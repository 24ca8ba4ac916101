import { InputError } from '../../../common/errors.js';
import { translateNames } from '../../../compute/inference/translation-model.js';
import type { MethodInput } from '../method.js';
import type { Translate } from './normalized-values.js';

/**
 * Creates the function that translates left names. It prefers a translation of the entity's id, then one of the name,
 * then the model's.
 * @param modelTranslations The model's translations from a checkpoint, if any.
 */
export async function prepareTranslation(
  { sources, options, signal }: MethodInput,
  modelTranslations?: readonly string[],
): Promise<{ translate: Translate; modelTranslations?: readonly string[] }> {
  const { translations, translationModel } = options.epea;
  const { graph, nameAttributes } = sources.left;
  const translationsBySource = new Map(translations.map(([from, to]) => [from.trim().normalize(), to]));
  const findTranslation = (entity: number, name: string): string | undefined =>
    translationsBySource.get(graph.entities[entity]) ?? translationsBySource.get(name.trim().normalize());
  if (translations.length === 0 && !translationModel) return { translate: (_, name) => name };

  const names = graph.literals.flatMap((literals, entity) =>
    literals.filter(({ attribute }) => nameAttributes.has(attribute)).map(({ value }) => ({ entity, value })),
  );
  const untranslated = names
    .filter(({ entity, value }) => findTranslation(entity, value) === undefined)
    .map(({ value }) => value);
  if (translations.length > 0 && untranslated.length === names.length) {
    const example = translations[translations.length - 1][0];
    throw new InputError(
      `No source text in translations is a name or an id of the left graph. For example, one is "${example}"`,
    );
  }
  if (translationModel) modelTranslations ??= await translateNames(untranslated, translationModel, signal);
  modelTranslations?.forEach((translated, index) =>
    translationsBySource.set(untranslated[index].trim().normalize(), translated),
  );
  return { translate: (entity, name) => findTranslation(entity, name) ?? name, modelTranslations };
}
