import type { DefaultConnectionArguments } from '@pothos/plugin-relay';
import { getNamedType, getNullableType, type GraphQLField, isLeafType, isListType } from 'graphql';
import { PAIRS_PER_EVENT } from '../../../../storage/repositories/events.js';
import type { Context } from '../../context.js';
import { getRequestedPageSize, MAX_PAGE_SIZE } from './pagination.js';
import { clamp } from './ranges.js';

/** The cost of a field is `field + multiplier * (cost of its selection set)`. */
export interface Complexity {
  readonly field: number;
  readonly multiplier: number;
}

/** The assumed length of a list that is not paginated. */
const ASSUMED_LIST_LENGTH = 10;
/** Most pages take their own round trip to Neo4j. */
const PAGE_COST = 20;
/** A search or a filter may scan all items. */
const SCAN_COST = 5000;

/** For a field that reads all statements of some entities. The request's work budget limits what it actually reads. */
export const STATEMENT_READ_COMPLEXITY = { field: 50, multiplier: 10 };
/** Most properties have one or two values, and most values one or two sources. */
export const SHORT_LIST_COMPLEXITY = { field: 1, multiplier: 2 };

/** For a list in a subscription event, assumed to have the maximum length. */
export const EVENT_LIST_COMPLEXITY = { field: 1, multiplier: PAIRS_PER_EVENT };

/** Returns the complexity of a field that declares none. */
export function getDefaultComplexity(
  args: object,
  _context: object,
  field: GraphQLField<unknown, Context>,
): Complexity {
  if (field.args.some(({ name }) => name === 'first')) return getPageComplexity(args);
  // A connection field has already multiplied the cost of `edges` and `nodes` by its page size.
  if (!isListType(getNullableType(field.type)) || ['edges', 'nodes'].includes(field.name))
    return { field: 1, multiplier: 1 };
  return { field: isLeafType(getNamedType(field.type)) ? ASSUMED_LIST_LENGTH : 1, multiplier: ASSUMED_LIST_LENGTH };
}

export function getPageComplexity(args: DefaultConnectionArguments, fieldCost = PAGE_COST): Complexity {
  return { field: fieldCost, multiplier: clamp(getRequestedPageSize(args), [1, MAX_PAGE_SIZE]) };
}

export function getScanComplexity(args: DefaultConnectionArguments, isScan = true): Complexity {
  return getPageComplexity(args, isScan ? SCAN_COST : PAGE_COST);
}
