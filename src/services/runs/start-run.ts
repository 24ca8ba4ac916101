import { InputError } from '../../common/errors.js';
import type { Translation } from '../../formats/read-translations.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { assertResolutionOptions } from '../../linkage/resolution/validate-options.js';
import type { EpeaOptions } from '../../linkage/task/options/epea-options.js';
import type { IptranseOptions } from '../../linkage/task/options/iptranse-options.js';
import {
  DEFAULT_OPTIONS,
  type LinkageOptions,
  type ResolvedOptions,
  resolveOptions,
} from '../../linkage/task/options/linkage-options.js';
import type { PropertyOptions } from '../../linkage/task/options/property-options.js';
import { loadTranslations } from '../../storage/arrays/translations.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import { findInitialState } from '../../storage/repositories/runs.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { Upload } from '../requests/uploads.js';
import { encodeRules } from './linkage-rules.js';
import { type ModelRequest, readRequestedModel } from './run-models.js';
import type { RunContext } from './run-service.js';

/** Makes every field optional. A client may send null instead of omitting a field. */
type Nullable<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | null };

export type EpeaRequest = Nullable<
  Omit<EpeaOptions, 'translations' | 'translationModel'> & {
    translations: readonly { from: string; to: string }[];
    translationFile: Upload;
    translationEncoding: string;
    translationModel: { name: string; from?: string | null; to?: string | null };
  }
>;

export type IptranseRequest = Nullable<
  Omit<IptranseOptions, 'relationPairs'> & { relationPairs: readonly { left: string; right: string }[] }
>;

export interface RunRequest extends ModelRequest, Pick<ResolvedOptions, 'method' | 'device' | 'randomSeed'> {
  readonly alignmentId: string;
  readonly warmStart?: boolean | null;
  readonly draft?: boolean | null;
  readonly requestId?: string | null;
  readonly options?: Nullable<
    PropertyOptions &
      Pick<ResolvedOptions, 'threshold' | 'cardinality'> & {
        rules: object;
        epea: EpeaRequest;
        iptranse: IptranseRequest;
      }
  > | null;
}

/** Validates `request` and queues its run. It does not wait for the run to start. */
export async function startRun(request: RunRequest, context: RunContext): Promise<RunRecord> {
  const { runService, loaders, idempotency, session } = context;
  const { alignmentId, method, device, randomSeed } = request;
  const { translations, translationFile, translationEncoding, ...epea } = request.options?.epea ?? {};
  if (translations && translationFile) throw new InputError('Give either translations or a translationFile, not both');
  const relationPairs = request.options?.iptranse?.relationPairs?.map(({ left, right }): IdPair => [left, right]);
  const iptranse = { ...request.options?.iptranse, relationPairs };
  const options = JSON.stringify({ ...request.options, device, epea, iptranse }, omitNulls);

  // Validates the options before the run is queued. An empty list represents a translation file, which is not yet
  // parsed.
  const translationList = translationFile ? [] : translations?.map(({ from, to }): Translation => [from, to]);
  const parsedOptions = JSON.parse(options) as LinkageOptions;
  const resolvedOptions = resolveOptions({
    ...parsedOptions,
    method,
    randomSeed,
    epea: { ...parsedOptions.epea, translations: translationList },
  });

  const alignment = await loaders.getAlignment(parseNumericId('Alignment', alignmentId));
  if (alignment.isResolving) assertResolutionOptions(resolvedOptions);
  const settings = { method, randomSeed, options, warmStart: request.warmStart ?? undefined };
  const translationImport = translationList && {
    translations: translationFile ?? translationList,
    encoding: translationEncoding ?? undefined,
  };
  const runId = await idempotency.runOnce(session, 'startRun', request, async (idempotencyKey) => {
    await encodeRules(parsedOptions.rules, alignment, context);
    const initialState = await readRequestedModel(request, method, context);
    const run = await runService.startRun(
      alignment.id,
      { ...settings, initialState, isDraft: request.draft ?? false },
      translationImport,
      idempotencyKey,
    );
    return run.id;
  });
  return loaders.getRun(runId);
}

/** Queues a run with the settings and the applied threshold of the alignment's current run, or with the defaults if it has none. */
export async function repeatRun(
  request: Pick<RunRequest, 'alignmentId' | 'draft' | 'requestId'>,
  context: RunContext,
): Promise<RunRecord> {
  const { runService, loaders, database, idempotency, session } = context;
  const { id, currentRun, adjustedThreshold } = await loaders.getAlignment(
    parseNumericId('Alignment', request.alignmentId),
  );
  const runId = await idempotency.runOnce(session, 'repeatRun', request, async (idempotencyKey) => {
    const defaults = { ...DEFAULT_OPTIONS, options: '{}', translations: undefined };
    const { method, randomSeed, options, translations } =
      currentRun === undefined ? defaults : await loaders.getRun(currentRun);
    const translationImport =
      translations === undefined ? undefined : { translations: await loadTranslations(database, translations) };
    const initialState = currentRun === undefined ? undefined : await findInitialState(database, currentRun);
    const repeatedOptions = JSON.parse(options) as LinkageOptions;
    const threshold = adjustedThreshold ?? repeatedOptions.threshold;
    const run = await runService.startRun(
      id,
      {
        method,
        randomSeed,
        options: JSON.stringify({ ...repeatedOptions, threshold }),
        initialState,
        isDraft: request.draft ?? false,
      },
      translationImport,
      idempotencyKey,
    );
    return run.id;
  });
  return loaders.getRun(runId);
}

function omitNulls(_name: string, value: unknown): unknown {
  return value ?? undefined;
}
