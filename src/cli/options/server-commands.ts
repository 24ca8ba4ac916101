// The flags of the commands that open the store.
import { type Command, Option } from 'commander';
import { DEVICE_CHOICES, type ResolvedOptions } from '../../linkage/task/options/linkage-options.js';
import { createIntegerParser } from './argument-parsers.js';

export interface BackupFlags {
  readonly dataDir?: string;
}

export interface ServeFlags {
  readonly port: number;
  readonly host: string;
  readonly dataDir?: string;
  readonly allowOrigin?: string[];
  readonly translationModel?: string[];
  readonly demo?: boolean;
  readonly open?: boolean;
}

export interface WorkerFlags extends Pick<ResolvedOptions, 'device'> {
  readonly port: number;
  readonly host: string;
  readonly translationModel?: string[];
}

const parsePort = createIntegerParser(65535);

export function defineServeCommand(program: Command): Command {
  return program
    .command('serve')
    .description('serve the web app, and GraphQL at /graphql over HTTP and WebSocket')
    .option('--port <n>', 'the port to listen on; 0 selects a free port', parsePort, 4000)
    .addOption(createDataDirectoryOption())
    .option(
      '--allow-origin <origin...>',
      'allow cross-origin requests from these origins, such as http://localhost:5173',
    )
    .option(
      '--host <address>',
      'the address to listen on; a non-loopback address requires credentials, such as KGFUSE_TOKENS',
      '127.0.0.1',
    )
    .option('--translation-model <name...>', 'the translation models that clients may use: hub ids or directories')
    .option('--demo', 'import and align two small graphs of countries, if the store is empty')
    .option('--open', 'open the web app in a browser, if started from a terminal');
}

export function defineWorkerCommand(program: Command): Command {
  return program
    .command('worker')
    .description('execute runs for the servers that have the same NEO4J_URI and REDIS_URL')
    .addOption(
      new Option('--device <name>', 'the device whose runs to execute').choices(DEVICE_CHOICES).default('auto'),
    )
    .option('--port <n>', 'the port for /health, /ready and /metrics; 0 selects a free port', parsePort, 4001)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--translation-model <name...>', 'the translation models that the servers allow');
}

export function defineBackupCommand(program: Command): Command {
  return program
    .command('backup')
    .description('write all graphs, alignments, decisions and runs to a file, even while a server is running')
    .argument('<file>', 'the output file, such as kgfuse.jsonl.gz')
    .addOption(createDataDirectoryOption());
}

export function defineRestoreCommand(program: Command): Command {
  return program
    .command('restore')
    .description('restore a backup into a database that has no kgfuse data and no running server')
    .argument('<file>', 'the output of `kgfuse backup`')
    .addOption(createDataDirectoryOption());
}

function createDataDirectoryOption(): Option {
  return new Option(
    '--data-dir <dir>',
    "the data directory of the private Neo4j, unless NEO4J_URI is set; default: the user's data directory",
  );
}
