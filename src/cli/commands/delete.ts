import { InputError } from '../../common/errors.js';
import { ServerClient } from '../client/server-client.js';
import type { ClientFlags } from '../options/client-commands.js';

export async function runDeleteCommand(ids: readonly string[], flags: ClientFlags): Promise<void> {
  const server = new ServerClient(flags.server);
  const invalidId = ids.find((id) => !/^(Graph|Alignment|Run):\d+$/.test(id));
  if (invalidId !== undefined)
    throw new InputError(`"${invalidId}" is not an id such as Graph:1, Alignment:3 or Run:7`);
  for (const id of ids) {
    await server.deleteResource(id);
    console.error(`Deleted ${id}`);
  }
}
