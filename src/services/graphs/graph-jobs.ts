import { defineJob, type JobContext } from '../../jobs/processes/job-definition.js';

export const GRAPH_JOBS = {
  importGraph: defineJob('graph', async () => (await import('./graph-job-handlers.js')).importGraph),
  refreshGraph: defineJob('refresh', async () => (await import('./graph-job-handlers.js')).refreshGraph),
  previewImport: defineJob('preview', async () => (await import('./graph-job-handlers.js')).previewImport),
  addTombstones: defineJob('tombstones', async () => (await import('./graph-job-handlers.js')).addTombstones),
  // These two import only storage code, and so start without loading the file readers.
  writeDeferredNodes: defineJob('nodes', async () => {
    const { writeDeferredNodes } = await import('../../storage/projections/graph-projection.js');
    return ({ id }: { id: number }, { database }: JobContext) => writeDeferredNodes(database, [id]);
  }),
  syncProjection: defineJob('settle', async () => {
    const { syncGraphProjection } = await import('../../storage/projections/graph-projection.js');
    return ({ id }: { id: number }, { database }: JobContext) => syncGraphProjection(database, id);
  }),
};
