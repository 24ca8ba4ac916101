import { buildExportPath, EXPORT_FILES, type ExportFile } from '../../../../services/exports/export-files.js';
import { findConnectedAlignments } from '../../../../services/queries/alignment-queries.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { builder } from '../builder.js';
import { paginateRecords } from '../common/pagination.js';
import { AlignmentConnection, AlignmentType } from '../common/refs.js';

const ExportType = builder.objectRef<ExportFile & { path: string }>('Export').implement({
  description: 'A file that is generated on download, by a GET request with the same credentials as this request.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The file name, such as `links.sssom.tsv`.' }),
    path: t.exposeString('path', {
      description:
        'The URL path on this server. Append `.gz` to the file name for gzip compression. For links, add `?rejections=true` to include rejections. For golden records, add `?sources=true` to include the source of each value.',
    }),
    mediaType: t.exposeString('mediaType', { description: 'The Content-Type of the uncompressed file.' }),
    description: t.exposeString('description', { description: "A summary of the file's contents." }),
  }),
});

builder.objectFields(AlignmentType, (t) => ({
  exports: t.field({
    description:
      "The downloads of the alignment's links, decisions, golden records and crosswalk, and the fused graph of its graphs.",
    type: [ExportType],
    args: {
      include: t.arg.idList({
        description: 'The ids of further alignments whose links and graphs the fused graph includes.',
      }),
    },
    resolve: async ({ id }, { include }, { loaders }) => {
      const includedIds = [...new Set(include)].map((includedId) => parseNumericId('Alignment', includedId));
      const included = await Promise.all(includedIds.map(async (includedId) => loaders.getAlignment(includedId)));
      const options = { includedAlignmentIds: included.map((alignment) => `Alignment:${alignment.id}`) };
      return EXPORT_FILES.map((file) => ({ ...file, path: buildExportPath(`Alignment:${id}`, file, options) }));
    },
  }),
  connectedAlignments: t.field({
    description: 'The other alignments that share a graph with this one, directly or transitively, oldest first.',
    type: AlignmentConnection,
    args: t.arg.connectionArgs(),
    resolve: async (alignment, args, context) =>
      paginateRecords(args, await findConnectedAlignments(alignment, context)),
  }),
}));
