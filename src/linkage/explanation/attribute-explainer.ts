import type { Side } from '../../graph/model/side.js';
import { alignAttributes, AlignedFieldFinder, type AttributePair } from '../features/attribute-alignment.js';
import { AGREEMENTS, EQUAL } from '../features/comparators/agreement.js';
import { compareValues } from '../features/comparators/compare-values.js';
import { buildTypedValueTables } from '../features/comparators/declared-types.js';
import type { ValueTables } from '../features/comparators/value-table.js';
import type { MatchProbabilities } from '../pairs/pair-table.js';
import { normalizeColumns } from '../preprocessing/columns/normalize-columns.js';
import type { ValueEvidence } from '../records/record-explainer.js';
import type { LinkageSources } from '../task/sources.js';

/** Compares the values of two entities as the scorer for graphs with edges does. */
export class AttributeExplainer {
  readonly values: ValueTables;
  readonly attributeAlignment: readonly AttributePair[];
  private readonly fieldFinder: AlignedFieldFinder;

  constructor(
    private readonly sources: LinkageSources,
    probabilities: MatchProbabilities,
  ) {
    this.values = buildTypedValueTables(sources);
    this.attributeAlignment = alignAttributes(this.values, probabilities, sources.declaredCorrespondences);
    this.fieldFinder = new AlignedFieldFinder(this.values, this.attributeAlignment);
  }

  /** Returns the closest values of each pair of corresponding attributes. Equal canonical forms count as equal. */
  compareRecords(leftIndex: number, rightIndex: number): ValueEvidence[] {
    const { left, right } = normalizeColumns(this.sources);
    const canonicalValues = { left: left.values[leftIndex], right: right.values[rightIndex] };
    const evidence: ValueEvidence[] = [];
    this.fieldFinder.setLeftEntity(leftIndex);
    this.fieldFinder.forEachAlignedField(rightIndex, (leftField, rightField, { weights }) => {
      evidence.push(this.findClosestValues(leftField, rightField, canonicalValues, weights));
    });
    return evidence;
  }

  /**
   * @param canonicalValues By literal index of each field's entity.
   * @param weights The log-likelihood ratio of each agreement level.
   */
  private findClosestValues(
    leftField: number,
    rightField: number,
    canonicalValues: Record<Side, readonly string[]>,
    weights: ArrayLike<number>,
  ): ValueEvidence {
    const { left, right } = this.values;
    const [rightStart, rightEnd] = [right.valueStart[rightField], right.valueStart[rightField + 1]];
    let closest: ValueEvidence = { leftLiteral: 0, rightLiteral: 0, agreement: AGREEMENTS.length, weight: 0 };
    for (let leftValue = left.valueStart[leftField]; leftValue < left.valueStart[leftField + 1]; leftValue++) {
      const leftLiteral = left.literalIndex[leftValue];
      const canonicalValue = canonicalValues.left[leftLiteral];
      for (let rightValue = rightStart; rightValue < rightEnd; rightValue++) {
        const rightLiteral = right.literalIndex[rightValue];
        const isSameValue = canonicalValue !== '' && canonicalValue === canonicalValues.right[rightLiteral];
        const agreement = isSameValue ? EQUAL : compareValues(this.values, leftValue, rightValue);
        if (agreement < closest.agreement)
          closest = { leftLiteral, rightLiteral, agreement, weight: weights[agreement] };
      }
    }
    return closest;
  }
}
