// The entry point of every job process. A job runs only if its definition is listed here.
import { processJobs } from '../jobs/processes/child-processor.js';
import { ALIGNMENT_JOBS } from './alignments/alignment-jobs.js';
import { GRAPH_JOBS } from './graphs/graph-jobs.js';
import { RUN_JOBS } from './runs/run-jobs.js';

await processJobs([...Object.values(GRAPH_JOBS), ...Object.values(ALIGNMENT_JOBS), ...Object.values(RUN_JOBS)]);
