import { planDecisionImport } from '../../domain/decisions/plan-decision-import.js';
import type { Decision } from '../../domain/model/decision.js';
import type { DecisionFile } from '../decisions/decision-files.js';
import type { DecisionContext } from '../decisions/record-decisions.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { Upload } from '../requests/uploads.js';
import type { AlignmentService } from './alignment-service.js';

export interface ImportDecisionsArguments {
  readonly alignmentId: string;
  readonly file: Upload;
  /** The .yml of an SSSOM `file` without a header. */
  readonly metadataFile?: Upload | null;
  readonly encoding?: string | null;
  /** Whether to replace contradicting decisions on the same pair or entity. */
  readonly overrule: boolean;
  /** Whether to confirm matches that the file marks as predicted or of low confidence. */
  readonly confirmMatches: boolean;
  readonly requestId?: string | null;
}

export interface ImportedDecisions extends Omit<DecisionFile, 'decisions'> {
  /** The new decisions. Undefined if there are none. */
  readonly batch: readonly Decision[] | undefined;
}

/** Parses `args.file` in a child process, and records its decisions as one atomic batch. */
export async function importDecisions(
  args: ImportDecisionsArguments,
  context: DecisionContext & { readonly alignmentService: AlignmentService },
): Promise<ImportedDecisions> {
  const { alignmentService, decisionService, idempotency, session, loaders } = context;
  const { file, metadataFile, encoding, overrule, confirmMatches } = args;
  const alignment = await loaders.getAlignment(parseNumericId('Alignment', args.alignmentId));
  const { batch, report } = await idempotency.runOnce(session, 'importDecisions', args, async (idempotencyKey) => {
    const { decisions, ...fileReport } = await alignmentService.readDecisionFile({
      isResolving: alignment.isResolving,
      graphs: alignment.graphs,
      encoding: encoding ?? undefined,
      confirmMatches,
      file,
      metadata: metadataFile ?? undefined,
    });
    return decisionService.recordBatch(alignment, { author: session.name, request: idempotencyKey }, async (plan) => {
      const existingCount = await planDecisionImport(plan, decisions, { file: file.name, overrules: overrule });
      return { ...fileReport, repeatedCount: fileReport.repeatedCount + existingCount };
    });
  });
  if (batch === undefined) return { ...report, batch };
  loaders.clear();
  const { decisionLog } = await loaders.getProjection(alignment.id);
  return { ...report, batch: decisionLog.getBatch(batch) };
}
