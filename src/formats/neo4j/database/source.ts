import { InputError } from '../../../common/errors.js';
import type { Connection } from '../../../common/neo4j-connection.js';

export interface SourceConnection extends Connection {
  /** If true, errors that reach clients omit the URI and the username. The details are logged instead. */
  readonly isPrivate?: boolean;
  /** If set, no other label is read, listed or counted. A server sets it from `KGFUSE_SOURCE_NEO4J_LABELS`. */
  readonly allowedLabels?: readonly string[];
}

export interface Neo4jSource {
  readonly connection: SourceConnection;
  /** The nodes with any of these labels are read, and the relationships between them. */
  readonly labels: readonly string[];
  /** The property that contains the ids. Given several, each label uses the first that its nodes have. */
  readonly idProperty?: string | readonly string[];
  /** Prefixes each id with its label, as in `Person/1` and `Company/1`, for labels whose ids overlap. */
  readonly idsByLabel?: boolean;
  /** Called with the number of nodes and relationships read so far, and their total. */
  readonly onProgress?: (readCount: number, totalCount: number) => void;
}

const ENVIRONMENT_PREFIX = 'KGFUSE_SOURCE_NEO4J';

/**
 * Returns the connection from which a server imports graphs by label, from the `KGFUSE_SOURCE_NEO4J_*` variables.
 * @param storeConnection The server's own database, which provides the defaults unless another URI is set.
 */
export function getSourceConnectionFromEnvironment(
  storeConnection: Connection,
  env: Readonly<Record<string, string | undefined>> = process.env,
): SourceConnection {
  const [uri, username, password, database] = ['URI', 'USERNAME', 'PASSWORD', 'DATABASE'].map(
    (name) => env[`${ENVIRONMENT_PREFIX}_${name}`] || undefined,
  );
  // Never send the store's password to another URI, or with another username.
  if (password === undefined && (uri ?? username) !== undefined) {
    throw new InputError(
      `${ENVIRONMENT_PREFIX}_${uri ? 'URI' : 'USERNAME'} is set, but ${ENVIRONMENT_PREFIX}_PASSWORD is not`,
    );
  }
  const defaults = uri === undefined ? storeConnection : { uri, username: 'neo4j', password: '', database: undefined };
  return {
    uri: defaults.uri,
    username: username ?? defaults.username,
    password: password ?? defaults.password,
    database: database ?? defaults.database,
    isPrivate: true,
    allowedLabels: (env[`${ENVIRONMENT_PREFIX}_LABELS`] ?? '').split(/[,\n]/).flatMap((label) => label.trim() || []),
  };
}
