import { DefaultDeserializer, serialize } from 'node:v8';
import type { CheckpointHooks } from '../../compute/numeric/optimizer.js';
import { allocateShared } from '../../graph/collections/typed-arrays.js';

/** Storage for the intermediate state of a run, from which another process can resume it. */
export interface Checkpoints {
  /** The last checkpoint that a run on the same graphs, links and options passed to `save`. */
  readonly last?: Uint8Array;
  /** Called wherever the method could save. The state is serialized only if this returns true. */
  isDue(): boolean;
  save(checkpoint: Uint8Array): Promise<void>;
}

/** Increment this whenever a method saves different fields or interprets them differently. */
const LAYOUT_VERSION = 1;

/**
 * Adapts `checkpoints` to a method's state. A checkpoint that is corrupt, or of another method or layout, is ignored.
 */
export function createCheckpointHooks<State>(method: string, checkpoints?: Checkpoints): CheckpointHooks<State> {
  const kind = `${method} ${LAYOUT_VERSION}`;
  let callCount = 0;
  return {
    restoredState: checkpoints?.last && (decodeCheckpoint(checkpoints.last, kind) as State | undefined),
    async saveIfDue(getState) {
      // Before its first step, a run has no new state to save.
      if (callCount++ > 0 && checkpoints?.isDue()) await checkpoints.save(serialize({ kind, state: await getState() }));
    },
  };
}

function decodeCheckpoint(checkpoint: Uint8Array, kind: string): unknown {
  try {
    const deserializer = new SharedMemoryDeserializer(checkpoint);
    deserializer.readHeader();
    const saved = deserializer.readValue() as { kind: unknown; state: unknown };
    return saved.kind === kind ? saved.state : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Copies typed arrays into shared memory. Views of the checkpoint itself must not be modified, and threads cannot share
 * them.
 */
class SharedMemoryDeserializer extends DefaultDeserializer {
  _readHostObject(): Uint8Array {
    // @ts-expect-error Node documents this hook, but its types lack it.
    const view = (super._readHostObject as () => Uint8Array).call(this);
    const copy = allocateShared<Uint8Array>(view.constructor as typeof Uint8Array, view.length);
    copy.set(view);
    return copy;
  }
}
