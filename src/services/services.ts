import type { Connection } from '../common/neo4j-connection.js';
import { getSourceConnectionFromEnvironment } from '../formats/neo4j/database/source.js';
import { ClusterMember } from '../jobs/coordination/cluster-member.js';
import { GraphCache } from '../storage/cache/graph-cache.js';
import { GraphReader } from '../storage/cache/graph-reader.js';
import type { Database } from '../storage/client/database.js';
import { SigningKey } from '../storage/client/store-metadata.js';
import { AlignmentService } from './alignments/alignment-service.js';
import { EventLogReader } from './alignments/event-log-reader.js';
import { ClusterRegistries } from './clusters/cluster-registries.js';
import { RegistrySynchronizer } from './clusters/registry-synchronizer.js';
import { CompleterCache } from './completion/completer-cache.js';
import { DecisionService } from './decisions/decision-service.js';
import { PairProjectionCache } from './decisions/pair-projection-cache.js';
import { ImportExecutor } from './execution/import-executor.js';
import { ExplainerThreads } from './explanations/explainer-threads.js';
import { GraphService } from './graphs/graph-service.js';
import { ImportProgressTracker } from './graphs/import-progress.js';
import { DEFAULT_PROCESS_SETTINGS, type ProcessSettings } from './process-settings.js';
import { AlignmentCache } from './requests/alignment-cache.js';
import { IdempotencyService } from './requests/idempotency.js';
import { createSharedLoaders, type SharedLoaders } from './requests/shared-loaders.js';
import { removeOrphanedUploads } from './requests/uploads.js';
import { requeueOrphanedRuns } from './runs/run-scheduling.js';
import { RunService } from './runs/run-service.js';
import { RunSupervisor } from './runs/run-supervisor.js';

/** The long-lived objects of one server process, shared by all requests. */
export interface Services {
  readonly member: ClusterMember;
  readonly database: Database;
  readonly graphs: GraphReader;
  readonly sharedLoaders: SharedLoaders;
  readonly idempotency: IdempotencyService;
  readonly eventLog: EventLogReader;
  readonly graphService: GraphService;
  readonly alignmentService: AlignmentService;
  readonly runService: RunService;
  readonly decisionService: DecisionService;
  readonly clusterRegistries: ClusterRegistries;
  readonly importProgress: ImportProgressTracker;
  readonly completerCache: CompleterCache;
  readonly explainerThreads: ExplainerThreads;
  readonly signingKey: SigningKey;
}

/**
 * The composition root of a server: joins the store, creates the services, and resumes unfinished runs.
 * @param overrides The settings that differ from `DEFAULT_PROCESS_SETTINGS`.
 */
export async function openServices(
  connection: Connection,
  overrides: Partial<ProcessSettings> = {},
): Promise<Services & { close: () => Promise<void> }> {
  const settings = { ...DEFAULT_PROCESS_SETTINGS, ...overrides };
  // Throws at startup if the source Neo4j's environment variables are invalid.
  getSourceConnectionFromEnvironment(connection);
  await removeOrphanedUploads();
  const member = await ClusterMember.join(connection, settings);
  const { database, bus, isStandalone, isSoleWriter } = member;
  if (isStandalone) new RunSupervisor(member, settings).pollPendingRuns();
  else member.schedulePeriodicTask('requeueing', () => requeueOrphanedRuns(member));

  const graphs = new GraphReader(new GraphCache(database, isSoleWriter));
  bus.on('graphChanged', (graph) => graphs.cache.currentVersions.invalidate(graph));

  const alignments = new AlignmentCache(database, isSoleWriter);
  const importExecutor = new ImportExecutor(member);
  const graphService = new GraphService(importExecutor, graphs.cache);
  const runService = new RunService(importExecutor, settings.translationModels);
  const projections = new PairProjectionCache(database, graphs);
  const publishChange = (alignment: number): void => bus.publish('alignmentChanged', alignment);
  const clusterRegistries = new ClusterRegistries(database, graphs, { alignments, projections }, publishChange);
  new RegistrySynchronizer(member, clusterRegistries);
  const explainerThreads = new ExplainerThreads(database.connection);
  return {
    member,
    database,
    graphs,
    sharedLoaders: createSharedLoaders(database, projections, alignments),
    decisionService: new DecisionService(database, graphs, projections, publishChange),
    clusterRegistries,
    idempotency: new IdempotencyService(database),
    eventLog: new EventLogReader(member, alignments),
    alignmentService: new AlignmentService(importExecutor, graphService, runService),
    runService,
    graphService,
    importProgress: new ImportProgressTracker(bus),
    completerCache: new CompleterCache(database),
    explainerThreads,
    signingKey: new SigningKey(database.query),
    close: () => {
      explainerThreads.close();
      return member.leave();
    },
  };
}
