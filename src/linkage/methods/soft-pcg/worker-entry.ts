import { serveTasks } from '../../../compute/parallel/thread-pool.js';
import { PIPELINE_TASKS } from './pipeline-tasks.js';

serveTasks(PIPELINE_TASKS);
