import { getErrorMessage } from '../../src/common/errors.js';

/** Owns resources that benchmarks share, and disposes of them in reverse order. */
export class Scope {
  private readonly resources: AsyncDisposable[] = [];

  register<Resource extends AsyncDisposable>(resource: Resource) {
    this.resources.push(resource);
    return resource;
  }

  /** After Ctrl-C the server is gone and its data cannot be deleted, but the table must still be printed. */
  async [Symbol.asyncDispose]() {
    for (const resource of this.resources.splice(0).reverse()) {
      try {
        await resource[Symbol.asyncDispose]();
      } catch (error) {
        console.error(`Cleanup failed: ${getErrorMessage(error)}`);
      }
    }
  }
}

/** The scope of all benchmarks of one input size. */
export class Fixture extends Scope {
  constructor(
    /** Outlives all fixtures. */
    readonly rootScope: Scope,
    /** Entities per side. */
    readonly entityCount: number,
  ) {
    super();
  }
}

/** Calls `create` once for each scope, so that any benchmark can run alone, and none repeats another's setup. */
export function memoizeByScope<Owner extends Scope, Value>(create: (owner: Owner) => Promise<Value>) {
  const cache = new WeakMap<Owner, Promise<Value>>();
  return (owner: Owner) => {
    const value = cache.get(owner) ?? create(owner);
    cache.set(owner, value);
    return value;
  };
}
