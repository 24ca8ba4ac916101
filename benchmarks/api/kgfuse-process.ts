// The built server as `kgfuse serve` composes it, but without per-client limits, and with a message that clears its
// caches.
import { HttpServer } from '../../dist/server/http-server.js';
import { openServices } from '../../dist/services/services.js';
import { GraphCache } from '../../dist/storage/cache/graph-cache.js';
import { GraphReader } from '../../dist/storage/cache/graph-reader.js';

// Job processes load from dist/, and need no TypeScript loader.
process.execArgv = [];
process.once('message', async (connection: any) => {
  const services = await openServices(connection);
  const httpServer = await HttpServer.open({ port: 0, limits: { operations: 1e9, subscriptionsPerClient: 1e9 } });
  httpServer.serve(services);
  const { graphs } = services;
  process.on('message', ({ isEmpty }: any) => {
    Object.assign(services, {
      graphs: isEmpty ? new GraphReader(new GraphCache(services.database, () => true)) : graphs,
    });
    process.send?.('done');
  });
  process.once('disconnect', () => httpServer.close().then(services.close));
  process.send?.(httpServer.url);
});
