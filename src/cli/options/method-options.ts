// The flags that derive from the library's option schemas. The library validates their values and applies the defaults.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AlignOptions } from '../../align.js';
import { InputError } from '../../common/errors.js';
import { EPEA_OPTIONS } from '../../linkage/task/options/epea-options.js';
import { IPTRANSE_OPTIONS } from '../../linkage/task/options/iptranse-options.js';
import { COMMON_OPTIONS } from '../../linkage/task/options/linkage-options.js';
import { getOptionMetadata, type OptionMetadata, type OptionShape } from '../../linkage/task/options/option-schema.js';
import { PROPERTY_OPTION_NAMES, type PropertyOptions } from '../../linkage/task/options/property-options.js';

/** The method flags whose values differ in type from the library's options. */
export interface MethodFlags {
  readonly translations?: string;
  readonly relationPairs?: string;
  readonly translationModel?: string;
  readonly translateFrom?: string;
  readonly translateTo?: string;
}

/** The flags of the options whose type is `custom`, by option name. */
const CUSTOM_FLAGS: Partial<Record<string, (description: string) => Option[]>> = {
  translations: (description) => [new Option('--translations <file>', `${description}: two columns, or RDF labels`)],
  translationModel: (description) => [
    new Option('--translation-model <name>', `${description}; needs @huggingface/transformers`),
    new Option('--translate-from <code>', 'the language of the left names, for a multilingual model'),
    new Option('--translate-to <code>', 'the language of the right names, for a multilingual model'),
  ],
  relationPairs: (description) => [new Option('--relation-pairs <file>', `${description}: two columns`)],
};

const SHARED_OPTION_NAMES = Object.keys(EPEA_OPTIONS).filter((name) => name in IPTRANSE_OPTIONS);

/** By the heading under which `--help` lists them. */
const METHOD_FLAGS: Record<string, Option[]> = {
  'With epea or iptranse:': SHARED_OPTION_NAMES.map((name) => createSharedFlag(name, EPEA_OPTIONS, IPTRANSE_OPTIONS)),
  'With epea:': createUnsharedFlags(EPEA_OPTIONS),
  'With iptranse:': createUnsharedFlags(IPTRANSE_OPTIONS),
};

/** Creates the flag of an option that applies to every method. It has no value unless the user gives one. */
export function createCommonFlag(name: keyof typeof COMMON_OPTIONS): Option {
  return createFlag(name, getOptionMetadata(COMMON_OPTIONS[name]));
}

/** The flags that name types and properties, for each command that starts a run. */
export function createPropertyOptions(): Option[] {
  return PROPERTY_OPTION_NAMES.map(createCommonFlag);
}

export function createRulesFlag(): Option {
  return new Option(
    '--rules <file>',
    'column types, correspondences, never-match and always-match rules: YAML or JSON',
  );
}

export function createModelFlag(): Option {
  return new Option('--model <file>', 'start from a model that `align --save-model` or a server has saved');
}

/** Selects the type and property options from `flags`. Returns undefined if none was given. */
export function getPropertyOptions(flags: Partial<PropertyOptions>): Partial<PropertyOptions> | undefined {
  const entries = PROPERTY_OPTION_NAMES.map((name) => [name, flags[name]] as const);
  return entries.some(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
}

/** Adds the flags of epea and iptranse to `command`. */
export function addMethodOptions(command: Command): Command {
  for (const [heading, flags] of Object.entries(METHOD_FLAGS)) {
    for (const flag of flags) command.addOption(flag.helpGroup(heading));
  }
  return command;
}

/** Passes all method flags to the chosen method, whose validation rejects those of another method. */
export function getMethodOptions(
  flags: MethodFlags & Pick<AlignOptions, 'method'>,
): Pick<AlignOptions, 'epea' | 'iptranse'> {
  const methodFlagNames = Object.values(METHOD_FLAGS).flatMap((group) => group.map((flag) => flag.attributeName()));
  const entries = Object.entries(flags).filter(([name]) => methodFlagNames.includes(name));
  if (entries.length === 0) return {};
  const method = COMMON_OPTIONS.method.parse(flags.method);
  if (method === 'soft-pcg') throw new InputError(`${entries[0][0]} is not an option of soft-pcg`);

  const {
    translationModel: name,
    translateFrom: from,
    translateTo: to,
    ...options
  }: MethodFlags = Object.fromEntries(entries);
  if (name === undefined && (from ?? to) !== undefined)
    throw new InputError('--translate-from and --translate-to need a --translation-model');
  return { [method]: { ...options, translationModel: name === undefined ? undefined : { name, from, to } } };
}

function createSharedFlag(name: string, epeaShape: OptionShape, iptranseShape: OptionShape): Option {
  const [epea, iptranse] = [epeaShape, iptranseShape].map((shape) => getOptionMetadata(shape[name]));
  if (epea.description === iptranse.description) return createFlag(name, epea);
  const description = `epea: ${toHelpText(epea.description)}; iptranse: ${toHelpText(iptranse.description)}`;
  return createFlag(name, { ...epea, description });
}

function createUnsharedFlags(shape: OptionShape): Option[] {
  return Object.keys(shape)
    .filter((name) => !SHARED_OPTION_NAMES.includes(name))
    .flatMap((name) => {
      const metadata = getOptionMetadata(shape[name]);
      return CUSTOM_FLAGS[name]?.(toHelpText(metadata.description)) ?? createFlag(name, metadata);
    });
}

/** A list of numbers is one comma-separated argument. A list of strings is one argument for each item. */
function createFlag(name: string, { type, isList, choices, description }: OptionMetadata): Option {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const helpText = toHelpText(description);
  if (type === 'boolean') return new Option(flag, helpText);
  if (type === 'integer' || type === 'number') {
    const placeholder = type === 'integer' ? 'n' : 'number';
    return isList
      ? new Option(`${flag} <${placeholder},...>`, helpText).argParser((text) => text.split(',').map(parseNumber))
      : new Option(`${flag} <${placeholder}>`, helpText).argParser(parseNumber);
  }
  const option = new Option(`${flag} <name${isList ? '...' : ''}>`, helpText);
  return choices ? option.choices(choices) : option;
}

/** Converts a sentence to the style of `--help`: no initial capital and no final period. */
function toHelpText(sentence: string): string {
  return sentence.replace(/^./, (letter) => letter.toLowerCase()).replace(/\.$/, '');
}

function parseNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number.');
}
