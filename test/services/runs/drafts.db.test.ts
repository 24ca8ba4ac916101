import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RETAINED_DRAFT_COUNT } from '../../../src/services/runs/run-retention.js';
import { allocateId } from '../../../src/storage/client/store-metadata.js';
import { lockAlignment } from '../../../src/storage/repositories/alignments.js';
import { markCleanupPending } from '../../../src/storage/repositories/run-cleanup.js';
import { parseNumericId, selectResult } from '../../support/client.js';
import { addNoise, generatePeople, type Person } from '../../support/records.js';
import { restartServer, useServer } from '../../support/server.js';

const PERSON_COUNT = 40;
const PEOPLE = generatePeople(PERSON_COUNT, 1);
/** Log-odds are bounded, so no prediction is above this threshold. */
const MAX_THRESHOLD = 1 - 1e-15;
const PAIR_IDS = 'left { sourceId } right { sourceId }';

const server = useServer();

function createTable(prefix: string, people: readonly Person[]) {
  const rows = people.map((person, index) => [prefix + index, ...Object.values(person)].join());
  return new File([[`id,${Object.keys(people[0]).join()}`, ...rows].join('\n')], `${prefix}.csv`);
}

function formatPairs(pairs: any[]) {
  return pairs.map(({ left, right }) => `${left.sourceId} ${right.sourceId}`).sort();
}

function mutate(field: string, type: string, selection = 'id') {
  return server.client.get(`mutation { ${field} ${selectResult(type, selection)} }`);
}

function promoteRun(run: string, otherArguments = '') {
  return mutate(`promoteRun(id: "${run}" ${otherArguments})`, 'Run', 'draft alignment { currentRun { id } }');
}

function setThreshold(alignment: string, threshold: number | null, otherArguments = '') {
  const field = `setThreshold(alignmentId: "${alignment}", threshold: ${threshold} ${otherArguments})`;
  return mutate(field, 'Alignment', 'threshold metrics { linkCount }');
}

function getRun(run: string, selection: string) {
  return server.client.get(`{ run(id: "${run}") { ${selection} } }`);
}

/** Returns what readers see of an alignment. */
async function readState(alignment: string) {
  const { pairs, currentRun, threshold, clusters } = await server.client.get(`{ alignment(id: "${alignment}") {
    currentRun { id } threshold pairs(linked: true, first: 1000) { nodes { ${PAIR_IDS} } }
    clusters(minSize: 2, first: 1000) { nodes { clusterId } } } }`);
  return { run: currentRun?.id, threshold, links: formatPairs(pairs.nodes), clusters: clusters.nodes };
}

async function compareRun(run: string, threshold: number | null = null) {
  const { comparison } = await getRun(
    run,
    `comparison(threshold: ${threshold}) { unchangedLinkCount unchangedClusterCount
      gained: gainedLinks(first: 1000) { nodes { ${PAIR_IDS} } } lost: lostLinks(first: 1000) { nodes { ${PAIR_IDS} } }
      merged: clusterDifferences(kind: MERGED) { totalCount } split: clusterDifferences(kind: SPLIT) { totalCount } }`,
  );
  const { gained, lost, merged, split } = comparison;
  return {
    ...comparison,
    gained: formatPairs(gained.nodes),
    lost: formatPairs(lost.nodes),
    merged: merged.totalCount,
    split: split.totalCount,
  };
}

async function countPairNodes(run: string) {
  const query = 'MATCH (p:KgfusePair) WHERE p.run = $run RETURN count(p) AS nodeCount';
  return (await server.database.query<{ nodeCount: number }>(query, { run: parseNumericId(run) }))[0].nodeCount;
}

