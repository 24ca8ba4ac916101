import { unescape } from 'node:querystring';
import { closest, distance } from 'fastest-levenshtein';
import { InputError } from '../../common/errors.js';
import { log, LOG_LEVELS } from '../../common/log.js';
import { registerSecret } from '../../common/redaction.js';
import { DEFAULT_PROCESS_SETTINGS, type ProcessSettings } from '../../services/process-settings.js';
import { createUnknownVariableError, readConnectionFromEnvironment } from '../../storage/client/connection-settings.js';
import type { Connection } from '../../storage/client/database.js';

const INTEGER_VARIABLES = {
  KGFUSE_RUN_MEMORY_MB: { setting: 'memoryMegabytes', min: 1, max: 2 ** 24 },
  KGFUSE_CHECKPOINT_SECONDS: { setting: 'checkpointSeconds', min: 0, max: 86_400 },
  KGFUSE_STALL_SECONDS: { setting: 'stallSeconds', min: 1, max: 86_400 },
  KGFUSE_SILENCE_SECONDS: { setting: 'heartbeatTimeoutSeconds', min: 3, max: 3600 },
} satisfies Record<string, { setting: keyof ProcessSettings; min: number; max: number }>;

/** The environment variables of a server or a worker. docs/operations.md has a row for each. */
export const SERVER_VARIABLES = [
  ...['URI', 'USERNAME', 'PASSWORD', 'DATABASE'].flatMap((name) => [`NEO4J_${name}`, `KGFUSE_SOURCE_NEO4J_${name}`]),
  ...['TOKENS', 'JWT_SECRET'].flatMap((name) => [`KGFUSE_${name}`, `KGFUSE_${name}_FILE`]),
  ...['JWKS_URL', 'JWT_ISSUER', 'JWT_AUDIENCE', 'JWT_ROLE_CLAIM', 'LOG_LEVEL'].map((name) => `KGFUSE_${name}`),
  'KGFUSE_SOURCE_NEO4J_LABELS',
  'REDIS_URL',
  ...Object.keys(INTEGER_VARIABLES),
];
const CLIENT_VARIABLES = ['KGFUSE_TOKEN', 'KGFUSE_URL'];
/** An unknown variable within this edit distance of a known one is rejected as a typo. */
const MAX_TYPO_DISTANCE = 3;

/**
 * Validates and returns the settings that servers and workers share. It also sets the log level, and registers the
 * passwords for redaction. `connection` is undefined if NEO4J_URI is not set.
 */
export function readEnvironment(
  translationModels: readonly string[] = [],
  env: NodeJS.ProcessEnv = process.env,
): { connection?: Connection; settings: ProcessSettings } {
  assertNoMisspelledVariables(env);
  const logLevel = env.KGFUSE_LOG_LEVEL?.toLowerCase() || 'info';
  if (!LOG_LEVELS.some((level) => level === logLevel))
    throw new InputError(`KGFUSE_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}, not "${logLevel}"`);
  const connection = readConnectionFromEnvironment(env);
  const redisUrl = readRedisUrl(env);
  if (redisUrl && !connection)
    throw new InputError('REDIS_URL is set, but NEO4J_URI is not. Replicas and workers need a shared Neo4j');
  registerPasswords(env);
  log.level = logLevel;
  return {
    connection,
    settings: { ...DEFAULT_PROCESS_SETTINGS, ...readIntegerSettings(env), redisUrl, translationModels },
  };
}

/** A misspelled setting would silently keep its default. Other unknown names pass: Kubernetes adds KGFUSE_PORT. */
function assertNoMisspelledVariables(env: NodeJS.ProcessEnv): void {
  if (env.REDIS_URI && env.REDIS_URL === undefined) throw createUnknownVariableError('REDIS_URI', 'REDIS_URL');
  for (const name of Object.keys(env)) {
    if (!name.startsWith('KGFUSE_') || SERVER_VARIABLES.includes(name) || CLIENT_VARIABLES.includes(name)) continue;
    const closestName = closest(name, SERVER_VARIABLES);
    if (distance(name, closestName) <= MAX_TYPO_DISTANCE) throw createUnknownVariableError(name, closestName);
  }
}

function readRedisUrl({ REDIS_URL: url }: NodeJS.ProcessEnv): string | undefined {
  if (!url) return undefined;
  if (!URL.canParse(url) || !/^rediss?:\/\/./.test(url))
    throw new InputError('REDIS_URL must look like redis://:password@host:6379, or rediss:// for TLS');
  return url;
}

function registerPasswords(env: NodeJS.ProcessEnv): void {
  for (const password of [env.NEO4J_PASSWORD, env.KGFUSE_SOURCE_NEO4J_PASSWORD]) registerSecret(password);
  for (const url of [env.REDIS_URL, env.NEO4J_URI, env.KGFUSE_SOURCE_NEO4J_URI]) {
    if (!url || !URL.canParse(url)) continue;
    // ioredis also reads its options from the query string.
    const { password, searchParams } = new URL(url);
    for (const secret of [password, unescape(password), searchParams.get('password')]) registerSecret(secret);
  }
}

function readIntegerSettings(env: NodeJS.ProcessEnv): Partial<ProcessSettings> {
  const settings: Record<string, number> = {};
  for (const [name, { setting, min, max }] of Object.entries(INTEGER_VARIABLES)) {
    const text = env[name];
    if (!text) continue;
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InputError(`${name} must be an integer from ${min} to ${max}, not "${text}"`);
    settings[setting] = Number(text);
  }
  return settings;
}
