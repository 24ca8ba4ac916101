import { serveTasks } from '../../../../compute/parallel/thread-pool.js';
import { RECORD_TASKS } from '../../../records/scoring-pass.js';

serveTasks(RECORD_TASKS);
