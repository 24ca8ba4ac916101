import { builder } from '../builder.js';

// Arguments that fields of several areas share.

export const idArgument = builder.args((t) => ({ id: t.id({ required: true, description: 'The global id.' }) }));

export const sourceIdArgument = builder.args((t) => ({
  sourceId: t.string({ required: true, description: 'The IRI or row id of the entity in the imported files.' }),
}));

const GRAPH_ID_DESCRIPTION = 'It is needed only in a resolving alignment, if several graphs have that source id.';
export const LEFT_GRAPH_OPTIONS = { description: `The id of the graph of \`left\`. ${GRAPH_ID_DESCRIPTION}` };
export const RIGHT_GRAPH_OPTIONS = { description: `The id of the graph of \`right\`. ${GRAPH_ID_DESCRIPTION}` };

export const pairArguments = builder.args((t) => ({
  left: t.string({ required: true, description: 'The source id of the left entity.' }),
  right: t.string({ required: true, description: 'The source id of the right entity.' }),
  leftGraphId: t.id(LEFT_GRAPH_OPTIONS),
  rightGraphId: t.id(RIGHT_GRAPH_OPTIONS),
}));

export const requestIdArgument = builder.args((t) => ({
  requestId: t.string({
    description:
      'An idempotency key: any string that is unique to the request, such as a UUID. A retry with the same key returns the first result, and is not executed again.',
  }),
}));

export const alignmentIdArgument = builder.args((t) => ({
  alignmentId: t.id({ required: true, description: 'The id of the alignment.' }),
}));

export const metadataFileArgument = builder.args((t) => ({
  metadataFile: t.field({ type: 'File', description: 'The .yml metadata of an SSSOM file that has no header.' }),
}));
