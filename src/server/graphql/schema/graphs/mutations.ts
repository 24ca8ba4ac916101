import type { GraphImportPreview } from '../../../../services/graphs/graph-requests.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { builder } from '../builder.js';
import { DELETION_OPTIONS } from '../common/deletion.js';
import { GraphType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { GraphChangesType, ReportType } from './graph-version.js';
import { importFromSource, sourceArguments } from './import-source.js';

const PreviewType = builder.objectRef<GraphImportPreview>('ImportPreview').implement({
  description: 'The predicted result of an import or a refresh.',
  fields: (t) => ({
    report: t.expose('report', { type: ReportType, description: 'The parse report of the files.' }),
    changes: t.expose('changes', {
      type: GraphChangesType,
      nullable: true,
      description: 'The difference from the current version. Null for a new graph.',
    }),
    doubts: t.exposeStringList('refreshWarnings', {
      description: 'The reasons for which a refresh would require `force`.',
    }),
  }),
});

builder.mutationFields((t) => ({
  importGraph: t.field({
    ...requireRole('admin'),
    description: 'Imports one new graph, and returns when it is stored.',
    type: GraphType,
    errors: {},
    args: {
      name: t.arg.string({
        description: "The name of the graph. Defaults to the first file's name, or to the labels.",
      }),
      ...sourceArguments,
    },
    resolve: async (_, args, context) => {
      const { graphService, graphs, idempotency, session } = context;
      const name = args.name ?? args.files.at(0)?.name ?? args.labels?.join(', ') ?? '';
      const id = await idempotency.runOnce(session, 'importGraph', args, (idempotencyKey) =>
        importFromSource(args, context, (source, listener) =>
          graphService.importGraph({ ...source, name }, listener, idempotencyKey),
        ),
      );
      return graphs.getGraph(id);
    },
  }),
  refreshGraph: t.field({
    ...requireRole('admin'),
    description:
      'Imports a new version of a graph, and makes it current. Omitted options keep their previous values, except `encoding`.',
    type: GraphType,
    errors: {},
    args: {
      graphId: t.arg.id({
        required: true,
        description: 'The id of the graph to refresh. The graph, its entities and their decisions keep their ids.',
      }),
      force: t.arg.boolean({
        required: true,
        defaultValue: false,
        description:
          'Whether to proceed even if over a fifth of the graph would be lost, or decisions might be reassigned to other entities.',
      }),
      ...sourceArguments,
    },
    resolve: async (_, args, context) => {
      const { graphService, graphs, idempotency, session } = context;
      const { id: graph } = await graphs.getGraph(parseNumericId('Graph', args.graphId));
      await idempotency.runOnce(session, 'refreshGraph', args, (idempotencyKey) =>
        importFromSource(args, context, (source, listener) =>
          graphService.refreshGraph({ ...source, graph, force: args.force }, listener, idempotencyKey),
        ),
      );
      // The lookup above pinned the previous version.
      graphs.resetPins();
      return graphs.getGraph(graph);
    },
  }),
  previewImport: t.field({
    ...requireRole('admin'),
    description: 'A dry run of `importGraph` or `refreshGraph`, which stores nothing.',
    type: PreviewType,
    errors: {},
    args: {
      graphId: t.arg.id({ description: 'The id of the graph whose refresh is previewed. Omit it for a new graph.' }),
      ...sourceArguments,
    },
    resolve: async (_, args, context) => {
      const graph =
        args.graphId == null ? undefined : (await context.graphs.getGraph(parseNumericId('Graph', args.graphId))).id;
      return importFromSource(args, context, (source, listener) =>
        context.graphService.previewImport({ ...source, graph }, listener),
      );
    },
  }),
  deleteGraph: t.field({
    ...DELETION_OPTIONS,
    description: 'Deletes a graph with all its versions. It is rejected while an alignment has the graph.',
    resolve: async (_, { id }, { graphService }) => {
      await graphService.deleteGraph(parseNumericId('Graph', id));
      return { id };
    },
  }),
}));
