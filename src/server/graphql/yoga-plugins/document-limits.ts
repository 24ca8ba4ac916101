import { type DocumentNode, Kind, parse, type SelectionSetNode } from 'graphql';
import type { Plugin } from 'graphql-yoga';
import { createRequestError } from '../../errors/request-error.js';
import type { Limits } from '../../http/limits/limits.js';

/** A fragment is counted once for each spread. */
interface DocumentSize {
  readonly depth: number;
  readonly aliases: number;
  readonly selections: number;
}

const ZERO_SIZE: DocumentSize = { depth: 0, aliases: 0, selections: 0 };

/** Checks the limits while parsing, because validation takes time that is quadratic in the selection count. */
export function useDocumentLimits(limits: Limits): Plugin {
  return {
    onParse({ params: { source }, setParseFn }) {
      // Checked before Yoga's parser cache, which would retain the text.
      if (typeof source === 'string' && Buffer.byteLength(source) > limits.documentBytes) {
        const message = `A document may have up to ${limits.documentBytes} bytes. Send long values as variables`;
        throw createRequestError('DOCUMENT_TOO_LARGE', message);
      }
      setParseFn((text: string) => parseWithinLimits(limits, text));
    },
  };
}

function parseWithinLimits(limits: Limits, text: string): DocumentNode {
  const formatLimit = (limit: string): string => `A document may have up to ${limit}`;
  const createTooDeepError = (): Error => createRequestError('TOO_DEEP', formatLimit(`${limits.depth} levels`));
  try {
    const document = parse(text);
    const { depth, aliases, selections } = measureDocument(document);
    if (depth > limits.depth) throw createTooDeepError();
    if (aliases > limits.aliases)
      throw createRequestError('TOO_MANY_ALIASES', formatLimit(`${limits.aliases} aliases, not ${aliases}`));
    if (selections <= limits.selections) return document;
    throw createRequestError(
      'DOCUMENT_TOO_LARGE',
      formatLimit(`${limits.selections} fields and fragment spreads, not ${selections}`),
    );
  } catch (error) {
    // Thousands of levels overflow the stack before they can be counted.
    throw error instanceof RangeError ? createTooDeepError() : error;
  }
}

function measureDocument({ definitions }: DocumentNode): DocumentSize {
  const operations = definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION);
  const fragments = definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
  const fragmentsByName = new Map(fragments.map(({ name, selectionSet }) => [name.value, selectionSet]));
  const sizeCache = new Map<SelectionSetNode, DocumentSize>();

  function measureSelections(selectionSet: SelectionSetNode | undefined): DocumentSize {
    if (!selectionSet) return ZERO_SIZE;
    const cachedSize = sizeCache.get(selectionSet);
    if (cachedSize) return cachedSize;
    // Terminates a cycle of fragments, which validation then reports.
    sizeCache.set(selectionSet, ZERO_SIZE);
    const sizes = selectionSet.selections.map((node) => {
      const inner = measureSelections(
        node.kind === Kind.FRAGMENT_SPREAD ? fragmentsByName.get(node.name.value) : node.selectionSet,
      );
      const isField = node.kind === Kind.FIELD;
      // A compiled operation would assign it as the prototype of the result.
      if (isField && node.alias?.value === '__proto__')
        throw createRequestError('BAD_INPUT', 'An alias may not be __proto__');
      return {
        depth: inner.depth + Number(isField),
        aliases: inner.aliases + Number(isField && node.alias !== undefined),
        selections: inner.selections + 1,
      };
    });
    const size = sizes.reduce(combineSizes);
    sizeCache.set(selectionSet, size);
    return size;
  }

  // An unused fragment is validated too, so it also counts.
  return [...operations, ...fragments]
    .map(({ selectionSet }) => (sizeCache.has(selectionSet) ? ZERO_SIZE : measureSelections(selectionSet)))
    .reduce(combineSizes, ZERO_SIZE);
}

function combineSizes(a: DocumentSize, b: DocumentSize): DocumentSize {
  return { depth: Math.max(a.depth, b.depth), aliases: a.aliases + b.aliases, selections: a.selections + b.selections };
}
