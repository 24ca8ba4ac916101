import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import getPort from 'get-port';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { type Connection, type Database, MaintenanceDatabase } from '../client/database.js';
import { describeDiskShortage, getMissingBytes, updateReserveFile } from '../client/disk-space.js';
import { DatabasePanicError, DatabaseUnavailableError, InsufficientDiskSpaceError } from '../client/errors.js';
import { DataDirectory, type LaunchRecord } from './data-directory.js';
import { assertJavaInstalled, execFileAsync, resolveJars } from './java-runtime.js';
import { repairLogs } from './log-repair.js';

export interface PrivateNeo4j {
  readonly connection: Connection;
  readonly passwordFile: string;
  /** Resolves when the Java process has exited, for any reason. */
  readonly exited: Promise<unknown>;
  stop(): Promise<void>;
  /** Ends the process without a shutdown. */
  kill(): void;
}

export interface LaunchOptions {
  readonly log?: (line: string) => void;
  /** For failures and low disk space. It defaults to `log`. */
  readonly warn?: (line: string) => void;
  readonly signal?: AbortSignal;
  /** The preferred Bolt port. If it is in use, a free one is chosen. */
  readonly port?: number;
}

interface DatabaseState {
  readonly currentStatus: string;
  readonly statusMessage: string;
}

const JVM_OPTIONS = [
  '-Xmx2g',
  '-XX:+ExitOnOutOfMemoryError',
  // With few cores, the JIT compiler otherwise uses as much CPU time as Neo4j itself for the first minutes.
  ...['MaxInlineLevel=5', 'FreqInlineSize=60', 'InlineSmallCode=600'].map((flag) => `-XX:${flag}`),
  // Java refuses to start with two collectors.
  ...(/\+Use\w+GC/.test([process.env.JAVA_TOOL_OPTIONS, process.env.JDK_JAVA_OPTIONS].join())
    ? []
    : ['-XX:+UseParallelGC']),
  ...['java.nio', 'java.io', 'sun.nio.ch'].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
];
/** Not Neo4j's default 7687, which the user's own server may need later. */
const DEFAULT_PORT = 17687;
const POLL_MILLISECONDS = 100;
const STOP_TIMEOUT_MILLISECONDS = 60_000;
/** On a full disk, Neo4j's shutdown can retry flushing its page cache forever. */
const LOW_DISK_STOP_TIMEOUT_MILLISECONDS = 5000;
const MAX_OUTPUT_LENGTH = 2 ** 20;

/**
 * Starts a private Neo4j on the loopback interface, with its data under `dataDirectory`, and waits until it is online.
 */
export async function startPrivateNeo4j(
  dataDirectory: string,
  { log = (): void => undefined, warn = log, signal, port: requestedPort = DEFAULT_PORT }: LaunchOptions = {},
): Promise<PrivateNeo4j> {
  await assertJavaInstalled();
  const classPath = join(await resolveJars(log, signal), '*');
  const home = new DataDirectory(dataDirectory);
  log(`Starting Neo4j in ${home.path}…`);
  const password = await home.prepare(classPath);
  await stopOrphan(home, signal);
  await repairLogs(home.path, warn);
  await updateReserveFile(home.path);

  const startOnPort = async (port?: number): Promise<PrivateNeo4j> =>
    startServer(home, classPath, await getPort({ host: '127.0.0.1', port }), password, signal);
  return startOnPort(requestedPort)
    .catch((error: unknown) => {
      // A process that started at the same time chose the same free port.
      if (getErrorMessage(error).includes('Address already in use')) return startOnPort();
      throw error;
    })
    .catch((error: unknown) => {
      const diskShortage = !signal?.aborted && describeDiskShortage(home.path);
      throw diskShortage ? new InsufficientDiskSpaceError(`${getErrorMessage(error)}. ${diskShortage}`) : error;
    });
}

async function startServer(
  home: DataDirectory,
  classPath: string,
  port: number,
  password: string,
  signal?: AbortSignal,
): Promise<PrivateNeo4j> {
  await home.writeConfig(port);
  const connection = createConnection(home, port, password);
  const java = spawnJava(home, classPath);
  const exited = once(java, 'exit');
  const readOutput = captureOutput(java, home.logFile);
  const stop = async (): Promise<void> => {
    await terminateJava(
      home,
      (name) => java.kill(name),
      () => isRunning(java),
    );
    await home.deleteLaunchRecord();
  };
  try {
    await home.writeLaunchRecord({ javaPid: java.pid ?? 0, ownerPid: process.pid });
    await waitUntilReady(connection, java, readOutput, home, signal);
  } catch (error) {
    await stop();
    throw error;
  }
  return { connection, passwordFile: home.passwordFile, exited, stop, kill: () => void java.kill('SIGKILL') };
}

/** Returns the connection to the Neo4j that another kgfuse is running on `dataDirectory`, if any. */
export async function findPrivateNeo4j(dataDirectory: string): Promise<Connection | undefined> {
  const home = new DataDirectory(dataDirectory);
  const launch = await findRunningLaunch(home);
  return launch && !launch.isOrphan
    ? createConnection(home, await home.readPort(), await home.readPassword())
    : undefined;
}

function createConnection(home: DataDirectory, port: number, password: string): Connection {
  return { uri: `bolt://127.0.0.1:${port}`, username: 'neo4j', password, database: 'neo4j', homeDirectory: home.path };
}

