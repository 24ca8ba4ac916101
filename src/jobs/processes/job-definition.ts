import type { Database } from '../../storage/client/database.js';

/** What a job handler can use in its child process. */
export interface JobContext<Message = never> {
  /** Rejects transactions once the job's lease is lost. */
  readonly database: Database;
  /** Calls the `onMessage` callback of the job in the parent process. */
  readonly sendMessage: (message: Message) => void;
}

/** `Data`, `Result` and `Message` are sent between processes as JSON. */
export type JobHandler<Data, Result, Message> = (data: Data, context: JobContext<Message>) => Promise<Result>;

/** A kind of work that runs in a child process, because it would block the event loop or could exhaust the memory. */
export interface JobDefinition<Data, Result, Message = never> {
  /** Unique among all definitions. It appears in the log, in metric labels and in the process title. */
  readonly kind: string;
  /** Imports the handler on first use, so that neither the parent nor the other jobs load its modules. */
  readonly loadHandler: () => Promise<JobHandler<Data, Result, Message>>;
}

/** Creates a job definition whose types are inferred from its handler. */
export function defineJob<Data, Result, Message = never>(
  kind: string,
  loadHandler: () => Promise<JobHandler<Data, Result, Message>>,
): JobDefinition<Data, Result, Message> {
  return { kind, loadHandler };
}
