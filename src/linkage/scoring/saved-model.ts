import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod/v3';
import { InputError } from '../../common/errors.js';
import type { ModelState } from './model-state.js';

export const MAX_MODEL_LENGTH = 16_000_000;

/** The lists are long, so their items are not validated one by one. */
const SAVED_MODEL = z.object(
  {
    version: z.literal(1, { errorMap: () => ({ message: '"version" must be 1' }) }),
    features: createListSchema<string>((name) => typeof name === 'string', '"features" must be a list of names'),
    weights: createListSchema<number>(isFloat32, '"weights" must be a list of finite numbers'),
  },
  { message: 'it must be a JSON object' },
);

/** Returns `state` as JSON, without the `memo` that describes the input of its run. */
export function serializeModel({ version, features, weights }: ModelState): string {
  return `${JSON.stringify({ version, features, weights })}\n`;
}

/** The inverse of `serializeModel`. Throws an `InputError` that starts with `fileName` if `text` is not a model. */
export function parseModel(text: string, fileName: string): ModelState {
  const createError = (cause: string): InputError => new InputError(`${fileName}: not a kgfuse model: ${cause}`);
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    throw createError('it is not JSON, or is truncated');
  }
  const result = SAVED_MODEL.safeParse(content);
  if (!result.success) throw createError(result.error.issues[0].message);
  return result.data;
}

/**
 * Returns a warning if a run of `method` could not use all weights of `initialState`.
 * @param finalState The run's own model, whose features are those that it needed.
 * @param isTabular Whether the inputs are tables. Only soft-pcg's scorer for graphs looks its features up by name.
 */
export function describeUnusedModel(
  initialState: ModelState,
  finalState: ModelState | undefined,
  method: string,
  isTabular: boolean,
): string | undefined {
  if (!finalState) return `The given model was not used: ${method} cannot start from a model`;
  const [given, needed] = [initialState, finalState].map(({ features }) => new Set(features));
  const missingCount = [...needed].filter((name) => !given.has(name)).length;
  const extraCount = [...given].filter((name) => !needed.has(name)).length;
  if (missingCount + extraCount === 0) {
    const isOrderRequired = isTabular || method !== 'soft-pcg';
    if (isOrderRequired && !isDeepStrictEqual(initialState.features, finalState.features))
      return `The given model was not used: its features are not in the order that ${method} needs`;
    const [givenCount, neededCount] = [initialState, finalState].map(({ weights }) => weights.length);
    if (givenCount === neededCount) return undefined;
    return `The given model does not apply: it has ${givenCount} weights, but its features need ${neededCount}`;
  }
  // EPEA's features are its networks. It loads the first even if the second differs.
  const isPartlyUsed = method === 'epea' && initialState.features[0] === finalState.features[0];
  return (
    `The given model was ${isPartlyUsed ? 'used only in part' : 'not used'}: it lacks ${missingCount} of the ` +
    `${needed.size} features that ${method} has for these graphs, and has ${extraCount} others. ` +
    'It was trained by another method or version, with other options, or on another kind of input'
  );
}

function createListSchema<Item>(isItem: (item: unknown) => boolean, message: string): z.ZodType<Item[]> {
  return z.custom((list) => Array.isArray(list) && list.length > 0 && list.every(isItem), message);
}

function isFloat32(value: unknown): boolean {
  return typeof value === 'number' && Number.isFinite(Math.fround(value));
}
