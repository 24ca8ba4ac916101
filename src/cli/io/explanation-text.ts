import { InputError } from '../../common/errors.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import type { RecordReference } from '../../graph/model/record-reference.js';
import { SIDES } from '../../graph/model/side.js';
import { getLocalName } from '../../graph/text/names.js';
import type { ComparedValues } from '../../linkage/explanation/evidence.js';
import type { Explanation } from '../../linkage/explanation/explanation.js';
import { formatProbability, quoteText } from '../../linkage/explanation/phrases.js';

/** Formats `explanation` as lines of text: the outcome, then each piece of evidence with its weight. */
export function formatExplanation(explanation: Explanation<string | RecordReference>): string[] {
  const { outcome, values, conflicts, unexplainedWords, neighbours } = explanation;
  return [
    outcome.summary,
    ...formatSection('Conflicts', conflicts.map(formatComparedValues)),
    ...formatSection(
      'Unexplained words',
      SIDES.filter((side) => unexplainedWords[side].length > 0).map(
        (side) => `${side}: ${unexplainedWords[side].join(', ')}`,
      ),
    ),
    ...formatSection('Values', values.filter((compared) => !conflicts.includes(compared)).map(formatComparedValues)),
    ...formatSection(
      'Shared neighbours',
      neighbours.map(({ left, right, probability, weight }) => {
        const [leftEdge, rightEdge] = [left, right].map(
          ({ relation, entity }) => `${getLocalName(relation)} ${typeof entity === 'string' ? entity : entity.id}`,
        );
        return `${formatWeight(weight)}  ${leftEdge} | ${rightEdge} (${formatProbability(probability)})`;
      }),
    ),
  ];
}

function formatSection(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`)] : [];
}

function formatComparedValues({ left, right, agreement, weight }: ComparedValues): string {
  const [leftText, rightText] = [left, right].map(
    ({ attribute, value }) => `${getLocalName(attribute)} ${quoteText(value)}`,
  );
  return `${formatWeight(weight)}  ${leftText} | ${rightText} (${agreement})`;
}

function formatWeight(weight: number): string {
  return `${weight < 0 ? '' : '+'}${weight.toFixed(1)}`.padStart(5);
}

/** Groups the arguments of `--why` into pairs. */
export function parseIdPairs(ids: readonly string[]): IdPair[] {
  if (ids.length % 2 !== 0)
    throw new InputError(`--why needs a left id and a right id for each pair, but "${ids.at(-1)}" has no right id`);
  return Array.from({ length: ids.length / 2 }, (_, index) => [ids[2 * index], ids[2 * index + 1]]);
}
