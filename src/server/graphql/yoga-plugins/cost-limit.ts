import { complexityFromQuery } from '@pothos/plugin-complexity';
import { type DocumentNode, type ExecutionArgs, getOperationAST, GraphQLError, Kind } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import { LRUCache } from 'lru-cache';
import { createRequestError } from '../../errors/request-error.js';
import type { Limits } from '../../http/limits/limits.js';

/** The total length of the keys in one document's cost cache. */
const MAX_CACHE_KEY_CHARACTERS = 2000;

interface OperationStartEvent {
  readonly args: ExecutionArgs;
  readonly extendContext: (extension: { cost: number }) => void;
  readonly setResultAndStopExecution: (result: { errors: GraphQLError[] }) => void;
}

/**
 * Checks the cost when an operation starts, since page sizes may be variables. The complexity plugin's own check skips
 * subscriptions.
 */
export function useCostLimit({ cost: maxCost }: Limits): Plugin<{ cost: number }> {
  const costCaches = new WeakMap<DocumentNode, LRUCache<string, number>>();
  const getCachedCost = (args: ExecutionArgs): number => {
    // No cost depends on the content of a string, so most requests of an application share one key.
    const cacheKey = `${args.operationName ?? ''} ${JSON.stringify(args.variableValues ?? {}, blankStrings)}`;
    const cache =
      costCaches.get(args.document) ??
      new LRUCache<string, number>({ maxSize: MAX_CACHE_KEY_CHARACTERS, sizeCalculation: (_, key) => key.length });
    const cost = cache.get(cacheKey) ?? computeOperationCost(args);
    costCaches.set(args.document, cache.set(cacheKey, cost));
    return cost;
  };
  const checkCost = ({ args, extendContext, setResultAndStopExecution }: OperationStartEvent): void => {
    try {
      const cost = getCachedCost(args);
      if (cost <= maxCost) return extendContext({ cost });
      const message = `An operation may cost up to ${maxCost}, not ${cost}. Ask for smaller pages: their sizes multiply`;
      setResultAndStopExecution({ errors: [createRequestError('TOO_COSTLY', message)] });
    } catch (error) {
      // The variables are invalid. An operation whose cost cannot be computed is not executed.
      if (!(error instanceof GraphQLError)) throw error;
      setResultAndStopExecution({ errors: [createRequestError('BAD_INPUT', error.message)] });
    }
  };
  return { onExecute: checkCost, onSubscribe: checkCost };
}

export function computeOperationCost({ schema, document, operationName, variableValues }: ExecutionArgs): number {
  const operation = getOperationAST(document, operationName);
  // The executor reports the invalid `operationName`.
  if (!operation) return 0;
  // `complexityFromQuery` measures a document's first operation, whichever one is to be executed.
  const definitions = [operation, ...document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION)];
  return complexityFromQuery({ ...document, definitions }, { schema, variables: variableValues ?? {} }).complexity;
}

function blankStrings(_name: string, value: unknown): unknown {
  return typeof value === 'string' ? '' : value;
}
