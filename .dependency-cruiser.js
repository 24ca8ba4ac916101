/**
 * The directories of src/ and their subdirectories, in dependency order: each imports only from those before it.
 * Files directly in a directory are its entry points, and come after its subdirectories.
 */
const LAYERS = {
  common: [],
  graph: ['collections', 'model', 'text'],
  formats: ['io', 'rdf', 'obo', 'table', 'neo4j', 'links', 'flat', 'datasets'],
  compute: ['numeric', 'parallel', 'devices', 'kernels', 'models', 'inference'],
  evaluation: [],
  linkage: [
    'pairs',
    'indexes',
    'task',
    'preprocessing',
    'pcg',
    'blocking',
    'features',
    'scoring',
    'assignment',
    'records',
    'clustering',
    'explanation',
    'methods',
    'resolution',
  ],
  domain: ['model', 'decisions', 'review', 'fusion', 'clusters', 'golden', 'resolution', 'traversal'],
  storage: ['client', 'arrays', 'coordination', 'repositories', 'projections', 'cache', 'backup', 'embedded'],
  jobs: ['coordination', 'queue', 'processes'],
  services: [
    'requests',
    'execution',
    'graphs',
    'decisions',
    'runs',
    'alignments',
    'events',
    'clusters',
    'fusion',
    'golden',
    'exports',
    'reconciliation',
    'completion',
    'explanations',
    'queries',
  ],
  server: ['errors', 'auth', 'http', 'graphql', 'routes'],
  cli: ['io', 'process', 'options', 'client', 'demo', 'commands'],
  web: ['api', 'components', 'features'],
};

/** One rule for each of `directories`: within `parent`, it imports only from itself and those before it. */
const createLayerRules = (parent, directories) =>
  directories.map((directory, index) => ({
    name: `layer-${directory}`,
    severity: 'error',
    from: { path: `^${parent}/${directory}/` },
    to: { path: `^${parent}/`, pathNot: `^${parent}/(${directories.slice(0, index + 1).join('|')})/` },
  }));

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

/** Only files whose path within src/ starts with `directories` may import `packages`. Both are regular expressions. */
const restrictPackages = (directories, packages) =>
  forbid('restricted-package', { pathNot: `^src/(${directories})` }, { path: `^node_modules/(${packages})` });

const LAYERED_FILES = Object.entries(LAYERS).map(
  ([directory, subdirectories]) => `^src/${directory}/([^/]+$|(${subdirectories.join('|')})/)`,
);

export default {
  forbidden: [
    ...createLayerRules('src', Object.keys(LAYERS)).map((rule) => ({
      ...rule,
      // The command line is a client of the library.
      to: rule.name === 'layer-cli' ? { path: '^src/web/' } : rule.to,
    })),
    ...Object.entries(LAYERS).flatMap(([directory, subdirectories]) =>
      createLayerRules(`src/${directory}`, subdirectories),
    ),
    forbid('directory-not-in-layers', {}, { path: '^src/[^/]+/', pathNot: LAYERED_FILES }),
    forbid('no-cycles', {}, { circular: true }),
    forbid(
      'no-io-in-rules',
      { path: '^src/(linkage|domain)/' },
      { path: '^src/formats/|^(fs|net|https?|child_process)' },
    ),
    forbid(
      'library-needs-no-server',
      { path: '^src/index' },
      { path: '^src/(storage|jobs|services|server)/', reachable: true },
    ),
    forbid('web-knows-only-the-schema', { path: '^src/web/' }, { path: '^src/', pathNot: '^src/web/' }),
    restrictPackages('storage/|formats/neo4j/|common/neo4j-connection', 'neo4j-driver'),
    restrictPackages('jobs/', 'bullmq|ioredis'),
    restrictPackages('server/|web/', 'graphql-ws'),
    restrictPackages('server/', 'graphql(?!-ws)|@pothos|jose|rate-limiter-flexible'),
    restrictPackages('compute/', '@tensorflow'),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