describe('a two-graph alignment', () => {
  let rightGraph: string, alignment: string, firstRun: string, draft: string;
  let initialState: Awaited<ReturnType<typeof readState>>;

  beforeAll(async () => {
    const { client } = server;
    const leftGraph = await client.importGraph(createTable('l', PEOPLE));
    rightGraph = await client.importGraph(createTable('r', addNoise(PEOPLE, 2)));
    alignment = await client.createAlignment(leftGraph, rightGraph);
    await expect(setThreshold(alignment, 0.7)).rejects.toThrow(/CONFLICT: .* has no current run/);
    await client.decide('confirmPair', alignment, 'l0', 'r0');
    firstRun = await client.runToCompletion(alignment);
    initialState = await readState(alignment);
    draft = await client.runToCompletion(alignment, {
      draft: true,
      warmStart: true,
      options: { threshold: MAX_THRESHOLD },
    });
  });

  it('is not affected by a warm draft, whose pairs can be read', async () => {
    expect(initialState.links.length).toBeGreaterThan(PERSON_COUNT / 2);
    expect(await readState(alignment)).toEqual(initialState);
    expect(await getRun(draft, 'draft warm metrics { linkCount }')).toEqual({
      draft: true,
      warm: true,
      metrics: { linkCount: 1 },
    });
    for (const run of [firstRun, draft])
      expect(await countPairNodes(run)).toBe((await getRun(run, 'pairCount')).pairCount);
  });

  it('compares a draft with the current run, with later decisions applied to both', async () => {
    const decision = await server.client.decide('confirmPair', alignment, 'l1', 'r1');
    const lost = initialState.links.filter((link) => link !== 'l0 r0' && link !== 'l1 r1');
    expect(await compareRun(draft)).toEqual({
      gained: [],
      lost,
      unchangedLinkCount: 2,
      merged: 0,
      split: lost.length,
      unchangedClusterCount: 2,
    });
    const { comparison } = await getRun(
      draft,
      `comparison { clusterDifferences(first: 1) { nodes { kind entityCount before { nodes { clusterId } }
        after { nodes { size entities { totalCount } } } } } }`,
    );
    const [difference] = comparison.clusterDifferences.nodes;
    const singleton = { size: 1, entities: { totalCount: 1 } };
    expect(difference).toMatchObject({ kind: 'SPLIT', entityCount: 2, after: { nodes: [singleton, singleton] } });
    expect(initialState.clusters).toContainEqual(difference.before.nodes[0]);

    await server.client.undo(decision.id);
    expect(await compareRun(draft)).toMatchObject({ unchangedLinkCount: 1 });
    expect(await compareRun(draft, 0.5)).toMatchObject({ gained: [], lost: [] });
  });

  it('rejects a promotion that is unsafe, and changes nothing', async () => {
    await expect(promoteRun(draft, `expectedCurrentRunId: "${draft}"`)).rejects.toThrow(`but ${firstRun} is current`);
    await expect(promoteRun(draft, 'threshold: 0.001')).rejects.toThrow(
      'threshold must be at least 0.01 and below 1, not 0.001',
    );
    await expect(mutate(`discardDraft(id: "${firstRun}")`, 'Deletion')).rejects.toThrow('is not a draft');
    expect(await readState(alignment)).toEqual(initialState);
  });

  it('promotes a draft once for each requestId, notifies subscribers, and returns to the earlier run', async () => {
    const updates = server.client.subscribe(
      `subscription { pairsChanged(alignmentId: "${alignment}") { reset aligned { ${PAIR_IDS} } } }`,
    );
    onTestFinished(async () => void (await updates.return(undefined)));
    const readSnapshot = async () => {
      const { reset, aligned } = (await updates.next()).value;
      return reset && formatPairs(aligned);
    };
    expect(await readSnapshot()).toEqual(initialState.links);

    const promotion = `requestId: "promote ${draft}", expectedCurrentRunId: "${firstRun}"`;
    expect(await promoteRun(draft, promotion)).toEqual({ draft: false, alignment: { currentRun: { id: draft } } });
    expect(await readSnapshot()).toEqual(['l0 r0']);
    expect((await readState(alignment)).clusters).toHaveLength(1);

    await promoteRun(firstRun);
    expect(await readSnapshot()).toEqual(initialState.links);
    await promoteRun(draft, promotion);
    expect(await readState(alignment)).toMatchObject({ run: firstRun, links: initialState.links });

    await setThreshold(alignment, MAX_THRESHOLD);
    expect(await readSnapshot()).toEqual(['l0 r0']);
  });

  it('stores a threshold, which gives the links of a run with that threshold', async () => {
    await restartServer(server);
    expect(await readState(alignment)).toMatchObject({ run: firstRun, threshold: MAX_THRESHOLD, links: ['l0 r0'] });
    expect(await compareRun(draft)).toMatchObject({ gained: [], lost: [] });
    expect(await getRun(firstRun, 'threshold appliedThreshold')).toEqual({
      threshold: 0.5,
      appliedThreshold: MAX_THRESHOLD,
    });
    expect((await compareRun(firstRun, 0.5)).merged).toBe(initialState.links.length - 1);
    await expect(setThreshold(alignment, 1)).rejects.toThrow('threshold must be at least 0.01 and below 1, not 1');
  });

  it('passes the threshold to repeatRun, and promotes an outdated run only on request', async () => {
    const { client } = server;
    const { id: repeated } = await mutate(`repeatRun(alignmentId: "${alignment}", draft: true)`, 'Run');
    // This run waits for `repeated`, and then for a new process.
    const pendingRun = await client.startRun(alignment);
    await expect(promoteRun(pendingRun)).rejects.toThrow('has not finished. Promote it when it has');
    await expect(promoteRun(draft)).rejects.toThrow(`${pendingRun} is not a draft, and has not finished`);
    await mutate(`cancelRun(id: "${pendingRun}")`, 'Run');
    await expect(promoteRun(pendingRun)).rejects.toThrow('has the status CANCELLED');
    await client.delete(pendingRun);
    await client.waitForRunEnd(repeated);
    expect(await getRun(repeated, 'threshold draft linkChanges(kind: GONE) { totalCount }')).toEqual({
      threshold: MAX_THRESHOLD,
      draft: true,
      linkChanges: { totalCount: 0 },
    });
    expect(await setThreshold(alignment, null)).toEqual({
      threshold: 0.5,
      metrics: { linkCount: initialState.links.length },
    });

    await client.refreshGraph(rightGraph, createTable('r', [...addNoise(PEOPLE, 2), ...generatePeople(1, 3)]));
    expect(await getRun(repeated, 'outdated')).toEqual({ outdated: true });
    await expect(promoteRun(repeated)).rejects.toThrow('A graph has been refreshed');
    await promoteRun(repeated, 'allowOutdated: true, threshold: 0.6');
    expect(await readState(alignment)).toMatchObject({ run: repeated, threshold: 0.6 });

    // The run that was current before takes over again, although it is not the newest.
    await client.delete(repeated);
    expect(await readState(alignment)).toMatchObject({ run: firstRun, threshold: 0.5 });
    await expect(promoteRun(repeated)).rejects.toThrow('NOT_FOUND');
  });

  it('deletes the oldest drafts beyond the limit, and discards one on request', async () => {
    const { database, client } = server;
    const alignmentId = parseNumericId(alignment);
    // Training so many drafts would be slow, so these are records without results. Later files must not read them.
    onTestFinished(() => client.delete(alignment));
    const drafts = await database.transaction(async (query) => {
      const ids: number[] = [];
      while (ids.length <= RETAINED_DRAFT_COUNT) ids.push(await allocateId(query));
      await lockAlignment(query, alignmentId);
      await query(
        `UNWIND $ids AS id
         CREATE (:KgfuseRun {id: toInteger(id), alignment: toInteger($alignmentId), status: 'SUCCEEDED', isDraft: true,
           method: 'soft-pcg', options: '{}', randomSeed: 1, createdAt: $now, firstEvent: 1, lastEvent: 1})`,
        { ids, alignmentId, now: new Date().toISOString() },
      );
      await markCleanupPending(query, alignmentId);
      return ids.map((id) => `Run:${id}`);
    });
    const listRuns = async () =>
      (await client.get(`{ alignment(id: "${alignment}") { runs { nodes { id } } } }`)).runs.nodes.map(
        ({ id }: any) => id,
      );
    server.runService.publishRunsChanged(alignmentId);
    await expect.poll(listRuns, { timeout: 30_000 }).toEqual([firstRun, draft, ...drafts.slice(1)]);
    await mutate(`discardDraft(id: "${drafts[1]}")`, 'Deletion');
    expect(await listRuns()).toEqual([firstRun, draft, ...drafts.slice(2)]);
  });
});

