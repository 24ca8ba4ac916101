import { InputError } from '../common/errors.js';
import { indexEntities, type KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import type { CuratedMapping } from '../graph/model/labels.js';
import { type Side, SIDES } from '../graph/model/side.js';
import { getLabels } from '../graph/text/names.js';
import { stripGzipExtension } from './io/file-extensions.js';
import { writeFileAtomically } from './io/write-file.js';
import { LINK_FORMATS, type LinkFormat } from './link-formats.js';
import { encodePairKey } from './links/link-records.js';
import { type LinkRow, type LinkSet, selectLinkLabel } from './links/link-writer.js';

/** The graphs that links refer to, and the curated mappings to write with them. An `Alignment` has all three. */
export interface LinkContext extends Readonly<Record<Side, KnowledgeGraph>> {
  readonly curatedMappings?: readonly CuratedMapping[];
}

const CHARACTERS_PER_CHUNK = 1 << 16;

/**
 * Returns the link format that the extension of `fileName` selects, or throws.
 * @param candidateCount The candidates to write per entity. If it is positive, the format must support candidates.
 */
export function detectLinkOutputFormat(fileName: string, candidateCount = 0): LinkFormat {
  const formats = Object.keys(LINK_FORMATS) as LinkFormat[];
  const allowedFormats = formats.filter((name) => LINK_FORMATS[name].supportsCandidates || candidateCount <= 0);
  const format = formats.find((name) => stripGzipExtension(fileName).toLowerCase().endsWith(`.${name}`));
  if (format && allowedFormats.includes(format)) return format;
  const cause = format ? 'this format supports only matches, and no candidates' : 'unknown format for links';
  const extensionList = allowedFormats.map((name) => `.${name}`).join(', ');
  throw new InputError(`${fileName}: ${cause}. The name must end in one of ${extensionList}, with or without .gz`);
}

/**
 * Yields the text of a file of `links` in `format`, in chunks.
 * @param context Provides the labels and prefixes of SSSOM, and the non-exact matches of the formats that have predicates.
 */
export function* linkText(
  links: Iterable<LinkRow>,
  format: LinkFormat,
  linkSet: Partial<LinkSet> = {},
  context?: LinkContext,
): Generator<string> {
  const prefixes = SIDES.flatMap((side) => context?.[side].prefixes ?? []);
  const defaults = { scopes: { left: 'left', right: 'right' }, isCurated: false, prefixes };
  const writer = LINK_FORMATS[format].createWriter({ ...defaults, ...linkSet });
  const allLinks = context && LINK_FORMATS[format].hasPredicates ? applyContext(links, format, context) : links;
  const rows = writer.scanRow ? [...allLinks] : allLinks;
  if (writer.scanRow) for (const row of rows) writer.scanRow(row);
  let chunk = writer.formatHeader();
  for (const row of rows) {
    chunk += writer.formatRow(row);
    if (chunk.length < CHARACTERS_PER_CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk + (writer.formatFooter?.() ?? '');
}

/** Yields `links` with their curators' attributions, followed by the non-exact matches of `context`. */
function* applyContext(links: Iterable<LinkRow>, format: LinkFormat, context: LinkContext): Generator<LinkRow> {
  const { curatedMappings = [] } = context;
  const addLabels = format === 'sssom.tsv' ? createRowLabeller(context) : (row: LinkRow): LinkRow => row;
  const exactMappings = new Map(
    curatedMappings.filter(({ verdict }) => verdict === 'SAME').map((mapping) => [encodePairKey(mapping), mapping]),
  );
  for (const row of links) {
    const mapping = row.match && row.origin === 'known' ? exactMappings.get(encodePairKey(row)) : undefined;
    yield addLabels(mapping ? { ...mapping, ...row } : row);
  }
  for (const mapping of curatedMappings)
    if (mapping.verdict !== 'SAME') yield addLabels({ ...mapping, probability: 0, match: false, origin: 'known' });
}

function createRowLabeller(context: LinkContext): (row: LinkRow) => LinkRow {
  const entityIndexes = { left: indexEntities(context.left), right: indexEntities(context.right) };
  const getLabel = (side: Side, { [side]: id }: LinkRow): string | undefined => {
    const entityIndex = id === null ? undefined : entityIndexes[side].get(id);
    return entityIndex === undefined ? undefined : selectLinkLabel(getLabels(context[side].literals[entityIndex]));
  };
  return (row) => ({ leftLabel: getLabel('left', row), rightLabel: getLabel('right', row), ...row });
}

/** Writes `links` in the format that the extension of `file` selects. The file is replaced atomically. */
export async function writeLinks(file: string, links: Iterable<LinkRow>, context?: LinkContext): Promise<void> {
  await writeFileAtomically(file, linkText(links, detectLinkOutputFormat(file), {}, context));
}
