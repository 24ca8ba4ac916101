import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { getErrorMessage, InputError } from '../../common/errors.js';

export interface TranslationModel {
  /** A Hugging Face Hub id or a local directory. Either must hold ONNX weights. */
  readonly name: string;
  /** Language codes in the model's own format, only for models that need them: NLLB, M2M, mBART and T5. */
  readonly from?: string;
  readonly to?: string;
}

/** The members of the package that are used here. The package is optional, so its types may be absent. */
interface Transformers {
  readonly pipeline: (task: 'translation', model: string) => Promise<Translator>;
}

interface Translator {
  (texts: string[], options: Record<string, unknown>): Promise<{ translation_text: string }[]>;
  readonly tokenizer: { encode(text: string): number[] };
  readonly model: { readonly config: { readonly model_type: string; readonly eos_token_id: number } };
  dispose(): Promise<void>;
}

/** For each name of a batch, the logits of its next token. */
type TokenLogits = Record<number, { readonly data: Float32Array }>;

const PACKAGE_NAME = '@huggingface/transformers';
const BATCH_SIZE = 32;
/** Within the context length of every model, and far longer than any name. */
const MAX_OUTPUT_TOKENS = 256;

/**
 * Returns a translation for each of `names`, in order. A blank name, or one whose translation is empty, is unchanged.
 */
export async function translateNames(
  names: readonly string[],
  model: TranslationModel,
  signal?: AbortSignal,
): Promise<string[]> {
  signal?.throwIfAborted();
  const translator = await loadTranslator(model);
  try {
    const prefix = getTaskPrefix(translator, model);
    const translations = new Map<string, string>();
    for (const { batch, tokenCount } of createBatches(names, translator)) {
      signal?.throwIfAborted();
      const results = await translator(
        batch.map((name) => prefix + name),
        {
          src_lang: model.from,
          tgt_lang: model.to,
          do_sample: false,
          num_beams: 1,
          logits_processor: [createEndTokenProcessor(translator.model.config.eos_token_id)],
          // Models are trained on sentences, and may repeat a bare name indefinitely.
          max_new_tokens: Math.min(2 * tokenCount + 4, MAX_OUTPUT_TOKENS),
        },
      );
      batch.forEach((name, index) => translations.set(name, results[index].translation_text.trim() || name));
    }
    return names.map((name) => translations.get(name) ?? name);
  } catch (error) {
    signal?.throwIfAborted();
    throw new InputError(`The model "${model.name}" cannot translate: ${getErrorMessage(error)}`);
  } finally {
    await translator.dispose();
  }
}

async function loadTranslator({ name }: TranslationModel): Promise<Translator> {
  const { pipeline } = await importTransformers();
  try {
    // The library would fetch a default model for an empty name, and read a short relative path as a Hub id.
    if (name.trim() === '') throw new Error('its name is empty');
    return await pipeline('translation', existsSync(name) ? resolve(name) : name);
  } catch (error) {
    throw new InputError(
      `Cannot load the translation model "${name}", which must be a Hub id or a directory with ONNX weights: ${getErrorMessage(error)}`,
    );
  }
}

async function importTransformers(): Promise<Transformers> {
  try {
    return (await import(PACKAGE_NAME)) as Transformers;
  } catch (error) {
    // In kgfuse's own directory, npm skips an optional peer dependency unless --save-prod is given.
    throw new InputError(
      `Translating with a model needs ${PACKAGE_NAME}. Install it with "npm install --save-prod --ignore-scripts ${PACKAGE_NAME}" (${getErrorMessage(error)})`,
      'UNAVAILABLE',
    );
  }
}

/** T5 takes its task as a text prefix. Other models take the codes as options, or support one language pair only. */
function getTaskPrefix(translator: Translator, { from, to }: TranslationModel): string {
  if (translator.model.config.model_type !== 't5') return '';
  if (!from || !to) throw new Error('T5 needs the languages to translate from and to, such as en and fr');
  const [source, target] = [from, to].map((code) => {
    const language =
      /^[a-z]{2,3}$/i.test(code) && new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code);
    if (!language) throw new Error(`"${code}" is not a language code, such as en or fr`);
    return language;
  });
  return `translate ${source} to ${target}: `;
}

/**
 * Forces `endToken` once a sequence has ended. Otherwise the library appends tokens until the whole batch ends at once.
 */
function createEndTokenProcessor(endToken: number): (outputs: bigint[][], logits: TokenLogits) => TokenLogits {
  return (outputs, logits) => {
    outputs.forEach((tokens, row) => {
      // Some models also start with the end token.
      if (tokens.includes(BigInt(endToken), 1)) logits[row].data.fill(-Infinity)[endToken] = 0;
    });
    return logits;
  };
}

/** Batches names of similar length, to minimize padding. Ties are sorted by text, so the input order has no effect. */
function* createBatches(
  names: readonly string[],
  { tokenizer }: Translator,
): Generator<{ batch: string[]; tokenCount: number }> {
  const sorted = [...new Set(names)]
    .filter((name) => name.trim() !== '')
    .map((name) => ({ name, tokenCount: tokenizer.encode(name).length }))
    .sort((a, b) => a.tokenCount - b.tokenCount || (a.name < b.name ? -1 : 1));
  for (let start = 0; start < sorted.length; start += BATCH_SIZE) {
    const batch = sorted.slice(start, start + BATCH_SIZE);
    yield { batch: batch.map(({ name }) => name), tokenCount: batch[batch.length - 1].tokenCount };
  }
}
