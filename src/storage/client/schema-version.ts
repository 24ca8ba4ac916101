import { readdir, readFile } from 'node:fs/promises';
import { InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';
import type { Database } from './database.js';

/** A file `neo4j/migrations/<format>-<name>.cypher`, which upgrades a store to `format`. */
interface Migration {
  readonly format: number;
  readonly file: URL;
}

/** Returns the migrations in ascending order of format. */
export async function listMigrations(): Promise<Migration[]> {
  const directory = resolvePackageFile('neo4j/migrations/');
  return (await readdir(directory))
    .map((fileName) => ({ format: parseInt(fileName), file: new URL(fileName, directory) }))
    .sort((a, b) => a.format - b.format);
}

/** Returns the format that this version of kgfuse writes. */
export async function getLatestFormat(): Promise<number> {
  return Math.max(...(await listMigrations()).map(({ format }) => format));
}

/**
 * Throws if `format` is newer than the latest one.
 * @param subject Names the store or the backup in the error message.
 */
export async function assertFormatSupported(subject: string, format: number): Promise<void> {
  const latestFormat = await getLatestFormat();
  if (format > latestFormat)
    throw new InputError(`${subject} has format ${format}, from a newer kgfuse. This one reads up to ${latestFormat}`);
}

/** Returns the store's format, or 0 if the database has no store. Throws if it is newer than the latest format. */
export async function readStoreFormat(database: Database): Promise<number> {
  const rows = await database.query<{ format: number }>('MATCH (store:KgfuseStore) RETURN store.format AS format');
  const format = rows.at(0)?.format ?? 0;
  await assertFormatSupported('This database', format);
  return format;
}

/** Creates the store, or upgrades it to the latest format. */
export async function migrateStore(database: Database): Promise<void> {
  await assertNeo4jVersionSupported(database);
  const storeFormat = await readStoreFormat(database);
  for (const { format, file } of await listMigrations()) {
    if (format <= storeFormat) continue;
    const statements = (await readFile(file, 'utf8')).split(/;\s*$/m);
    const applyStatements = (): Promise<void> =>
      database.transaction(async (query) => {
        for (const statement of statements) if (statement.trim() !== '') await query(statement);
      });
    // If processes start together, one creates the indexes. The others fail once, and then find that they exist.
    await applyStatements().catch(applyStatements);
    await database.query('CALL db.awaitIndexes()');
    await database.query(
      `MERGE (store:KgfuseStore {name: 'kgfuse'}) ON CREATE SET store.lastId = 0 SET store.format = toInteger($format)`,
      { format },
    );
  }
}

async function assertNeo4jVersionSupported(database: Database): Promise<void> {
  const [{ version }] = await database.query<{ version: string }>(
    `CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0] AS version`,
  );
  const [major, minor] = version.split('.').map((part) => parseInt(part));
  if (major < 5 || (major === 5 && minor < 26))
    throw new InputError(`kgfuse needs Neo4j 5.26 or later, not ${version}`);
}
