import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import { InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';

export const execFileAsync = promisify(execFile);

const MIN_JAVA_VERSION = 17;

function createNeo4jUnavailableError(reason: string): InputError {
  return new InputError(
    `kgfuse needs a Neo4j, and cannot start its own: ${reason}. There are three ways to get one:
  1. Install Java 17 or 21 and Maven. kgfuse then runs a private Neo4j.
  2. Set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD to use a Neo4j (5.26 or later) that you have.
  3. With only Docker: NEO4J_PASSWORD=<a new password> KGFUSE_TOKENS=<name>:admin:<a new token> docker compose up`,
    'UNAVAILABLE',
  );
}

export async function assertJavaInstalled(): Promise<void> {
  const { stderr } = await execFileAsync('java', ['-version']).catch(() => {
    throw createNeo4jUnavailableError('there is no java on the PATH');
  });
  const major = Number(/version "(\d+)/.exec(stderr)?.[1]);
  if (major < MIN_JAVA_VERSION)
    throw createNeo4jUnavailableError(`the java on the PATH is older than ${MIN_JAVA_VERSION}`);
}

/**
 * Returns the directory of Neo4j's jars, in the user's cache. Maven downloads them once for each version of the pom.
 */
export async function resolveJars(log: (line: string) => void, signal?: AbortSignal): Promise<string> {
  const pom = fileURLToPath(resolvePackageFile('neo4j/pom.xml'));
  const { cache: cacheDirectory } = envPaths('kgfuse', { suffix: '' });
  const digest = createHash('sha256')
    .update(await readFile(pom))
    .digest('hex');
  const jarDirectory = join(cacheDirectory, `neo4j-${digest.slice(0, 12)}`);
  if (existsSync(jarDirectory)) return jarDirectory;

  await mkdir(cacheDirectory, { recursive: true });
  const temporaryDirectory = await mkdtemp(`${jarDirectory}-part-`);
  const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', `-DoutputDirectory=${temporaryDirectory}`];
  try {
    await execFileAsync('mvn', ['--version']).catch(() => {
      throw createNeo4jUnavailableError('there is no mvn on the PATH');
    });
    log('Fetching Neo4j with Maven (about 120 MB, only this once)…');
    await execFileAsync('mvn', ['--batch-mode', '--quiet', '--file', pom, ...goal], { signal }).catch(
      (error: unknown) => {
        signal?.throwIfAborted();
        const mavenError = /\[ERROR\] (.{0,400})/.exec((error as { stdout?: string }).stdout ?? '')?.[1];
        throw createNeo4jUnavailableError(`Maven could not fetch it (${mavenError ?? 'no reason given'})`);
      },
    );
    // A concurrent process may have completed the same download.
    if (!existsSync(jarDirectory)) await rename(temporaryDirectory, jarDirectory);
  } finally {
    await rm(temporaryDirectory, { recursive: true, force: true });
  }
  return jarDirectory;
}
