import { InputError } from '../../common/errors.js';
import type { Connection } from './database.js';

/** The names that other programs use, with ours. Ignoring one would silently send a command to another database. */
const MISNAMED_VARIABLES = { NEO4J_URL: 'NEO4J_URI', NEO4J_USER: 'NEO4J_USERNAME' };

export function createUnknownVariableError(name: string, suggestedName: string): InputError {
  return new InputError(`${name} is not a kgfuse setting. Did you mean ${suggestedName}?`);
}

/** Returns the connection that the `NEO4J_*` variables specify, or undefined if NEO4J_URI is not set. */
export function readConnectionFromEnvironment(env: NodeJS.ProcessEnv = process.env): Connection | undefined {
  for (const [name, suggestedName] of Object.entries(MISNAMED_VARIABLES))
    if (env[name] && env[suggestedName] === undefined) throw createUnknownVariableError(name, suggestedName);
  const { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password, NEO4J_DATABASE: database } = env;
  if (!uri) return undefined;
  if (password === undefined) throw new InputError('NEO4J_URI is set, but NEO4J_PASSWORD is not');
  return { uri, username: username || 'neo4j', password, database: database || undefined };
}
