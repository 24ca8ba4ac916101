import { defineJob } from '../../jobs/processes/job-definition.js';

export const ALIGNMENT_JOBS = {
  importAlignment: defineJob('alignment', async () => (await import('./alignment-job-handlers.js')).importAlignment),
  previewSeeds: defineJob('seeds', async () => (await import('./alignment-job-handlers.js')).previewSeeds),
  readDecisions: defineJob('decisions', async () => (await import('./alignment-job-handlers.js')).readDecisions),
};
