import { initGraphQLTada } from 'gql.tada';
import type { introspection } from './schema-types';

export type { ResultOf, TadaDocumentNode, VariablesOf } from 'gql.tada';

/** Types each operation from schema.graphql, through the file that `npm run web:types` generates. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; DateTime: string; File: File };
}>();

type Types = introspection['types'];
type EnumName = { [Name in keyof Types]: Types[Name] extends { enumValues: string } ? Name : never }[keyof Types];
export type Enum<Name extends EnumName> = Types[Name]['enumValues'];
