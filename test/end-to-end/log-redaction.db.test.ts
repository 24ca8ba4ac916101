import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, toNeo4jEnvironment } from '../support/command.js';
import { testDatabase } from '../support/test-database.js';

/** Runs `statements` in a process that has read `env` as a server does, and returns its log entries. */
function captureLog(env: NodeJS.ProcessEnv, statements: string) {
  const script = `
    import { readEnvironment } from './dist/cli/process/environment.js';
    import { log } from './dist/common/log.js';
    readEnvironment([], ${JSON.stringify({ NEO4J_URI: 'bolt://127.0.0.1', ...env })});
    ${statements}`;
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', script], { encoding: 'utf8' });
  return stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('passwords of any length are redacted from warnings and errors', () => {
  const env = { NEO4J_PASSWORD: 'z', KGFUSE_SOURCE_NEO4J_PASSWORD: 'a"(b', REDIS_URL: 'redis://:p%40ss@127.0.0.1' };
  const entries = captureLog(
    env,
    `const text = "AUTH z failed: 'p@ss', redis://:p%40ss@host, " + JSON.stringify('a"(b') + ", password=z.";
     log.warn(text);
     log.error({ err: new Error(text), cause: text }, 'Failed');`,
  );
  const expected = `AUTH [secret] failed: '[secret]', redis://:[secret]@host, "[secret]", password=[secret].`;
  expect(entries).toMatchObject([{ msg: expected }, { err: expect.stringContaining(expected), cause: expected }]);
});

test('a short password alters neither ordinary text nor the structure of an entry', () => {
  const env = { NEO4J_PASSWORD: 'run', KGFUSE_SOURCE_NEO4J_PASSWORD: '1', REDIS_URL: 'redis://:warn@127.0.0.1' };
  const warning = 'A warning about 127.0.0.1:7687: truncated while running dry-run 12';
  const statements = `log.info({ run: 1, kind: 'run' }, 'The run has started'); log.warn({ run: 1 }, '${warning}');`;
  expect(captureLog(env, statements)).toMatchObject([
    { level: 'info', run: 1, kind: 'run', msg: 'The run has started' },
    { level: 'warn', run: 1, msg: warning },
  ]);
});

test('a password is redacted from a startup error that quotes it', async () => {
  const password = 'pw1';
  // Redis quotes the arguments of a command that it does not know, such as a renamed AUTH.
  const redis = createServer((socket) =>
    socket
      .on('error', () => undefined)
      .on('data', (commands) => {
        const commandCount = String(commands).match(/^\*\d+/gm)?.length ?? 0;
        socket.write(`-ERR bad arguments: '${password}'\r\n`.repeat(commandCount));
      }),
  );
  await once(redis.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void redis.close());
  const REDIS_URL = `redis://:${password}@127.0.0.1:${(redis.address() as AddressInfo).port}`;
  const { stderr } = await runCli(['serve', '--port', '0'], {
    ...toNeo4jEnvironment(testDatabase.connection),
    REDIS_URL,
  });
  expect(stderr).toContain("ERR bad arguments: '[secret]'");
  expect(stderr).not.toContain(password);
});
