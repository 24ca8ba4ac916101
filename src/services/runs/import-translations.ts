import type { Source, TextOptions } from '../../formats/io/source.js';
import { readTranslations, type Translation } from '../../formats/read-translations.js';
import type { JobContext } from '../../jobs/processes/job-definition.js';
import { saveTranslations } from '../../storage/arrays/translations.js';

export interface TranslationImportRequest extends TextOptions {
  readonly translations: Source | readonly Translation[];
}

/** Stores a run's name translations in the staged write `id`, which creating the run commits. */
export async function importTranslations(
  { id, request }: { id: number; request: TranslationImportRequest },
  { database }: JobContext,
): Promise<void> {
  const { translations: source } = request;
  await saveTranslations(database, id, 'path' in source ? await readTranslations(source, request) : source);
}
