import { defineJob } from '../../jobs/processes/job-definition.js';

export const RUN_JOBS = {
  executeRun: defineJob('run', async () => (await import('./run-job-handlers.js')).executeRun),
  restorePcg: defineJob('pcg', async () => (await import('./run-job-handlers.js')).restorePcg),
  importTranslations: defineJob(
    'translations',
    async () => (await import('./import-translations.js')).importTranslations,
  ),
};
