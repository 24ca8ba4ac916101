import { InputError } from './common/errors.js';
import { readDocument } from './formats/io/read-document.js';
import { toSource } from './formats/io/source.js';
import { writeFileAtomically } from './formats/io/write-file.js';
import type { ModelState } from './linkage/scoring/model-state.js';
import { MAX_MODEL_LENGTH, parseModel, serializeModel } from './linkage/scoring/saved-model.js';

/**
 * Writes an alignment's `state` as JSON, gzipped if `file` ends in `.gz`. The file has feature names and weights, and no
 * id, value or column name of the input.
 */
export async function saveModel(file: string, state: ModelState | undefined): Promise<void> {
  if (!state) throw new InputError('There is no model to save: only soft-pcg and epea train one');
  await writeFileAtomically(file, [serializeModel(state)]);
}

/** Reads a file of `saveModel`, for the option `state`. Rejects with an `InputError` if it is not a model. */
export async function loadModel(file: string): Promise<ModelState> {
  return parseModel(await readDocument(toSource(file), 'model', MAX_MODEL_LENGTH), file);
}
