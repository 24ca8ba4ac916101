// Kinds of tables with duplicates that no noise on independent records produces.
import type { Dataset } from '../../dataset.js';
import type { GeneratedVariant } from '../variants.js';
import { Vocabulary } from '../vocabulary.js';
import { generateBranches } from './branches.js';
import { generateMentions } from './mentions.js';
import { generateRegister } from './register.js';

type Scenario = (vocabulary: Vocabulary, entityCount: number) => Dataset;

const SCENARIOS: Record<
  string,
  [generate: Scenario, taskCount: number, minEntityCount: number, maxEntityCount: number]
> = {
  register: [generateRegister, 30, 60, 2500],
  branches: [generateBranches, 40, 40, 900],
  mentions: [generateMentions, 40, 20, 300],
};

export function listScenarioVariants(): GeneratedVariant[] {
  return Object.entries(SCENARIOS).flatMap(([kind, [generate, taskCount, minEntityCount, maxEntityCount]]) =>
    Array.from({ length: taskCount }, (_, index): GeneratedVariant => ({
      family: `generated-${kind}`,
      name: String(index),
      createDataset(sampler) {
        const entityCount = sampler.nextLogUniform(minEntityCount, maxEntityCount);
        return generate(new Vocabulary(sampler, entityCount), entityCount);
      },
    })),
  );
}
