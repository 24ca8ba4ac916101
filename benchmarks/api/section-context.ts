import type { Connection } from '../../src/storage/client/database.js';
import type { DataSetListing } from './data-set-listing.js';
import type { Case } from './load.js';
import type { ServerProcess } from './processes.js';

/** The input of one section of the benchmark. Each section has its own kgfuse process. */
export interface SectionContext {
  readonly connection: Connection;
  readonly kgfuse: ServerProcess;
  /** The small data set, and the large. */
  readonly sets: DataSetListing[];
  /** Each workload on each data set. */
  readonly cases: Case[];
  /** The duration of one measurement. */
  readonly seconds: number;
}
