import { readFileSync } from 'node:fs';
import { buildSchema, DangerousChangeType, findBreakingChanges, findDangerousChanges, printSchema } from 'graphql';
import { expect, test } from 'vitest';
import { schema } from '../../../../src/server/graphql/schema/schema.js';

test('schema.graphql is the schema that is served (`npm run schema` regenerates it)', async () => {
  await expect(`${printSchema(schema)}\n`).toMatchFileSnapshot('../../../../schema.graphql');
});

// released-schema.graphql is schema.graphql of the last release, without its descriptions.
test('the schema has no breaking change since the last release, and changes only the listed default values', () => {
  const releasedSchema = buildSchema(readFileSync(new URL('released-schema.graphql', import.meta.url), 'utf8'));
  const currentSchema = buildSchema(printSchema(schema));
  expect(Object.keys(releasedSchema.getTypeMap()).length).toBeGreaterThan(100);
  expect(findBreakingChanges(releasedSchema, currentSchema)).toEqual([]);
  const changedDefaults = findDangerousChanges(releasedSchema, currentSchema).filter(
    ({ type }) => type === DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE,
  );
  // Without `manyToOne`, the cardinality is estimated. CHANGELOG.md has the upgrade step.
  expect(changedDefaults.map(({ description }) => description)).toEqual([
    'Mutation.createAlignment arg manyToOne defaultValue was removed.',
    'Mutation.previewSeeds arg manyToOne defaultValue was removed.',
  ]);
});

test('everything in the schema has a description', () => {
  const parts = Object.values(schema.getTypeMap())
    .filter(({ name }) => !name.startsWith('__'))
    .flatMap((type: any) => [
      [type.name, type],
      ...Object.values<any>(type.getFields?.() ?? type.getValues?.() ?? {}).flatMap((field) => [
        [`${type.name}.${field.name}`, field],
        ...(field.args ?? []).map((arg: any) => [`${type.name}.${field.name}(${arg.name})`, arg]),
      ]),
    ]);
  expect(parts.length).toBeGreaterThan(500);
  expect(parts.filter(([, part]) => !part.description).map(([name]) => name)).toEqual([]);
});
