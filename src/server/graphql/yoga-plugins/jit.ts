import {
  createSourceEventStream,
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  type FieldNode,
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
  visit,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { isAsyncIterable, mapAsyncIterator, type Plugin } from 'graphql-yoga';
import { LRUCache } from 'lru-cache';
import { andThen, type MaybePromise } from '../../../common/maybe-promise.js';
import { maskInternalError } from '../../errors/error-masking.js';
import { createRequestError } from '../../errors/request-error.js';
import type { ResponseBudget } from '../../http/limits/response-budget.js';
import type { Context } from '../context.js';

const MAX_CACHED_DOCUMENTS = 500;

/**
 * Compiles each operation with graphql-jit, which is several times faster than interpreting its document and preserves
 * the order of the fields. It must precede the plugins that wrap execution.
 */
export function useJitExecution(budget: ResponseBudget): Plugin {
  // Yoga caches parsed documents, so a document's identity can be the key.
  const cache = new LRUCache<DocumentNode, Map<string, CompiledQuery | ExecutionResult>>({ max: MAX_CACHED_DOCUMENTS });
  const compileOperation = ({ schema, document, operationName }: ExecutionArgs): CompiledQuery | ExecutionResult => {
    const operations = cache.get(document) ?? new Map<string, CompiledQuery>();
    const compiled = operations.get(operationName ?? '') ?? compileQuery(schema, document, operationName ?? undefined);
    if (isCompiledQuery(compiled)) cache.set(document, operations.set(operationName ?? '', compiled));
    return compiled;
  };
  const execute = (args: ExecutionArgs, root?: unknown): MaybePromise<ExecutionResult> => {
    const compiled = compileOperation(args);
    if (!isCompiledQuery(compiled)) return compiled;
    return andThen(compiled.query(root, args.contextValue, args.variableValues), (result) =>
      attachErrorNodes(result, args.document),
    );
  };
  const executeOperation = (args: ExecutionArgs): Promise<ExecutionResult> =>
    executeWithinBudget(budget, args, () => execute(args)).catch((error: unknown) => ({
      errors: [maskInternalError(error)],
    }));
  // graphql-jit's own `subscribe` loses the field's arguments.
  const subscribe = async (args: ExecutionArgs): Promise<unknown> => {
    const events = await createSourceEventStream(args);
    if (!isAsyncIterable(events)) return events;
    // An event that exceeds a limit ends the subscription, so that none is skipped.
    return mapAsyncIterator(events, (event) => executeWithinBudget(budget, args, () => execute(args, event)));
  };
  return {
    onExecute: ({ setExecuteFn }) => setExecuteFn(executeOperation),
    onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(subscribe),
  };
}

/** graphql-jit's errors have only lines and columns, but Yoga derives an error's locations from its AST nodes. */
function attachErrorNodes(result: ExecutionResult, document: DocumentNode): ExecutionResult {
  if (!result.errors) return result;
  if (!('data' in result))
    return { errors: result.errors.map(({ message }) => createRequestError('BAD_INPUT', message)) };
  const fieldsByLocation = new Map<string, FieldNode>();
  visit(document, {
    Field: (node) =>
      void fieldsByLocation.set(`${node.loc?.startToken.line ?? 0}:${node.loc?.startToken.column ?? 0}`, node),
  });
  const errors = result.errors.map(({ message, locations = [], path, originalError }) => {
    const nodes = locations.flatMap(({ line, column }) => fieldsByLocation.get(`${line}:${column}`) ?? []);
    return new GraphQLError(message, { nodes, path, originalError });
  });
  return { ...result, errors };
}

/** Executes an operation, or one event of a subscription, within `budget`. It rejects if a limit is exceeded. */
async function executeWithinBudget(
  budget: ResponseBudget,
  { contextValue, document, operationName }: ExecutionArgs,
  execute: () => MaybePromise<ExecutionResult>,
): Promise<ExecutionResult> {
  const { session, cost, params, loaders } = contextValue as Context;
  const result = await budget.buildResponse({
    session,
    cost,
    request: params,
    hasSideEffects: getOperationAST(document, operationName)?.operation === OperationTypeNode.MUTATION,
    build: async () => {
      try {
        return await execute();
      } finally {
        loaders.clearExecutionState();
      }
    },
  });
  return result.data ? { ...result, data: createSerializeOnceWrapper(result.data) } : result;
}

/** Drops `data` when it is serialized, since graphql-ws retains each subscription's last result until its next one. */
function createSerializeOnceWrapper(data: object | undefined): Record<string, unknown> {
  return {
    toJSON(): object | undefined {
      const serialized = data;
      data = undefined;
      return serialized;
    },
  };
}
