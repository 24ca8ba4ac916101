import neo4j, { type Config, type Driver, Neo4jError } from 'neo4j-driver';
import { InputError } from './errors.js';

export interface Connection {
  readonly uri: string;
  readonly username: string;
  readonly password: string;
  readonly database?: string;
  /** Set for a private Neo4j, whose disk space kgfuse monitors. */
  readonly homeDirectory?: string;
}

const CONNECT_TIMEOUT_MS = 5000;

export function openDriver(
  { uri, username, password }: Connection,
  config: Pick<Config, 'disableLosslessIntegers' | 'useBigInt' | 'fetchSize'>,
): Driver {
  try {
    return neo4j.driver(uri, neo4j.auth.basic(username, password), {
      connectionTimeout: CONNECT_TIMEOUT_MS,
      connectionLivenessCheckTimeout: 1000,
      telemetryDisabled: true,
      ...config,
    });
  } catch {
    throw new InputError('The URI of Neo4j must look like bolt://localhost:7687 or neo4j+s://host');
  }
}

/** Returns a message that names the URI and the user if `error` means that Neo4j is unavailable, else undefined. */
export function describeOutage(error: unknown, { uri, username, database = 'neo4j' }: Connection): string | undefined {
  if (!(error instanceof Neo4jError)) return undefined;
  const server = `Neo4j at ${uri.replace(/\/\/.*@/, '//')}`;
  if (/Security\.(Unauthorized|AuthenticationRateLimit)/.test(error.code)) {
    return `${server} refused the password of the user "${username}"`;
  }
  if (error.code.endsWith('DatabaseNotFound')) return `${server} has no database "${database}"`;
  const isDown = /ServiceUnavailable|SessionExpired|DatabaseUnavailable/.test(error.code) || error.code === 'N/A';
  // The driver reports any interrupted login as a ProtocolError, so only the message identifies it.
  const isLoginInterrupted = error.code === 'ProtocolError' && /connect/i.test(error.message);
  return isDown || isLoginInterrupted ? `${server} cannot be reached. Is it running?` : undefined;
}
