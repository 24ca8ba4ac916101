import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Redis, type RedisOptions } from 'ioredis';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { MessageBus } from './message-bus.js';

const RECONNECT_DELAY_MS = 500;
/** A connection that gets no response within this time is closed and reopened. */
const SOCKET_TIMEOUT_MS = 5000;

/** A process's connections to Redis. Redis holds no data that the store lacks, so commands fail fast in an outage. */
export class RedisClient {
  private readonly connections: Redis[] = [];
  readonly commandConnection: Redis;
  private readonly subscriberConnection: Redis;

  /** @param prefix The prefix of every key and channel. */
  constructor(
    private readonly url: string,
    readonly prefix: string,
  ) {
    const options = { maxRetriesPerRequest: 0, socketTimeout: SOCKET_TIMEOUT_MS };
    this.commandConnection = this.openConnection({ ...options, enableOfflineQueue: false });
    this.subscriberConnection = this.openConnection(options);
  }

  get isConnected(): boolean {
    return this.commandConnection.status === 'ready';
  }

  /** Opens a connection that reconnects until `close` is called. */
  openConnection(options: Pick<RedisOptions, 'enableOfflineQueue' | 'maxRetriesPerRequest' | 'socketTimeout'>): Redis {
    const connection = new Redis(this.url, { retryStrategy: (): number => RECONNECT_DELAY_MS, ...options });
    this.connections.push(connection);
    // All connections fail together, and `logOutages` reports that once.
    return connection.on('error', () => undefined);
  }

  /** Connects `bus` to those of all other processes. Rejects if Redis is unreachable now, to expose a wrong URL. */
  async attachBus(bus: MessageBus): Promise<void> {
    const { commandConnection: publisher, subscriberConnection: subscriber } = this;
    const channel = `${this.prefix}:notices`;
    const ownId = randomUUID();
    try {
      await Promise.all([publisher, subscriber].map((connection) => once(connection, 'ready')));
      await subscriber.subscribe(channel);
    } catch (error) {
      throw new InputError(
        `Redis at ${new URL(this.url).host} cannot be used: ${getErrorMessage(error)}`,
        'UNAVAILABLE',
      );
    }
    // ioredis drops the subscription if the connection fails while it resubscribes.
    subscriber.on('ready', () => void subscriber.subscribe(channel).catch(() => undefined));
    subscriber.on('message', (_channel, json) => {
      try {
        const [senderId, ...message] = JSON.parse(json) as unknown[];
        if (senderId !== ownId) bus.receive(message);
      } catch {
        log.warn({ channel }, 'Ignored a malformed bus message');
      }
    });
    bus.relay = (message): void => {
      publisher.publish(channel, JSON.stringify([ownId, ...message])).catch(() => undefined);
    };
    this.logOutages();
  }

  /** Detects a frozen server or a half-open connection: the socket timeout applies only while a command is pending. */
  async ping(): Promise<void> {
    await Promise.allSettled([this.commandConnection.ping(), this.subscriberConnection.ping()]);
  }

  close(): void {
    for (const connection of this.connections) connection.disconnect();
  }

  private logOutages(): void {
    const logOutage = (): void => log.warn('Redis is unreachable. Queued runs wait for it, and events are delayed');
    this.commandConnection.once('reconnecting', logOutage).on('ready', () => {
      log.info('Redis is reachable again');
      this.commandConnection.once('reconnecting', logOutage);
    });
  }
}
