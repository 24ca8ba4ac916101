import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';
import { describeDiskShortage } from '../client/disk-space.js';
import { execFileAsync } from './java-runtime.js';

/** The content of `launch.json`: the Java process that was last started, and the kgfuse process that started it. */
export interface LaunchRecord {
  readonly javaPid: number;
  readonly ownerPid: number;
}

export const DEFAULT_DATA_DIRECTORY = envPaths('kgfuse', { suffix: '' }).data;
const OWNER_ONLY = { mode: 0o600 };

/**
 * The `neo4j` subdirectory of kgfuse's data directory: the private Neo4j's home, with its data, settings and password.
 */
export class DataDirectory {
  readonly path: string;
  readonly configDirectory: string;
  readonly passwordFile: string;
  readonly logFile: string;
  private readonly configFile: string;
  private readonly launchFile: string;

  constructor(dataDirectory: string) {
    this.path = resolve(dataDirectory, 'neo4j');
    this.configDirectory = join(this.path, 'conf');
    this.configFile = join(this.configDirectory, 'neo4j.conf');
    this.passwordFile = join(this.path, 'password');
    this.logFile = join(this.path, 'console.log');
    this.launchFile = join(this.path, 'launch.json');
  }

  /** Creates the directory and a random password unless they exist, and returns the password. */
  async prepare(classPath: string): Promise<string> {
    await mkdir(this.configDirectory, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      throw new InputError(`The data directory cannot be created: ${getErrorMessage(error)}`);
    });
    if (existsSync(this.passwordFile)) return this.readPassword();
    // Neo4j cannot recover a database whose creation was incomplete.
    const diskShortage = describeDiskShortage(this.path);
    if (diskShortage) throw new InputError(`${this.path}: ${diskShortage}`, 'UNAVAILABLE');

    const password = randomBytes(24).toString('hex');
    // Arguments in a file keep the password off the process list.
    const argumentFile = join(this.path, 'arguments');
    await this.writeConfig(0);
    await writeFile(argumentFile, `dbms\nset-initial-password\n${password}\n`, OWNER_ONLY);
    try {
      const env = { ...process.env, NEO4J_HOME: this.path, NEO4J_CONF: this.configDirectory };
      await execFileAsync('java', ['-cp', classPath, 'org.neo4j.cli.AdminTool', `@${argumentFile}`], { env });
    } finally {
      await rm(argumentFile);
    }
    await writeFile(this.passwordFile, `${password}\n`, OWNER_ONLY);
    return password;
  }

  async readPassword(): Promise<string> {
    return (await readFile(this.passwordFile, 'utf8')).trim();
  }

  /** Returns the port of the last `writeConfig`. */
  async readPort(): Promise<number> {
    return Number(/(\d+)\n$/.exec(await readFile(this.configFile, 'utf8'))?.[1]);
  }

  async writeConfig(port: number): Promise<void> {
    const settings = await readFile(resolvePackageFile('neo4j/neo4j.conf'), 'utf8');
    await replaceFile(this.configFile, `${settings}server.bolt.listen_address=127.0.0.1:${port}\n`);
  }

  async readLaunchRecord(): Promise<LaunchRecord | undefined> {
    return existsSync(this.launchFile)
      ? (JSON.parse(await readFile(this.launchFile, 'utf8')) as LaunchRecord)
      : undefined;
  }

  async writeLaunchRecord(launch: LaunchRecord): Promise<void> {
    await replaceFile(this.launchFile, JSON.stringify(launch));
  }

  async deleteLaunchRecord(): Promise<void> {
    await rm(this.launchFile, { force: true });
  }
}

/**
 * Replaces a file atomically. Neo4j must never read a partial settings file: by default, HTTP and usage reports are on.
 */
async function replaceFile(path: string, text: string): Promise<void> {
  await writeFile(`${path}.${process.pid}`, text);
  await rename(`${path}.${process.pid}`, path);
}
