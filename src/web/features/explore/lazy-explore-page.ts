import { lazy } from 'react';

/** A separate chunk, so that the graph visualization libraries load only when the page opens. */
export const LazyExplorePage = lazy(async () => ({ default: (await import('./explore-page')).ExplorePage }));
