import { encodeKey } from '../../domain/model/keys.js';
import { writeRows } from '../client/batches.js';
import type { Database } from '../client/database.js';
import { buildKeyRangePredicate, getKeyRange } from '../client/key-ranges.js';

type Translation = [from: string, to: string];

const TRANSLATIONS_PER_NODE = 1000;

/**
 * Stores a run's translations apart from its node, which every query reads.
 * @param id An open staged write, which `createRun` commits.
 */
export async function saveTranslations(
  database: Database,
  id: number,
  translations: readonly Translation[],
): Promise<void> {
  function* generateRows(): Generator<Record<string, number | string[]>> {
    for (let nodeIndex = 0; nodeIndex * TRANSLATIONS_PER_NODE < translations.length; nodeIndex++) {
      const pairs = translations.slice(nodeIndex * TRANSLATIONS_PER_NODE, (nodeIndex + 1) * TRANSLATIONS_PER_NODE);
      yield { key: encodeKey(id, nodeIndex), from: pairs.map(([from]) => from), to: pairs.map(([, to]) => to) };
    }
  }
  await writeRows(
    database,
    'CREATE (:KgfuseTranslations {key: toInteger($key[i]), from: $from[i], to: $to[i]})',
    generateRows(),
  );
}

/** Returns the translations in the order in which they were saved. */
export async function loadTranslations(database: Database, id: number): Promise<Translation[]> {
  const nodes = await database.query<{ from: string[]; to: string[] }>(
    `MATCH (n:KgfuseTranslations) WHERE ${buildKeyRangePredicate('n')} RETURN n.from AS from, n.to AS to ORDER BY n.key`,
    getKeyRange(id),
  );
  return nodes.flatMap(({ from, to }) => from.map((name, index): Translation => [name, to[index]]));
}
