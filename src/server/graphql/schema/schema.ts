// Each area of the API is a directory. Its mutations are in mutations.ts, its subscriptions in subscriptions.ts, and
// each query is in the file of the type that it returns. A file adds its types and fields to the builder when it is
// imported here.
//
// To add a mutation:
// 1. Write its Cypher in `storage/repositories`, and its use case in `services`.
// 2. After the commit, publish `alignmentChanged` or `graphChanged` on the message bus, which invalidates the server's
// caches. Append an event to the alignment's log only if subscribers must see the change.
// 3. Declare the field with `requireRole` and `errors: {}` in the area's mutations.ts, and run `npm run schema`.
import { builder } from './builder.js';
import './common/errors.js';
import './alignments/alignment.js';
import './alignments/exports.js';
import './alignments/mutations.js';
import './alignments/subscriptions.js';
import './clusters/cluster.js';
import './clusters/cluster-lists.js';
import './clusters/cluster-events.js';
import './clusters/cluster-ids.js';
import './clusters/mutations.js';
import './decisions/decision.js';
import './decisions/mutations.js';
import './entities/counterparts.js';
import './entities/entity.js';
import './entities/search.js';
import './entities/statement.js';
import './fusion/fused-entity.js';
import './fusion/fused-property.js';
import './fusion/fusion-rule.js';
import './fusion/mutations.js';
import './golden/golden-record.js';
import './golden/mutations.js';
import './golden/survivorship.js';
import './graphs/graph.js';
import './graphs/graph-version.js';
import './graphs/import-source.js';
import './graphs/mutations.js';
import './pairs/diff.js';
import './pairs/explanation.js';
import './pairs/metrics.js';
import './pairs/pair.js';
import './pairs/pair-lists.js';
import './review/audit.js';
import './review/mutations.js';
import './review/review-queue.js';
import './runs/columns.js';
import './runs/comparison.js';
import './runs/correspondences.js';
import './runs/embeddings.js';
import './runs/link-changes.js';
import './runs/linkage-rules.js';
import './runs/method-options.js';
import './runs/mutations.js';
import './runs/promotion.js';
import './runs/property-options.js';
import './runs/provisional-clusters.js';
import './runs/run.js';
import './runs/subscriptions.js';
import './session/mutations.js';
import './session/viewer.js';
import './traversal/edges.js';
import './traversal/neighbourhood.js';
import './traversal/shortest-path.js';

export const schema = builder.toSchema();
