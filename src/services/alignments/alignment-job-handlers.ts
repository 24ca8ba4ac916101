import { isSeed } from '../../graph/model/labels.js';
import type { JobContext } from '../../jobs/processes/job-definition.js';
import { saveAlignment } from '../../storage/repositories/alignments.js';
import { type DecisionFile, readDecisionFile, readInitialDecisions } from '../decisions/decision-files.js';
import type {
  AlignmentImportRequest,
  DecisionImportRequest,
  MissingIds,
  SeedImportRequest,
  SeedPreview,
} from '../decisions/import-requests.js';

const PLACEHOLDER_ALIGNMENT_ID = 0;

/**
 * Commits an alignment with its seeds as the staged write `id`. If the seed file is a history that refers to entities
 * which the graphs have never had, it stores nothing and returns their source ids.
 */
export async function importAlignment(
  { id, request }: { id: number; request: AlignmentImportRequest },
  { database }: JobContext,
): Promise<MissingIds | undefined> {
  const { decisions, initialCardinality, warnings, missingIds } = await readInitialDecisions(database, id, request);
  if (!missingIds) await saveAlignment(database, id, { ...request, initialCardinality }, { decisions, warnings });
  return missingIds;
}

export async function previewSeeds(request: SeedImportRequest, { database }: JobContext): Promise<SeedPreview> {
  const { decisions, warnings } = await readInitialDecisions(database, PLACEHOLDER_ALIGNMENT_ID, request);
  const seedCount = decisions.filter(isSeed).length;
  return { seedCount, decisionCount: decisions.length - seedCount, warnings };
}

export function readDecisions(request: DecisionImportRequest, { database }: JobContext): Promise<DecisionFile> {
  return readDecisionFile(database, request);
}
