import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createTempFile } from '../support/files.js';

const text = readFileSync('docker-compose.yml', 'utf8');
const services: Record<string, any> = parse(text, { merge: true }).services;
const REDIS_PASSWORD = '${REDIS_PASSWORD:-}';

test.each(Object.entries(services))('%s restarts, stops in time, is watched, and stays on loopback', (_, service) => {
  expect(service).toMatchObject({ restart: 'unless-stopped', stop_grace_period: '30s' });
  // The images that are built here bring their own check.
  expect(service.healthcheck ?? service.build).toBeDefined();
  for (const port of service.ports ?? []) expect(port).toMatch(/^127\.0\.0\.1:/);
});

test.each(['Dockerfile', 'Dockerfile.cuda'])('%s has a health check, and does not run as root', (file) => {
  const lastStage = String(
    readFileSync(file, 'utf8')
      .split(/^FROM /m)
      .at(-1),
  );
  expect(lastStage.match(/^USER .*/gm)).toEqual(['USER 1000:1000']);
  expect(lastStage).toMatch(/^HEALTHCHECK /m);
});

test('when memory runs out, only workers are offered to the kernel', () => {
  expect(Object.keys(services).filter((name) => services[name].oom_score_adj > 0)).toEqual(['worker', 'gpu-worker']);
});

test('no secret has a default, and Redis publishes no port', () => {
  expect(text).toContain('${NEO4J_PASSWORD:?');
  for (const { environment } of Object.values(services))
    for (const [name, value] of Object.entries(environment))
      if (/PASSWORD|AUTH|TOKENS/.test(name) && value !== REDIS_PASSWORD)
        expect(value).toMatch(/^(neo4j\/)?\$\{(NEO4J_PASSWORD|KGFUSE_TOKENS)(:\?[^}]+)?\}$/);
  expect(services.redis.ports).toBeUndefined();
});

test('Redis has a password of its own, and does not start without one', () => {
  expect(JSON.stringify(services.redis)).not.toContain('NEO4J_PASSWORD');
  const entrypoint = createTempFile('docker-entrypoint.sh', '#!/bin/sh\nprintf "<%s>" "$@"\n');
  chmodSync(entrypoint, 0o755);
  const [program, ...args] = services.redis.command.map((arg: string) => arg.replaceAll('$$', () => '$'));
  const runCommand = (REDISCLI_AUTH: string) =>
    spawnSync(program, args, {
      env: { PATH: `${dirname(entrypoint)}:${process.env.PATH}`, REDISCLI_AUTH },
      encoding: 'utf8',
    });
  expect(runCommand('abc').stdout).toBe('<redis-server><--save><><--maxmemory-policy><noeviction><--requirepass><abc>');
  expect(runCommand('')).toMatchObject({ stdout: '', stderr: expect.stringContaining('Set REDIS_PASSWORD') });
});

test.each([
  ['', ['neo4j', 'kgfuse']],
  ['scale', ['neo4j', 'redis', 'api-1', 'api-2', 'worker']],
  ['gpu', ['neo4j', 'redis', 'api-1', 'gpu-worker']],
])('the profile "%s" is a whole deployment', (profile, expected) => {
  const names = Object.keys(services).filter((name) => services[name].profiles?.includes(profile) ?? true);
  expect(names).toEqual(expected);
  const hostPorts = names.flatMap((name) => services[name].ports ?? []).map((port) => port.split(':')[1]);
  expect(hostPorts).toEqual([...new Set(hostPorts)]);
  for (const { depends_on, environment, command } of names.map((name) => services[name]).filter(({ build }) => build)) {
    expect(names).toEqual(expect.arrayContaining(Object.keys(depends_on)));
    expect(environment.REDIS_URL).toBe(profile ? `redis://:${REDIS_PASSWORD}@redis:6379` : undefined);
    // The image's own command loads the demo too.
    if (profile) expect(command ?? ['--demo']).not.toContain('--demo');
  }
});
