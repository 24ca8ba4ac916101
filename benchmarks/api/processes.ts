import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Connection } from '../../src/storage/client/database.js';
import { Client } from '../../test/support/client.js';

export type ServerProcess = Awaited<ReturnType<typeof startProcess>>;

/** Either server, in a process of its own and with the same settings of Node. */
export async function startProcess(name: 'kgfuse' | 'peer', connection: Connection) {
  const child = fork(new URL(`${name}-process.ts`, import.meta.url), {
    env: { ...process.env, NODE_ENV: 'production' },
  });
  const exited = once(child, 'exit');
  const sendMessage = async (message: object) => {
    child.send(message);
    const failed = exited.then(() => Promise.reject(new Error(`The process of ${name} has ended`)));
    return String((await Promise.race([once(child, 'message'), failed]))[0]);
  };
  const client = new Client(await sendMessage(connection));
  return {
    client,
    /** Clears kgfuse's graph caches. Its pair projections stay loaded. */
    emptyCaches: () => sendMessage({ isEmpty: true }),
    restoreCaches: () => sendMessage({ isEmpty: false }),
    async [Symbol.asyncDispose]() {
      await client.socket.dispose();
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
