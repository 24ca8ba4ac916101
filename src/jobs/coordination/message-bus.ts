import { EventEmitter } from 'node:events';

/**
 * The messages of the bus, by their names on the wire. Delivery is not guaranteed: a message only prompts the receiver
 * to read the store, which periodic tasks also do, so a lost message delays that read by a second or two.
 */
export interface BusMessages {
  /** Published after an alignment is created or changed, or events are appended to its log. */
  alignmentChanged: [alignmentId: number];
  /** Published after an alignment is deleted. */
  alignmentDeleted: [];
  /** Published after a graph gets a new version or is deleted. */
  graphChanged: [graphId: number];
  /** Published when a run may be ready to start, or an alignment may need cleanup. */
  runsPending: [];
  /** Published when a lease may have been revoked. */
  leaseRevoked: [];
  /** Published as an import advances. `progress` is null once it has ended. */
  importProgress: [key: string, progress: object | null];
}

/** A message's name, followed by its arguments. */
type EncodedMessage = readonly unknown[];

/** Publish/subscribe within a process and, if `relay` is set, across processes. */
export class MessageBus extends EventEmitter<BusMessages> {
  /** Forwards a published message to the other processes. */
  relay?: (message: EncodedMessage) => void;

  publish<Name extends keyof BusMessages>(name: Name, ...args: BusMessages[Name]): void {
    this.receive([name, ...args]);
    this.relay?.([name, ...args]);
  }

  /** Delivers a message to the listeners in this process only. */
  receive([name, ...args]: EncodedMessage): void {
    (this as EventEmitter).emit(String(name), ...args);
  }
}
