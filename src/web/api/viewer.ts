import { createContext, use } from 'react';
import { graphql, type ResultOf } from './graphql';

export const ViewerQuery = graphql(`
  query Viewer {
    viewer { name role }
  }
`);
type Viewer = ResultOf<typeof ViewerQuery>['viewer'];

export const ViewerContext = createContext<Viewer>({ name: '', role: 'READER' });

export function useViewer(): Viewer & { isAdmin: boolean; isCurator: boolean } {
  const viewer = use(ViewerContext);
  return { ...viewer, isAdmin: viewer.role === 'ADMIN', isCurator: viewer.role !== 'READER' };
}
