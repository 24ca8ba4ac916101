import { type ReactNode, use, useRef } from 'react';
import { Link } from 'wouter';
import { sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { EntitySummary } from '../../api/fragments';
import { graphql, type ResultOf } from '../../api/graphql';
import { type Page, PageFields, usePaginatedQuery } from '../../api/paginated-query';
import { STATIC_QUERY } from '../../api/query-client';
import { formatQuantity, shortenIri } from '../../components/format';
import { SelectOptions } from '../../components/forms';
import { TruncatedText } from '../../components/names';
import { buildExploreUrl, updateSearchParameters, useSearchParameters } from '../../components/urls';
import { useShortcut } from '../../components/use-shortcut';
import { PagedList } from '../../components/virtual-list';
import { GraphsContext, GraphTag } from './graph-tag';

const SearchResults = graphql(
  `
  fragment SearchResults on EntityConnection {
    totalCount
    pageInfo { ...PageFields }
    nodes { ...EntitySummary graph { id name } }
  }
`,
  [PageFields, EntitySummary],
);
type SearchResult = ResultOf<typeof SearchResults>['nodes'][number];

const SearchAllGraphsQuery = graphql(
  `
  query SearchAllGraphs($text: String!, $after: String) {
    search(text: $text, first: 200, after: $after) { ...SearchResults }
  }
`,
  [SearchResults],
);

const SearchGraphQuery = graphql(
  `
  query SearchGraph($graph: ID!, $text: String!, $after: String) {
    graph(id: $graph) { search(text: $text, first: 200, after: $after) { ...SearchResults } }
  }
`,
  [SearchResults],
);

const BrowseGraphQuery = graphql(
  `
  query BrowseGraph($graph: ID!, $after: String) {
    graph(id: $graph) { entities(first: 200, after: $after) { ...SearchResults } }
  }
`,
  [SearchResults],
);

export function EntitySearch(): ReactNode {
  const graphs = use(GraphsContext);
  const parameters = useSearchParameters();
  const [inputText, selectedGraphId, entity] = ['q', 'graph', 'entity'].map((name) => parameters.get(name));
  const text = inputText?.trim() ?? '';
  const graph = selectedGraphId ?? graphs[0].id;
  const graphName = graphs.find(({ id }) => id === graph)?.name ?? graph;
  const fetchPage = async (after: string | null, signal: AbortSignal): Promise<Page<SearchResult>> => {
    if (text === '')
      return requireFound((await sendRequest(BrowseGraphQuery, { graph, after }, signal)).graph, 'graph').entities;
    if (selectedGraphId === null) return (await sendRequest(SearchAllGraphsQuery, { text, after }, signal)).search;
    return requireFound((await sendRequest(SearchGraphQuery, { graph, text, after }, signal)).graph, 'graph').search;
  };
  const pages = usePaginatedQuery(['Search', text, selectedGraphId, graph], fetchPage, STATIC_QUERY);
  const inputRef = useRef<HTMLInputElement>(null);
  useShortcut('/, shift+/', () => inputRef.current?.select());
  return (
    <aside className="sidebar search" aria-label="Search">
      <search className="stack tight padded">
        <input
          ref={inputRef}
          type="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Search names, values and ids"
          maxLength={200}
          autoFocus={entity === null}
          value={inputText ?? ''}
          onChange={({ target }) => updateSearchParameters({ q: target.value || null })}
        />
        <select
          aria-label="Graph"
          value={selectedGraphId ?? ''}
          onChange={({ target }) => updateSearchParameters({ graph: target.value || null })}
        >
          <option value="">All graphs</option>
          <SelectOptions items={graphs.map(({ id, name }) => [id, name] as const)} />
        </select>
      </search>
      <p className="list-header" role="status">
        {pages.data && (
          <TruncatedText>
            {text
              ? formatQuantity(pages.data.totalCount, 'result')
              : `${formatQuantity(pages.data.totalCount, 'entity', 'entities')} in ${graphName}`}
          </TruncatedText>
        )}
      </p>
      <PagedList
        label="Results"
        pages={pages}
        rowHeight={50}
        empty={<p className="padded muted">Nothing has all these words. Try fewer.</p>}
      >
        {(result) => (
          <Link
            href={buildExploreUrl({ q: inputText, graph: selectedGraphId, entity: result.id })}
            className="sidebar-item"
            aria-current={result.id === entity ? 'page' : undefined}
          >
            <TruncatedText title={`${result.label}\n${result.sourceId}`}>{shortenIri(result.label)}</TruncatedText>
            <span className="muted small">
              <GraphTag {...result.graph} />
            </span>
          </Link>
        )}
      </PagedList>
    </aside>
  );
}
