import { serveTasks } from '../../../compute/parallel/thread-pool.js';
import { NEAREST_NEIGHBOUR_TASKS } from './nearest-neighbours.js';

serveTasks(NEAREST_NEIGHBOUR_TASKS);
