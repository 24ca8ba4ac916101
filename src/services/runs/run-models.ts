import { InputError } from '../../common/errors.js';
import { readDocument } from '../../formats/io/read-document.js';
import type { ModelState } from '../../linkage/scoring/model-state.js';
import { MAX_MODEL_LENGTH, parseModel, serializeModel } from '../../linkage/scoring/saved-model.js';
import type { Database } from '../../storage/client/database.js';
import { hasPairs, type RunRecord } from '../../storage/repositories/run-record.js';
import { findModelState } from '../../storage/repositories/runs.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';
import type { Upload } from '../requests/uploads.js';

export interface ModelRequest {
  readonly modelFile?: Upload | null;
  readonly modelRunId?: string | null;
}

/** Returns the content of a model file. Undefined until `run` has its pairs, and if its method trains no model. */
export async function exportRunModel(database: Database, run: RunRecord): Promise<string | undefined> {
  const json = hasPairs(run.status) ? await findModelState(database, run.id) : undefined;
  return json && serializeModel(JSON.parse(json) as ModelState);
}

/** Returns the model that a new run of `method` is to start from, as JSON, or undefined if `request` names none. */
export async function readRequestedModel(
  { modelFile, modelRunId }: ModelRequest,
  method: string,
  { database, loaders }: RequestContext,
): Promise<string | undefined> {
  if (modelFile && modelRunId != null) throw new InputError('Give either a modelFile or a modelRunId, not both');
  if (method === 'iptranse' && (modelFile ?? modelRunId) != null)
    throw new InputError('iptranse cannot start from a model');
  if (modelFile)
    return serializeModel(parseModel(await readDocument(modelFile, 'model', MAX_MODEL_LENGTH), modelFile.name));
  if (modelRunId == null) return undefined;
  const run = await loaders.getRun(parseNumericId('Run', modelRunId));
  const model = await exportRunModel(database, run);
  if (model !== undefined) return model;
  const cause = hasPairs(run.status) ? `${run.method} trains none` : `its status is ${run.status}`;
  throw new InputError(`Run:${run.id} has no model: ${cause}`);
}