function spawnJava(home: DataDirectory, classPath: string): ChildProcess {
  const entryPointArguments = [
    'org.neo4j.server.CommunityEntryPoint',
    `--home-dir=${home.path}`,
    `--config-dir=${home.configDirectory}`,
  ];
  // It gets its own process group, so that Ctrl-C does not stop it while the server still needs it.
  const java = spawn('java', ['-cp', classPath, ...JVM_OPTIONS, ...entryPointArguments, '--console-mode'], {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  killOnParentExit(java);
  return java;
}

/** Copies the output of `java` to `logFile`, and returns a getter for its end, which works on a full disk too. */
function captureOutput(java: ChildProcess, logFile: string): () => string {
  const file = createWriteStream(logFile).on('error', () => undefined);
  let output = '';
  for (const stream of [java.stdout, java.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      output = (output + chunk).slice(-MAX_OUTPUT_LENGTH);
      file.write(chunk);
    });
  }
  java.once('close', () => file.end());
  return () => output;
}

function isRunning(java: ChildProcess): boolean {
  return java.exitCode === null && java.signalCode === null;
}

/** Sends SIGTERM, and SIGKILL after a timeout. That loses nothing: the next start replays the transaction log. */
async function terminateJava(
  home: DataDirectory,
  sendSignal: (name: NodeJS.Signals) => unknown,
  isAlive: () => boolean | Promise<boolean>,
): Promise<void> {
  const startTime = performance.now();
  sendSignal('SIGTERM');
  while (await isAlive()) {
    await delay(POLL_MILLISECONDS);
    const elapsedMilliseconds = performance.now() - startTime;
    if (elapsedMilliseconds < LOW_DISK_STOP_TIMEOUT_MILLISECONDS) continue;
    if (elapsedMilliseconds > STOP_TIMEOUT_MILLISECONDS || getMissingBytes(home.path) > 0) sendSignal('SIGKILL');
  }
}

/**
 * The JVM would outlive a parent that gets SIGKILL. So a shell waits until its input pipe closes, and then stops the
 * JVM.
 */
function killOnParentExit(java: ChildProcess): void {
  const shell = spawn('/bin/sh', ['-c', 'read _ || kill "$0"', String(java.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => undefined);
  java.once('exit', () => shell.kill());
}

async function waitUntilReady(
  connection: Connection,
  java: ChildProcess,
  readOutput: () => string,
  home: DataDirectory,
  signal?: AbortSignal,
): Promise<void> {
  const createError = (cause = 'no reason given'): InputError =>
    new InputError(`Neo4j did not start (${cause}). Its output is in ${home.logFile}`, 'UNAVAILABLE');
  const system = new MaintenanceDatabase({ ...connection, database: 'system' });
  try {
    while (isRunning(java)) {
      await delay(POLL_MILLISECONDS, undefined, { signal });
      // Before that line, another program may own the port, and it must not receive the password.
      if (!readOutput().includes(' Started.')) continue;
      const state = await findDatabaseState(system, home);
      if (state?.currentStatus === 'online') return;
      // The process keeps running if only the database has failed to start.
      if (state?.statusMessage) throw createError(state.statusMessage);
    }
  } finally {
    await system.close();
  }
  throw createError(
    readOutput()
      .match(/^(Caused by: |.* ERROR ).*/gm)
      ?.at(-1),
  );
}

/** Returns undefined while the `system` database cannot be reached. */
async function findDatabaseState(system: Database, home: DataDirectory): Promise<DatabaseState | undefined> {
  try {
    return (await system.query<DatabaseState>('SHOW DATABASE neo4j YIELD currentStatus, statusMessage')).at(0);
  } catch (error) {
    if (!(error instanceof DatabaseUnavailableError) || error instanceof DatabasePanicError) throw error;
    if (error.detail.includes('password'))
      throw new InputError(
        `The password in ${home.passwordFile} does not match the one that this database was created with`,
      );
    return undefined;
  }
}

/** The JVM of a server that was killed may still have the data locked. */
async function stopOrphan(home: DataDirectory, signal?: AbortSignal): Promise<void> {
  const launch = await findRunningLaunch(home);
  if (!launch) return;
  if (!launch.isOrphan)
    throw new InputError(`${home.path} is in use by another kgfuse (process ${launch.ownerPid})`, 'UNAVAILABLE');
  const sendSignal = (name: NodeJS.Signals): void => {
    try {
      process.kill(launch.javaPid, name);
    } catch (error) {
      // It may have exited by now.
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  };
  await terminateJava(home, sendSignal, () => (signal?.throwIfAborted(), isNeo4jProcess(home, launch.javaPid)));
}

async function findRunningLaunch(home: DataDirectory): Promise<(LaunchRecord & { isOrphan: boolean }) | undefined> {
  const launch = await home.readLaunchRecord();
  if (!launch || !(await isNeo4jProcess(home, launch.javaPid))) return undefined;
  return { ...launch, isOrphan: parseInt(await describeProcess(launch.javaPid)) !== launch.ownerPid };
}

/** Process ids are reused, so the process is identified by its command line. */
async function isNeo4jProcess(home: DataDirectory, pid: number): Promise<boolean> {
  return (await describeProcess(pid)).includes(`--home-dir=${home.path} `);
}

/** Returns the parent id and the command line of a process, or an empty string if it has exited. */
async function describeProcess(pid: number): Promise<string> {
  const listing = execFileAsync('ps', ['-ww', '-o', 'ppid=', '-o', 'args=', '-p', String(pid)]);
  return listing.then(
    ({ stdout }) => stdout,
    () => '',
  );
}
