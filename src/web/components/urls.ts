import { useMemo } from 'react';
import { navigate, useSearch } from 'wouter/use-browser-location';

type SearchParameters = Record<string, string | null | undefined>;

function appendSearchParameters(path: string, parameters: SearchParameters): string {
  const entries = Object.entries(parameters).flatMap(([name, value]) => (value == null ? [] : [[name, value]]));
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries).toString()}` : path;
}

export function buildAlignmentUrl(alignmentId: string, view = 'runs', parameters: SearchParameters = {}): string {
  return appendSearchParameters(`/alignments/${alignmentId}/${view}`, parameters);
}

export function buildRunUrl(alignmentId: string, runId: string): string {
  return buildAlignmentUrl(alignmentId, `runs/${runId}`);
}

export function buildPairUrl(
  alignmentId: string,
  { left, right }: Record<'left' | 'right', { sourceId: string }>,
  auditId?: string | null,
): string {
  return buildAlignmentUrl(alignmentId, 'review', { audit: auditId, left: left.sourceId, right: right.sourceId });
}

/** On a page of an alignment, the URL stays within that alignment. */
export function buildExploreUrl(parameters: SearchParameters): string {
  return appendSearchParameters(`${/^\/alignments\/[^/]+/.exec(location.pathname)?.[0] ?? ''}/explore`, parameters);
}

export function buildEntityUrl(entityId: string): string {
  return buildExploreUrl({ entity: entityId });
}

type ParameterChanges = Record<string, string | readonly string[] | null>;

/** The URL's query string, which is decoded only here because ids may contain percent signs. */
export function useSearchParameters(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** Sets the parameters in `changes` (null deletes one) and keeps the others, without adding a history entry. */
export function updateSearchParameters(changes: ParameterChanges): void {
  const url = new URL(location.href);
  for (const [name, values] of Object.entries(changes)) {
    url.searchParams.delete(name);
    for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
  }
  navigate(url, { replace: true });
}
