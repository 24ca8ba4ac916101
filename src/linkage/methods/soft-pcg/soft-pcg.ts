import { listFeatures } from '../../features/feature-registry.js';
import { areTabular } from '../../records/record-tables.js';
import { hasSameFeatures } from '../../scoring/scorer-weights.js';
import type { MethodInput, MethodResult } from '../method.js';
import { runFullLinkage } from './full-run.js';
import { runIncrementalLinkage } from './incremental/incremental-run.js';
import { planWarmStart } from './incremental/warm-start.js';
import { buildLinkageInput } from './iteration-state.js';
import { Pipeline } from './pipeline.js';
import { runRecordLinkage } from './records/record-run.js';

/**
 * The default method. It keeps a pair-wise connectivity graph (PCG) whose nodes have probabilities, and iterates:
 *
 * 1. Align the relations, attributes and terms of the two graphs from the current probabilities.
 * 2. Train the scorer on held-out seeds and confident predictions (`training/`).
 * 3. For each left entity, generate candidates, extract their features and score them (`pipeline.ts`).
 * 4. Assign probabilities under the task's cardinality. They are the evidence for neighbours in the next iteration.
 *
 * If a previous run's scorer still applies, only the rows that changes affect are rescored (`incremental/`).
 *
 * The PCG of two tables has no edges. Their pairs are scored by the pretrained scorer instead (`records/`).
 */
export async function runSoftPcg(methodInput: MethodInput): Promise<MethodResult> {
  if (areTabular(methodInput.sources)) return runRecordLinkage(methodInput);
  const pipeline = new Pipeline(methodInput.sources.left.graph.entities.length, methodInput.options.threads);
  try {
    const input = buildLinkageInput(methodInput);
    // A scorer that was trained before any name had a number still applies, without that feature.
    for (const warmInput of [input, { ...input, nameNumbers: undefined }]) {
      const warmStart = planWarmStart(methodInput, (state) => hasSameFeatures(state, listFeatures(warmInput)));
      if (warmStart) return await runIncrementalLinkage(methodInput, warmInput, pipeline, warmStart);
    }
    return await runFullLinkage(methodInput, input, pipeline);
  } finally {
    await pipeline.close();
  }
}
