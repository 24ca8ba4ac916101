import { createContext, use } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';

export const AlignmentQuery = graphql(`
  query Alignment($id: ID!) {
    alignment(id: $id) {
      id name cardinalityOption uniqueSides seedCount resolving
      graphs { id }
      left { id name }
      right { id name }
      currentRun {
        id threshold
        hints { types nameProperties identifierProperties ignoredProperties }
        ownRules {
          columnTypes { column type side } correspondences { left right }
          neverMatchIfDifferent alwaysMatchIfEqual { columns }
        }
      }
    }
  }
`);
export type Alignment = NonNullable<ResultOf<typeof AlignmentQuery>['alignment']>;

export const AlignmentContext = createContext<Alignment | undefined>(undefined);

/** The alignment of the current route. */
export function useAlignment(): Alignment {
  return use(AlignmentContext) as Alignment;
}

/** Whether each side of the alignment's pairs has one graph, so that a source id identifies the entity on it. */
export function hasFixedSides({ resolving, graphs }: Alignment): boolean {
  return !resolving || graphs.length === 1;
}
