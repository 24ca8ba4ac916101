import type { ImportedDecision } from '../../domain/decisions/plan-decision-import.js';
import { deduplicateVerdicts, selectKnownRecords, selectReliableRecords } from '../../formats/links/filter-records.js';
import { selectEffectiveRecords } from '../../formats/links/history.js';
import type { LinkRecord, LinkRecordList } from '../../formats/links/link-records.js';
import { readLinkRecords } from '../../formats/read-link-records.js';
import { selectSeedRecords } from '../../formats/read-seeds.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { SIDES } from '../../graph/model/side.js';
import { checkSeeds } from '../../graph/seeds.js';
import { type Cardinality, getRequiredUniqueSides } from '../../linkage/task/cardinality.js';
import type { Database } from '../../storage/client/database.js';
import type { DecisionWithSourceIds } from '../../storage/repositories/decisions.js';
import { assertWithinImportLimits, toImportedDecision, toInitialDecisions } from './convert-link-records.js';
import type { DecisionImportRequest, MissingIds, SeedImportRequest } from './import-requests.js';
import { type LinkFileIds, loadLinkFileIds } from './link-file-ids.js';

/** Greater than every side id. */
const FIRST_PROVISIONAL_ID = 2 ** 31;

export interface InitialDecisions {
  readonly decisions: DecisionWithSourceIds[];
  readonly initialCardinality: Cardinality;
  readonly warnings: string[];
  /** If set, `decisions` cannot be stored until these ids have been added to the graphs as tombstones. */
  readonly missingIds?: MissingIds;
}

export interface DecisionFile {
  readonly decisions: readonly ImportedDecision[];
  /** The number of records that were skipped as duplicates. */
  readonly repeatedCount: number;
  /** The number of records that were skipped because a graph lacks their entity. */
  readonly unknownCount: number;
  readonly warnings: readonly string[];
}

/** Reads a new alignment's seeds, and any other decisions in its seed file. */
export async function readInitialDecisions(
  database: Database,
  alignmentId: number,
  request: SeedImportRequest,
): Promise<InitialDecisions> {
  const ids = await loadLinkFileIds(database, request);
  let list = await readSeeds(request, ids);
  let missingIds: MissingIds | undefined;
  if (list.unknownRecords?.length) {
    // The history is replayed with provisional ids, so that an invalid one fails before the graphs get tombstones.
    missingIds = assignProvisionalIds(list.unknownRecords, ids, request.graphs.length);
    list = await readSeeds(request, ids);
  }
  return { ...toInitialDecisions(list, ids, alignmentId, request), warnings: list.warnings, missingIds };
}

/** Reads and validates decisions for an existing alignment. It stores nothing: only the server process records them. */
export async function readDecisionFile(database: Database, request: DecisionImportRequest): Promise<DecisionFile> {
  const { file, encoding, metadata, confirmMatches } = request;
  const ids = await loadLinkFileIds(database, request);
  const list = ids.convertToKeys(await readLinkRecords(file, { encoding, metadata, ids: ids.sourceIds }), file.name);
  const purpose = confirmMatches ? 'confirming predictions' : 'decisions';
  const reliable = selectReliableRecords(selectEffectiveRecords(list), file, purpose);
  const distinctRecords = deduplicateVerdicts(reliable.records, { perAuthor: true });
  const known = selectKnownRecords(distinctRecords, ids.sideIds, file, 'decision');
  const warnings = [...list.warnings, ...reliable.warnings, ...known.warnings];
  if (reliable.records.length === 0 && warnings.length === 0)
    warnings.push(`${file.name}: the file contains no decisions`);
  assertWithinImportLimits(known.records, file.name);
  return {
    decisions: known.records.map((record) => toImportedDecision(record, ids)),
    repeatedCount: reliable.records.length - distinctRecords.length,
    unknownCount: distinctRecords.length - known.records.length,
    warnings,
  };
}

async function readSeeds(
  request: SeedImportRequest,
  ids: LinkFileIds,
): Promise<LinkRecordList & { unknownRecords?: LinkRecord[] }> {
  const { seeds, encoding, metadata, cardinalityOption } = request;
  const uniqueSides = getRequiredUniqueSides(cardinalityOption);
  if ('path' in seeds) {
    const list = await readLinkRecords(seeds, { encoding, metadata, ids: ids.sourceIds });
    return selectSeedRecords(ids.convertToKeys(list, seeds.name), seeds, ids.sideIds, { uniqueSides });
  }
  const list = ids.convertToKeys({ records: [...seeds], warnings: [] }, 'Seeds');
  const keyPairs = list.records.map(({ left, right }): IdPair => [left ?? '', right ?? '']);
  const checked = checkSeeds(keyPairs, ids.sideIds, uniqueSides);
  return {
    records: checked.seeds.map(([left, right]) => ({ left, right, verdict: 'SAME' })),
    warnings: [...list.warnings, ...checked.warnings],
  };
}

/** Adds to `ids.sideIds` each key of `records` that it lacks, and returns their source ids. */
function assignProvisionalIds(records: readonly LinkRecord[], ids: LinkFileIds, graphCount: number): MissingIds {
  const missingIds = Array.from({ length: graphCount }, (): string[] => []);
  for (const side of SIDES) {
    const sideIds = ids.sideIds[side];
    for (const { [side]: key } of records) {
      if (key === null || sideIds.has(key)) continue;
      const { graphIndex, sourceId } = ids.parseKey(side, key);
      missingIds[graphIndex].push(sourceId);
      sideIds.set(key, FIRST_PROVISIONAL_ID + sideIds.size);
    }
  }
  return missingIds;
}
