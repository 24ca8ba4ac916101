import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { shortenIri } from './format';
import { buildEntityUrl } from './urls';
import { diffWords } from './word-diff';

const MAX_COLLAPSED_LENGTH = 240;

interface Props {
  readonly text?: string | null;
  readonly language?: string | null;
  readonly entity?: { readonly id: string; readonly label: string } | null;
  /** The words of `text` that `comparedText` lacks are highlighted. */
  readonly comparedText?: string;
}

/** A literal or a neighbour. */
export function PropertyValue({ text, language, entity, comparedText }: Props): ReactNode {
  const [isExpanded, setIsExpanded] = useState(false);
  if (entity)
    return (
      <Link href={buildEntityUrl(entity.id)} className="neighbour" title={entity.label}>
        <bdi>{shortenIri(entity.label)}</bdi>
      </Link>
    );
  const isTruncated = !isExpanded && (text?.length ?? 0) > MAX_COLLAPSED_LENGTH;
  const visibleText = isTruncated ? `${text?.slice(0, MAX_COLLAPSED_LENGTH) ?? ''}… ` : (text ?? '');
  return (
    <>
      <bdi>
        {comparedText === undefined
          ? visibleText
          : diffWords(visibleText, comparedText).map((segment, index) =>
              segment.isUnshared ? <mark key={index}>{segment.text}</mark> : segment.text,
            )}
      </bdi>
      {isTruncated && (
        <button className="link small" onClick={() => setIsExpanded(true)}>
          Show all
        </button>
      )}
      {language && <span className="language">{language}</span>}
    </>
  );
}
