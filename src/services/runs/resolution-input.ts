import type { AlignmentScope } from '../../domain/model/alignment.js';
import { decodeRecordId } from '../../domain/model/record-id.js';
import type { RecordLinks } from '../../linkage/clustering/record-links.js';
import type { EncodedExplanation } from '../../linkage/explanation/evidence.js';
import { ResolutionExplainer } from '../../linkage/resolution/explanation/resolution-explainer.js';
import type { ResolutionSource } from '../../linkage/resolve-graphs.js';
import type { LinkageOptions } from '../../linkage/task/options/linkage-options.js';
import type { Snapshot } from '../../storage/arrays/snapshots.js';
import { convertToEntityIds } from './convert-explanation.js';
import { RecordIndexMap } from './record-index-map.js';

/** The graph versions of a resolving alignment's run, in the form that the engine takes. */
export class ResolutionInput {
  readonly sources: readonly ResolutionSource[];
  readonly indexMap: RecordIndexMap;

  /** `snapshots` and `sourceNames` are by graph index. */
  constructor(
    alignment: AlignmentScope,
    private readonly snapshots: readonly Snapshot[],
    sourceNames: readonly string[],
  ) {
    this.sources = alignment.graphs.map(({ isDuplicateFree }, index) => ({
      name: sourceNames[index],
      graph: snapshots[index].graph,
      isDuplicateFree,
    }));
    this.indexMap = new RecordIndexMap(snapshots);
  }

  /**
   * Returns a function that explains any two record ids, with entity ids for the neighbours. It omits the runner-up,
   * which depends on the order of the two, and which the API reads from the run's pairs.
   */
  createExplainer(
    links: RecordLinks,
    options: LinkageOptions,
  ): (leftId: number, rightId: number) => EncodedExplanation {
    const { sources, indexMap, snapshots } = this;
    const explainer = new ResolutionExplainer(sources, links, options);
    return (leftId, rightId) => {
      const explanation = explainer.explainPair(indexMap.getRecordIndex(leftId), indexMap.getRecordIndex(rightId));
      const [left, right] = [leftId, rightId].map((recordId) => snapshots[decodeRecordId(recordId).graphIndex]);
      return convertToEntityIds({ ...explanation, runnerUp: null }, { left, right });
    };
  }
}
