// Imports generated triples with `kgfuse import` while a client queries, and records peak memory. Linux only.
import { createWriteStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Random } from '../../src/compute/numeric/random.js';
import { findJobPids, launchCli } from '../../test/support/command.js';
import { waitForGraphProjections } from '../../test/support/projections.js';
import { logDuration, startFreshServer, startQuerying } from '../support/fresh-server.js';

const count = Number(process.argv[2] ?? 10_000_000);

/** Ten triples an entity: a class, a name, a year, a code, and six edges, some of them to hubs. */
function* generateTriples() {
  const [random, entities] = [new Random(1), count / 10];
  const generateWord = () => random.nextInt(60_000_000).toString(36);
  for (let entity = 0; entity < entities; entity++) {
    const statements = [
      `<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://kg.test/class/${entity % 50}>`,
      `<http://www.w3.org/2000/01/rdf-schema#label> "${generateWord()} ${generateWord()}"@en`,
      `<http://kg.test/year> "${1800 + random.nextInt(220)}"^^<http://www.w3.org/2001/XMLSchema#gYear>`,
      `<http://kg.test/code> "${generateWord()}"`,
    ];
    for (let edge = 0; edge < 6; edge++)
      statements.push(
        `<http://kg.test/relation/${random.nextInt(200)}> <http://kg.test/entity/${random.nextInt(1 + random.nextInt(entities))}>`,
      );
    yield statements.map((statement) => `<http://kg.test/entity/${entity}> ${statement} .\n`).join('');
  }
}

await using server = await startFreshServer();
const file = join(server.directory, 'large.nt');
await pipeline(generateTriples, createWriteStream(file));
const stopQuerying = startQuerying(
  server.client,
  await server.client.importGraph(new File(['<x:a> <x:p> <x:b> .'], 'small.nt')),
);
const command = launchCli(['import', file, '--server', server.client.url]);

const peaks: Record<string, number> = {};
const memoryTimer = setInterval(() => {
  const job = findJobPids(server.pid).at(0);
  for (const [name, pid] of Object.entries({ command: command.child.pid, server: server.pid, job })) {
    try {
      const kibibytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
      peaks[name] = Math.max(peaks[name] ?? 0, Math.round(kibibytes / 1024));
    } catch {
      // The process has not started, or has exited.
    }
  }
}, 1000);
const { code, stdout, stderr } = await logDuration(`Import ${count} triples`, () => command.ended);
await logDuration('Write their relationships', () => waitForGraphProjections(server.connection));
clearInterval(memoryTimer);
await stopQuerying();
console.log(stderr, stdout, 'Peak memory in MiB:', peaks);
process.exitCode = code;
