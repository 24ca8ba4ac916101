import { serveTasks } from '../../../compute/parallel/thread-pool.js';
import { DUPLICATE_TASKS } from './duplicate-scorer.js';

serveTasks(DUPLICATE_TASKS);
