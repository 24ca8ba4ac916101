import { getErrorMessage, InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { registerSecret } from '../../common/redaction.js';
import { consumeCredentials } from '../../server/auth/credentials.js';
import { HttpServer } from '../../server/http-server.js';
import { openServices } from '../../services/services.js';
import type { Connection } from '../../storage/client/database.js';
import { DEFAULT_DATA_DIRECTORY } from '../../storage/embedded/data-directory.js';
import { supervisePrivateNeo4j } from '../../storage/embedded/supervisor.js';
import type { ServeFlags } from '../options/server-commands.js';
import { readEnvironment } from '../process/environment.js';
import { ShutdownManager } from '../process/shutdown.js';

export function runServeCommand(flags: ServeFlags): Promise<void> {
  return ShutdownManager.run((shutdown) => startServer(flags, shutdown));
}

async function startServer(flags: ServeFlags, shutdown: ShutdownManager): Promise<void> {
  const { port, host, allowOrigin: allowedOrigins } = flags;
  const { connection, settings } = readEnvironment(flags.translationModel);
  if (flags.demo && settings.redisUrl)
    throw new InputError('--demo requires a standalone server, and cannot be used with REDIS_URL');
  const server = await HttpServer.open({ port, host, allowedOrigins, credentials: consumeCredentials(process.env) });
  try {
    const services = await openServices(connection ?? (await launchPrivateNeo4j(flags, shutdown)), settings);
    shutdown.addHookWithTimeout(services.close);
    const { exclusiveLockLost } = services.member;
    exclusiveLockLost.addEventListener('abort', () => shutdown.fail(exclusiveLockLost.reason as InputError));
    if (flags.demo) await (await import('../demo/load-demo.js')).loadDemo(services, shutdown.signal);
    shutdown.signal.throwIfAborted();
    server.serve(services);
  } finally {
    // Added last so that it runs first, and no request reaches a closed database.
    shutdown.addHook(() => server.close(shutdown.deadlineSignal));
  }
  const { origin } = new URL(server.url);
  console.log(`kgfuse is ready at ${origin}\nGraphiQL and the API are at ${server.url}`);
  if (flags.open && process.stdout.isTTY) await openInBrowser(origin);
}

async function launchPrivateNeo4j({ dataDir }: ServeFlags, shutdown: ShutdownManager): Promise<Connection> {
  const neo4j = await supervisePrivateNeo4j(dataDir ?? DEFAULT_DATA_DIRECTORY, {
    log: (line) => log.info(line),
    warn: (line) => log.warn(line),
    signal: shutdown.signal,
  });
  shutdown.addHook(() => neo4j.stop());
  neo4j.supervision.catch((error: unknown) => shutdown.fail(new InputError(getErrorMessage(error))));
  registerSecret(neo4j.connection.password);
  log.info(`Neo4j is at ${neo4j.connection.uri}, for the user neo4j with the password in ${neo4j.passwordFile}`);
  return neo4j.connection;
}

/** Ignores a missing browser, since the URL has been printed. */
async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  (await open(url)).on('error', () => undefined);
}
