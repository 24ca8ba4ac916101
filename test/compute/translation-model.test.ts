import { createRequire } from 'node:module';
import { relative } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { translateNames } from '../../src/compute/inference/translation-model.js';
import { createTempDirectory } from '../support/files.js';

const PACKAGE_NAME = '@huggingface/transformers';
/** T5-small with ONNX weights, as a Hub id or a directory. */
const T5 = { name: process.env.KGFUSE_TEST_T5 ?? '', from: 'en', to: 'fr' };
const NO_MODEL_REASON = 'KGFUSE_TEST_T5 does not name an ONNX export of t5-small';
const matchInputError = (message: RegExp, code = 'BAD_INPUT') => ({ code, message: expect.stringMatching(message) });

function isInstalled() {
  try {
    return Boolean(createRequire(import.meta.url).resolve(PACKAGE_NAME));
  } catch {
    return false;
  }
}

test.skipIf(isInstalled())(`without ${PACKAGE_NAME}, the error says how to install it`, async () => {
  await expect(translateNames(['Germany'], T5)).rejects.toMatchObject(
    matchInputError(/Install it with "npm install .*@huggingface\/transformers/, 'UNAVAILABLE'),
  );
});

describe('a real model', () => {
  beforeEach(({ skip }) => {
    skip(!isInstalled(), `${PACKAGE_NAME} is not installed`);
  });

  test('translates, regardless of the order of the names', async ({ skip }) => {
    skip(T5.name === '', NO_MODEL_REASON);
    const names = ['University of London', 'Germany', ' ', 'European Union', 'Germany'];
    const french = ['Université de Londres', 'Allemagne', ' ', 'Union européenne', 'Allemagne'];
    expect(await translateNames(names, T5)).toEqual(french);
    expect(await translateNames(names.toReversed(), T5)).toEqual(french.toReversed());
  });

  test('translates a name identically alone and in a batch with a longer one', async ({ skip }) => {
    skip(T5.name === '', NO_MODEL_REASON);
    const [batchedTranslation] = await translateNames(
      ['English language', 'United Counties of Stormont, Dundas and Glengarry'],
      T5,
    );
    expect([batchedTranslation]).toEqual(await translateNames(['English language'], T5));
  });

  test('is named in the error if it cannot be loaded', async () => {
    const name = relative('.', createTempDirectory());
    await expect(translateNames(['Germany'], { name })).rejects.toMatchObject(
      matchInputError(/Cannot load .*kgfuse-test-.*config\.json/),
    );
  });
});

describe('a mock model', () => {
  /** Translates to upper case, and translates a question mark to an empty string. */
  function mockTranslator(type = 'marian', onBatch = () => {}) {
    const translate = vi.fn(async (texts: string[], options: Record<string, unknown>) => {
      expect(options).toMatchObject({ do_sample: false, num_beams: 1 });
      onBatch();
      return texts.map((text) => ({ translation_text: text.toUpperCase().replace('?', '') }));
    });
    const translator = Object.assign(translate, {
      tokenizer: { encode: (text: string) => [...text] },
      model: { config: { model_type: type, eos_token_id: 2 } },
      dispose: vi.fn(),
    });
    vi.doMock(PACKAGE_NAME, () => ({ pipeline: async () => translator }));
    onTestFinished(() => void vi.doUnmock(PACKAGE_NAME));
    return translator;
  }
  const NAMES = Array.from({ length: 64 }, (_, index) => (index % 2 ? 'a' : 'a longer name ') + (10 + index));

  test('receives each name once, batched by length, with a limit on the output', async () => {
    const translator = mockTranslator();
    const names = [...NAMES, ...NAMES];
    expect(await translateNames(names, { name: 'm' })).toEqual(names.map((name) => name.toUpperCase()));
    expect(translator.mock.calls.map(([texts, options]) => [texts.length, options.max_new_tokens])).toEqual([
      [32, 10],
      [32, 36],
    ]);
    expect(translator.dispose).toHaveBeenCalledOnce();
  });

  test('leaves a name unchanged if its translation is empty', async () => {
    mockTranslator();
    expect(await translateNames(['?', ''], { name: 'm' })).toEqual(['?', '']);
  });

  test('stops between batches, and is disposed of', async () => {
    const controller = new AbortController();
    const translator = mockTranslator('marian', () => controller.abort());
    await expect(translateNames(NAMES, { name: 'm' }, controller.signal)).rejects.toMatchObject({ name: 'AbortError' });
    expect(translator).toHaveBeenCalledOnce();
    expect(translator.dispose).toHaveBeenCalledOnce();
  });

  test('is forced to repeat the end token, unless it was the start token', async () => {
    const translator = mockTranslator();
    await translateNames(['a'], { name: 'm' });
    const [processLogits] = translator.mock.calls[0][1].logits_processor as any[];
    const logits = [0, 1].map(() => ({ data: Float32Array.of(3, 2, 1) }));
    processLogits(
      [
        [2n, 1n],
        [2n, 2n],
      ],
      logits,
    );
    expect(logits.map(({ data }) => data.indexOf(Math.max(...data)))).toEqual([0, 2]);
  });

  test('receives the language codes as options', async () => {
    const translator = mockTranslator('m2m_100');
    await translateNames(['a'], { name: 'm', from: 'fra_Latn', to: 'eng_Latn' });
    expect(translator).toHaveBeenCalledWith(
      ['a'],
      expect.objectContaining({ src_lang: 'fra_Latn', tgt_lang: 'eng_Latn' }),
    );
  });

  test.each([
    [{ name: 'm' }, /"m" cannot translate: T5 needs the languages/],
    [{ name: 'm', from: 'English', to: 'fr' }, /"English" is not a language code/],
    [{ name: '' }, /its name is empty/],
  ])('of type T5 rejects %j', async (model, message) => {
    mockTranslator('t5');
    await expect(translateNames(['a'], model)).rejects.toMatchObject(matchInputError(message));
  });
});
