const KIB = 1024;
const MIB = 1024 * KIB;
const GIB = 1024 * MIB;

/** docs/api/limits.md documents each of these. */
export const DEFAULT_LIMITS = {
  uploadBytes: 8 * GIB,
  uploadFiles: 1000,
  messageBytes: 16 * MIB,
  /** Large bodies until their responses close, and large WebSocket messages while they arrive. */
  requestBytesPerClient: 64 * MIB,
  requestBytesTotal: 160 * MIB,
  waitingBodiesPerClient: 200,
  /** Timeout for receiving a body. For an upload it is an idle timeout. */
  bodySeconds: 300,
  documentBytes: 128 * KIB,
  selections: 1000,
  depth: 20,
  aliases: 200,
  cost: 500_000,
  /** The rate limit: `operations` for each client in each window of `operationSeconds`. */
  operations: 10_000,
  operationSeconds: 10,
  subscriptionsPerClient: 2000,
  subscriptionsPerSocket: 200,
  /** A subscription retains its variables for as long as it is open. */
  subscriptionVariableBytes: 16 * KIB,
  /** One response or event. */
  responseBytes: 64 * MIB,
  /** The summed cost of the operations and events that are being executed. */
  executingCostPerClient: 750_000,
  executingCostTotal: 1_500_000,
  /** Responses and events that have not yet been flushed to the kernel. */
  bufferedBytesPerConnection: 4 * MIB,
  bufferedBytesPerClient: 96 * MIB,
  bufferedBytesTotal: 256 * MIB,
  /** Requests that wait for the capacities above. */
  waitingBytesPerClient: 96 * MIB,
  /** How long a connection may accept no bytes while other responses wait for its buffers. */
  writeStallSeconds: 30,
  pipelinedRequests: 100,
  exportsPerClient: 4,
  /** Idle timeout of an export's connection. */
  exportIdleSeconds: 600,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
