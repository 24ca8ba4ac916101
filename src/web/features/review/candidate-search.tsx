import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useCombobox } from 'downshift';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { type EntityPair, EntitySummary } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { createQueryOptions, queryClient, STATIC_QUERY } from '../../api/query-client';
import { ErrorAlert } from '../../components/alerts';
import { Dialog } from '../../components/dialogs';
import { SegmentedControl } from '../../components/forms';
import { GraphName, ShortLabel, TruncatedText } from '../../components/names';
import { useAlignment } from '../alignment/alignment-context';

const CandidateSearchQuery = graphql(
  `
  query CandidateSearch($graph: ID!, $text: String!) {
    graph(id: $graph) { search(text: $text, first: 8) { nodes { ...EntitySummary } } }
  }
`,
  [EntitySummary],
);

interface Props {
  readonly pair: EntityPair;
  readonly onSelect: (pair: EntityPair) => void;
  readonly onClose: () => void;
}

/** Replaces one entity of `pair` with a search result, so that the new pair can be compared and decided. */
export function CandidateSearch({ pair, onSelect, onClose }: Props): ReactNode {
  const alignment = useAlignment();
  const [side, setSide] = useState<'left' | 'right'>('right');
  const [text, setText] = useState('');
  const hasText = text.trim() !== '';
  const searchOptions = createQueryOptions(CandidateSearchQuery, { graph: alignment[side].id, text });
  const { data, error, isPlaceholderData } = useQuery({
    ...searchOptions,
    ...STATIC_QUERY,
    enabled: hasText,
    placeholderData: keepPreviousData,
  });
  const items = (hasText && data?.graph?.search.nodes) || [];
  const selectCandidate = (candidate: EntitySummary | undefined): void => {
    if (!candidate) return;
    onSelect({ ...pair, [side]: candidate });
    onClose();
  };
  // The listed results may be for an earlier `text`. Enter then waits for the best match of the current one.
  const isStale = hasText && (isPlaceholderData || !data);
  const fetchBestMatch = useMutation({ mutationFn: () => queryClient.query(searchOptions) });
  const onKeyDown = ({ key, nativeEvent }: KeyboardEvent): void => {
    if (key === 'Enter' && isStale && !nativeEvent.isComposing)
      fetchBestMatch.mutate(undefined, { onSuccess: ({ graph }) => selectCandidate(graph?.search.nodes.at(0)) });
  };
  const { getInputProps, getMenuProps, getItemProps, getLabelProps, highlightedIndex } = useCombobox({
    items,
    inputValue: text,
    isOpen: true,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    onStateChange: ({ type, selectedItem }) => {
      const { InputKeyDownEnter, ItemClick, InputKeyDownEscape } = useCombobox.stateChangeTypes;
      if (type === ItemClick || (type === InputKeyDownEnter && !isStale)) selectCandidate(selectedItem ?? undefined);
      if (type === InputKeyDownEscape) onClose();
    },
  });
  return (
    <Dialog title="Find another partner" onClose={onClose}>
      <div className="stack">
        <label className="row" {...getLabelProps()}>
          <span className="muted">For</span>
          <GraphName graphIndex={side === 'right' ? 0 : 1}>{pair[side === 'right' ? 'left' : 'right'].label}</GraphName>
        </label>
        <input
          {...getInputProps({ onKeyDown, onChange: ({ currentTarget }) => setText(currentTarget.value) })}
          maxLength={200}
          placeholder="A name, a value or an id"
        />
        <ErrorAlert error={error} />
        <ul className="options" {...getMenuProps()}>
          {items.map((item, index) => (
            <li key={item.id} {...getItemProps({ item, index })} aria-selected={index === highlightedIndex}>
              <ShortLabel>{item.label}</ShortLabel>
              <span className="muted small">
                <TruncatedText>{item.sourceId}</TruncatedText>
              </span>
            </li>
          ))}
        </ul>
        {hasText && data && items.length === 0 && <p className="muted">Nothing has all these words. Try fewer.</p>}
        <SegmentedControl
          label="Graph to search"
          options={
            [
              ['right', 'Search the right graph'],
              ['left', 'Search the left graph'],
            ] as const
          }
          value={side}
          onChange={setSide}
        />
      </div>
    </Dialog>
  );
}
