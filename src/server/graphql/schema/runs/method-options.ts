// The input types that derive from the option schemas of epea and iptranse.
import type { InputFieldMap, InputObjectRef, InputType } from '@pothos/core';
import { EPEA_OPTIONS, PROPAGATIONS, REPRESENTATIONS } from '../../../../linkage/task/options/epea-options.js';
import {
  EMBEDDING_MODELS,
  IPTRANSE_OPTIONS,
  ITERATIONS,
  JOINT_MODELS,
  PAIRINGS,
  PRESETS,
} from '../../../../linkage/task/options/iptranse-options.js';
import { getOptionMetadata, type OptionShape } from '../../../../linkage/task/options/option-schema.js';
import type { EpeaRequest, IptranseRequest } from '../../../../services/runs/start-run.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';

type SchemaTypes = typeof builder.$inferSchemaTypes;
type InputFieldBuilder = PothosSchemaTypes.InputFieldBuilder<SchemaTypes, 'InputObject'>;

const SCALAR_TYPES = { boolean: 'Boolean', integer: 'Int', number: 'Float', string: 'String' } as const;

/**
 * Creates an optional input field for each option of `shape`. The fields have no defaults: the library applies them.
 * @param namedTypes The GraphQL type of each `enum` or `custom` option, by option name.
 */
function createOptionFields<Shape extends OptionShape>(
  t: InputFieldBuilder,
  shape: Shape,
  namedTypes: Partial<Record<keyof Shape, InputType<SchemaTypes> | [InputType<SchemaTypes>]>>,
): InputFieldMap {
  const fields: InputFieldMap = {};
  for (const [name, schema] of Object.entries(shape)) {
    const { type, isList, description } = getOptionMetadata(schema);
    const scalarType = type === 'enum' || type === 'custom' ? undefined : SCALAR_TYPES[type];
    const fieldType = scalarType && isList ? ([scalarType] as [typeof scalarType]) : (scalarType ?? namedTypes[name]);
    if (!fieldType) throw new Error(`The option ${name} has no GraphQL type in namedTypes`);
    fields[name] = t.field({ type: fieldType, description });
  }
  return fields;
}

const RepresentationType = createEnumType('Representation', 'A set by which EPEA finds candidates.', REPRESENTATIONS, {
  names: "The n-grams of an entity's names.",
  attributes: "The n-grams of an entity's attribute values.",
  seeds: "The seeds among an entity's neighbours.",
});

const PropagationType = createEnumType('Propagation', 'How EPEA propagates similarity along the PCG.', PROPAGATIONS, {
  'edge-aware': "The paper's attention, which uses the edge types.",
  gat: 'Attention that ignores the edge types: an ablation.',
  none: 'Each pair is scored independently: an ablation.',
});

const TranslationInput = builder.inputType('TranslationInput', {
  description: "The name of a left entity in the right graph's language.",
  fields: (t) => ({
    from: t.string({ required: true, description: "A left entity's name or source id." }),
    to: t.string({ required: true, description: 'The translated name.' }),
  }),
});

const TranslationModelInput = builder.inputType('TranslationModelInput', {
  description: 'A translation model that runs on the server.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'The name exactly as given to `kgfuse serve --translation-model`.' }),
    from: t.string({ description: "The model's code for the left graph's language, if the model is multilingual." }),
    to: t.string({ description: "The model's code for the right graph's language, if the model is multilingual." }),
  }),
});

export const EpeaOptionsInput: InputObjectRef<SchemaTypes, EpeaRequest> = builder
  .inputRef<EpeaRequest>('EpeaOptions')
  .implement({
    description: "The options of the method EPEA. An omitted field has the library's default.",
    fields: (t) => ({
      ...createOptionFields(t, EPEA_OPTIONS, {
        representations: [RepresentationType],
        propagation: PropagationType,
        translations: [TranslationInput],
        translationModel: TranslationModelInput,
      }),
      translationFile: t.field({
        type: 'File',
        description: 'An alternative to `translations`: two columns, or RDF with translated labels of left entities.',
      }),
      translationEncoding: t.string({
        description: 'The character encoding of `translationFile`, if it is not UTF-8.',
      }),
    }),
  });

const PresetType = createEnumType('IptransePreset', "A set of defaults for IPTransE's options.", PRESETS, {
  fast: 'Few epochs, with a learning rate that decays to zero.',
  paper: "The paper's settings.",
});

const EmbeddingModelType = createEnumType('EmbeddingModel', 'How IPTransE embeds each graph.', EMBEDDING_MODELS, {
  transe: 'TransE, trained on the triples.',
  ptranse: 'PTransE, trained on the triples and on paths of two relations.',
});

const JointModelType = createEnumType('JointModel', 'How IPTransE joins the two embedding spaces.', JOINT_MODELS, {
  sharing: 'The two entities of a seed share one vector.',
  translation: 'A learned vector translates the left space onto the right.',
  linear: 'A learned matrix maps the left space onto the right.',
});

const IterationType = createEnumType('Iteration', 'How IPTransE trains on newly aligned pairs.', ITERATIONS, {
  soft: 'The pairs are weighted by their reliability, and selected again in each round.',
  hard: 'The pairs become seeds permanently.',
  none: 'The pairs are not used in training.',
});

const PairingType = createEnumType('Pairing', 'How IPTransE selects newly aligned pairs.', PAIRINGS, {
  matched: 'The most probable pairs of the calibrated assignment.',
  nearest: 'As in the paper: each entity and its nearest neighbour, if their distance is below θ.',
});

const RelationPairInput = builder.inputType('RelationPairInput', {
  description: 'Two equivalent relations, each given by its IRI or its local name.',
  fields: (t) => ({
    left: t.string({ required: true, description: 'A relation of the left graph.' }),
    right: t.string({ required: true, description: 'A relation of the right graph.' }),
  }),
});

export const IptranseOptionsInput: InputObjectRef<SchemaTypes, IptranseRequest> = builder
  .inputRef<IptranseRequest>('IptranseOptions')
  .implement({
    description: "The options of the method IPTRANSE. An omitted field has its preset's default.",
    fields: (t) =>
      createOptionFields(t, IPTRANSE_OPTIONS, {
        preset: PresetType,
        embedding: EmbeddingModelType,
        joint: JointModelType,
        iteration: IterationType,
        pairing: PairingType,
        relationPairs: [RelationPairInput],
      }),
  });
