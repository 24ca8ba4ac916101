const formatPair = ({ left, right, probability }: any) => `${left} ${right} ${probability}`;

/** The matches among stored pairs or the library's links, with their probabilities, in a form that can be compared. */
export function listMatches(pairs: Iterable<{ match: boolean }>) {
  return [...pairs]
    .filter(({ match }) => match)
    .map(formatPair)
    .sort();
}

/** Maps the left id of each predicted match to its right id. A run's streamed pairs must sum to this. */
export function mapPredictedMatches(pairs: any[]) {
  const predicted = pairs.filter(({ match, origin }) => match && origin === 'PREDICTED');
  return new Map(predicted.map(({ left, right }) => [left, right]));
}
