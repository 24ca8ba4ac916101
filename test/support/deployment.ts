import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import getPort from 'get-port';
import type { Connection } from '../../src/storage/client/database.js';
import { Client } from './client.js';
import { launchCli, toNeo4jEnvironment } from './command.js';
import { generateSecret } from './credentials.js';
import { hasPrograms } from './prerequisites.js';

export const hasRedis = hasPrograms('redis-server');

/** Starts a Redis without persistence, so that killing it loses all its data. */
export async function startRedis() {
  const [port, password] = [await getPort(), generateSecret()];
  let child: ChildProcess;
  const redis = {
    url: `redis://:${password}@127.0.0.1:${port}`,
    password,
    async start() {
      const settings = ['--bind', '127.0.0.1', '--port', String(port), '--requirepass', password, '--save', ''];
      const started = (child = spawn('redis-server', settings));
      await new Promise((resolve, reject) => {
        started.on('error', reject).on('exit', () => reject(new Error('redis-server did not start')));
        started.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve(undefined));
      });
    },
    freeze: () => child.kill('SIGSTOP'),
    async kill() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  await redis.start();
  return redis;
}

/** Starts a server or a worker, which keeps its port across restarts. */
export async function startProcess(args: string[], env: NodeJS.ProcessEnv) {
  const port = await getPort();
  const origin = `http://127.0.0.1:${port}`;
  const launches: ReturnType<typeof launchCli>[] = [];
  let isDisposed = false;
  const service = {
    origin,
    client: new Client(`${origin}/graphql`),
    get pid() {
      return Number(launches.at(-1)?.child.pid);
    },
    /** The output of all launches. */
    get log() {
      return launches.map(({ output }) => output.stdout + output.stderr).join('');
    },
    get errors() {
      return service.log.split('\n').filter((line) => line.includes('"level":"error"'));
    },
    /** Stops the process, and prevents any restart. */
    async end() {
      isDisposed = true;
      await service.stop();
    },
    async start() {
      if (isDisposed) throw new Error('The process cannot be restarted after end()');
      launches.push(launchCli([...args, '--port', String(port)], env));
      await launches[launches.length - 1].waitForUrl();
    },
    /** Returns the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      const { child, ended } = launches[launches.length - 1];
      child.kill(signal);
      child.kill('SIGCONT');
      return (await ended).code;
    },
    getStatus: (path: string) =>
      fetch(origin + path).then(
        ({ status }) => status,
        () => 0,
      ),
    /** Returns the sum of the samples whose name and labels start with `prefix`. */
    async getMetric(prefix: string) {
      const lines = (await (await fetch(`${origin}/metrics`)).text()).split('\n');
      return lines.filter((line) => line.startsWith(prefix)).reduce((sum, line) => sum + Number(line.split(' ')[1]), 0);
    },
  };
  await service.start();
  return service;
}

export type ServiceProcess = Awaited<ReturnType<typeof startProcess>>;

/** Starts two replicas, two workers and their Redis. They connect to Neo4j with its routing protocol. */
export async function startScaledDeployment(neo4j: Connection, settings: NodeJS.ProcessEnv = {}) {
  const redis = await startRedis();
  const env = {
    ...toNeo4jEnvironment({ ...neo4j, uri: neo4j.uri.replace(/^bolt/, 'neo4j') }),
    REDIS_URL: redis.url,
    ...settings,
  };
  const commands = [['serve'], ['serve'], ['worker', '--device', 'cpu'], ['worker', '--device', 'cpu']];
  const starting = commands.map((args) => startProcess(args, env));
  const stop = async () => {
    await Promise.allSettled(starting.map(async (started) => (await started).end()));
    await redis.kill();
  };
  const all = await Promise.all(starting).catch((error: unknown) => stop().then(() => Promise.reject(error)));
  return { redis, env, all, replicas: all.slice(0, 2), workers: all.slice(2), stop };
}

export type ScaledDeployment = Awaited<ReturnType<typeof startScaledDeployment>>;

/** Polls `condition`, and returns its first truthy value. It has a timeout, so that it ends after its test has. */
export async function waitUntil<T>(condition: () => T | Promise<T>) {
  for (const deadline = Date.now() + 100_000; Date.now() < deadline; await delay(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${String(condition)}`);
}

/** Starts a standalone server, and returns it as both the only replica and the only worker. */
export async function startStandaloneDeployment(neo4j: Connection, settings: NodeJS.ProcessEnv = {}) {
  const all = [await startProcess(['serve'], { ...toNeo4jEnvironment(neo4j), ...settings })];
  return { redis: undefined, all, replicas: all, workers: all, stop: all[0].end };
}
