const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

export interface TextSegment {
  readonly text: string;
  /** Whether it is a word that the other text lacks. */
  readonly isUnshared: boolean;
}

/** Segments `text`. If `otherText` has under a third of its words, none is marked, since nearly all would be. */
export function diffWords(text: string, otherText: string): TextSegment[] {
  const otherWords = new Set([...segmenter.segment(otherText.toLowerCase())].map(({ segment }) => segment));
  const segments = [...segmenter.segment(text)];
  const isShared = ({ segment }: Intl.SegmentData): boolean => otherWords.has(segment.toLowerCase());
  const words = segments.filter(({ isWordLike }) => isWordLike);
  if (3 * words.filter(isShared).length < words.length) return [{ text, isUnshared: false }];
  return segments.map((segmentData) => ({
    text: segmentData.segment,
    isUnshared: segmentData.isWordLike === true && !isShared(segmentData),
  }));
}