it('compares, promotes and adjusts the runs of a resolving alignment, whose clusters keep their ids', async () => {
  const { client } = server;
  const graph = await client.importGraph(createTable('p', [...PEOPLE, ...addNoise(PEOPLE.slice(0, 10), 2)]));
  const alignment = await client.createResolvingAlignment([graph]);
  const draft = await client.runToCompletion(alignment, { draft: true });
  expect(await readState(alignment)).toEqual({ run: undefined, threshold: null, links: [], clusters: [] });
  const { gained, merged } = await compareRun(draft);
  expect(merged).toBeGreaterThan(5);

  await promoteRun(draft);
  const promotedState = await readState(alignment);
  expect(promotedState).toMatchObject({ run: draft, threshold: 0.5, links: gained });
  expect(promotedState.clusters).toHaveLength(merged);

  const strictDraft = await client.runToCompletion(alignment, { draft: true, options: { threshold: 0.999 } });
  expect(await readState(alignment)).toEqual(promotedState);
  const preview = await compareRun(draft, 0.999);
  expect(await compareRun(strictDraft)).toEqual(preview);
  await setThreshold(alignment, 0.999);
  expect(await compareRun(strictDraft)).toMatchObject({ gained: [], lost: [], merged: 0, split: 0 });
  const { clusters } = await readState(alignment);
  expect(promotedState.clusters).toEqual(expect.arrayContaining(clusters));

  await client.decide('confirmPair', alignment, 'p0', `p${PERSON_COUNT}`);
  expect(await setThreshold(alignment, MAX_THRESHOLD)).toEqual({ threshold: MAX_THRESHOLD, metrics: { linkCount: 1 } });
  expect((await readState(alignment)).clusters).toHaveLength(1);
  await expect(setThreshold(alignment, 0.05)).rejects.toThrow('threshold must be at least 0.1 and below 1');
});
