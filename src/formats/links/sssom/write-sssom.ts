import { createHash } from 'node:crypto';
import { stringify } from 'csv-stringify/sync';
import { memoize } from '../../../common/memoize.js';
import { deniesIdentity, isNonExactVerdict } from '../../../graph/model/labels.js';
import { SIDES } from '../../../graph/model/side.js';
import { isGlobalId } from '../../../graph/text/names.js';
import { KGFUSE_NAMESPACE, toUri } from '../iris.js';
import { isPrediction, type LinkRow, type LinkSet, type LinkWriter } from '../link-writer.js';
import { SKOS_PROPERTIES } from '../relations.js';
import { escapeFormula } from '../../io/formula-escaping.js';
import { CurieMap, formatEncodingMarker } from './curies.js';

const UNSPECIFIED_LICENSE = 'https://w3id.org/sssom/license/unspecified';
const COLUMNS = [
  ...(['subject_id', 'subject_label', 'predicate_id', 'predicate_modifier', 'object_id', 'object_label'] as const),
  ...(['mapping_justification', 'author_id', 'subject_source', 'object_source', 'mapping_date'] as const),
  ...(['confidence', 'other', 'comment'] as const),
];
const REQUIRED_COLUMNS = ['subject_id', 'predicate_id', 'object_id', 'mapping_justification'];

type Mapping = Partial<Record<(typeof COLUMNS)[number], string>>;

/** Writes SSSOM 1.0 as TSV, with only the columns that its rows use. The `mapping_set_id` is a hash of the rows. */
export function createSssomWriter(linkSet: LinkSet): LinkWriter {
  const [curies, hash] = [new CurieMap(linkSet.prefixes), createHash('sha256')];
  const unusedColumns = new Set(COLUMNS.filter((column) => !REQUIRED_COLUMNS.includes(column)));
  let columns = COLUMNS;
  const formatAuthorIds = memoize((author: string) =>
    splitAuthors(author)
      .map((id) => curies.compress(toUri(id, 'author').uri))
      .join('|'),
  );

  const toMapping = (row: LinkRow): Mapping | undefined => {
    const { match, verdict, author, createdAt, note, probability, scopes = linkSet.scopes } = row;
    if (!match && !deniesIdentity(verdict) && verdict !== 'NO_COUNTERPART') return undefined;
    const [subject, object] = SIDES.map((side) => {
      const id = row[side];
      if (id === null)
        return { id: 'sssom:NoTermFound', source: curies.compress(`${KGFUSE_NAMESPACE}source:${scopes[side]}`) };
      const { uri, isEncoded } = toUri(id, scopes[side]);
      return {
        id: curies.compress(uri),
        encodingMarker: isEncoded && formatEncodingMarker(`${side === 'left' ? 'subject' : 'object'}_id`),
      };
    });
    return {
      subject_id: subject.id,
      subject_label: formatLabel(row.leftLabel),
      predicate_id: `skos:${isNonExactVerdict(verdict) ? SKOS_PROPERTIES[verdict] : 'exactMatch'}`,
      predicate_modifier: verdict === 'DIFFERENT' ? 'Not' : undefined,
      object_id: object.id,
      object_label: formatLabel(row.rightLabel),
      mapping_justification: getJustification(row, linkSet),
      author_id: author && formatAuthorIds(author),
      subject_source: subject.source,
      object_source: object.source,
      mapping_date: createdAt?.slice(0, 10),
      confidence: String(match ? probability : 1),
      other: [subject.encodingMarker, object.encodingMarker].filter(Boolean).join('|'),
      comment: note && formatText(note),
    };
  };
  return {
    scanRow: (row) => {
      const mapping = toMapping(row);
      for (const column of unusedColumns) if (mapping?.[column]) unusedColumns.delete(column);
      hash.update(JSON.stringify(mapping ?? ''));
    },
    formatHeader: () => {
      columns = COLUMNS.filter((column) => !unusedColumns.has(column));
      // A JSON string is also a valid YAML string.
      const metadata = [
        'curie_map:',
        ...curies.entries.map(([prefix, namespace]) => `  ${JSON.stringify(prefix)}: ${JSON.stringify(namespace)}`),
        `mapping_set_id: ${KGFUSE_NAMESPACE}mappings:${hash.digest('hex').slice(0, 32)}`,
        `license: ${UNSPECIFIED_LICENSE}`,
        'mapping_tool: kgfuse',
      ];
      return `${metadata.map((line) => `#${line}\n`).join('')}${columns.join('\t')}\n`;
    },
    formatRow: (row) => {
      const mapping = toMapping(row);
      return mapping ? `${columns.map((column) => mapping[column] ?? '').join('\t')}\n` : '';
    },
  };
}

/** The reader joins the IRIs of a mapping's several authors with commas. */
function splitAuthors(author: string): string[] {
  const ids = author.split(', ');
  return ids.every(isGlobalId) ? ids : [author];
}

function formatLabel(label: string | undefined): string | undefined {
  return label && formatText(label.replace(/[\s\p{Cc}]+/gu, ' ').trim());
}

/** Curators edit SSSOM in spreadsheets, so `text` is escaped if it looks like a formula. */
function formatText(text: string): string {
  return stringify([[escapeFormula(text)]], { delimiter: '\t', eof: false, quoted_match: /[\r\n]/ });
}

/** The justification of a seed is unspecified, unless its file gave an author or justified it as manual. */
function getJustification(row: LinkRow, linkSet: LinkSet): string {
  if (isPrediction(row, linkSet)) return 'semapv:CompositeMatching';
  const isManual =
    row.isManual === true || isNonExactVerdict(row.verdict) || (row.verdict !== undefined && row.author !== 'seeds');
  return isManual ? 'semapv:ManualMappingCuration' : 'semapv:UnspecifiedMatching';
}
