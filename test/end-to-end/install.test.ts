import { execFile, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client } from '../support/client.js';
import { watchProcess } from '../support/command.js';
import { createTempDirectory } from '../support/files.js';

const CHECKOUT = resolve('.');
const GIT_URL = `git+${pathToFileURL(CHECKOUT).href}`;
const TSC = resolve('node_modules/typescript/bin/tsc');
const CONSUMER = `import { align, type Link } from 'kgfuse';
const links: Link[] = [...(await align({ left: 'a.csv', right: 'b.csv' })).links()];
// @ts-expect-error The types are more than any.
void links[0].nothing;
console.log(links.map(({ left, right }) => left + right).sort().join());`;

/** An empty project without the checkout's programs on its PATH. The commands are those of docs/operations.md. */
class ConsumerProject {
  readonly directory = createTempDirectory();
  readonly env = {
    ...process.env,
    PATH: [join(this.directory, 'tools/node_modules/.bin'), ...String(process.env.PATH).split(delimiter)]
      .filter((directory) => !directory.startsWith(CHECKOUT))
      .join(delimiter),
    NEO4J_URI: '',
    REDIS_URL: '',
    npm_config_loglevel: 'warn',
  };

  constructor() {
    this.write('package.json', '{}');
    this.write('a.csv', 'id,name\n1,Ada Byron\n2,Alan Turing\n');
    this.write('b.csv', 'id,name\nx,Alan Turing\ny,Ada Byron\n');
  }

  write(name: string, text: string) {
    writeFileSync(join(this.directory, name), text);
  }

  run(program: string, ...args: string[]) {
    return promisify(execFile)(program, args, { cwd: this.directory, env: this.env }).catch((error) => {
      throw new Error(error.message + error.stdout);
    });
  }

  /** Any warning fails the test, unless it is about the machine's own settings. */
  async npm(...args: string[]) {
    const { stdout, stderr } = await this.run('npm', ...args, '--prefer-offline', '--no-audit');
    expect(stderr.match(/^npm warn (?!Unknown \w+ config).*/gim)).toBeNull();
    return stdout.trim();
  }

  async switchTo(node: number, npm: number) {
    const binaries = `node-${process.platform}-${process.arch}@${node}`;
    await this.run('npm', 'install', '--prefix', 'tools', binaries, `npm@${npm}`);
    expect((await this.run('node', '--version')).stdout).toMatch(new RegExp(`^v${node}\\.`));
    expect(await this.npm('--version')).toMatch(new RegExp(`^${npm}\\.`));
  }

  /** Returns the tarball's name. The checkout is packed with its existing build, and a git URL is rebuilt. */
  async pack(source: string) {
    const flags = source === CHECKOUT ? ['--ignore-scripts'] : [];
    return String((await this.npm('pack', ...flags, source)).split('\n').at(-1));
  }

  /** Returns the command's path, as does `installGlobally`. */
  async installInProject(source: string) {
    if (source === GIT_URL) {
      const allowScripts = { [GIT_URL]: true, webgpu: false, 'msgpackr-extract': false };
      this.write('package.json', JSON.stringify({ allowScripts }));
      await this.npm('install', GIT_URL);
    } else await this.npm('install', '--ignore-scripts', await this.pack(source));
    return join(this.directory, 'node_modules/.bin/kgfuse');
  }

  async installGlobally(source: string) {
    await this.npm('install', '--global', '--prefix', 'global', '--ignore-scripts', await this.pack(source));
    return join(this.directory, 'global/bin/kgfuse');
  }
}

async function expectToAlign(project: ConsumerProject, kgfuse: string) {
  const { stdout } = await project.run(kgfuse, 'align', '--left', 'a.csv', '--right', 'b.csv');
  expect(stdout.match(/^\d\t\w/gm)?.sort()).toEqual(['1\ty', '2\tx']);
}

async function expectTypedLibrary(project: ConsumerProject) {
  project.write('consumer.mts', CONSUMER);
  await project.run('node', TSC, '--strict', '--module', 'nodenext', 'consumer.mts');
  expect((await project.run('node', 'consumer.mjs')).stdout).toBe('1y,2x\n');
}

async function expectWebApp(read: (path: string) => string | Promise<string>) {
  const assets = (await read('index.html')).match(/assets\/[^"]+/g) ?? [];
  expect(assets).toContainEqual(expect.stringMatching(/\.js$/));
  for (const asset of assets) expect(await read(asset)).not.toBe('');
}

/** Uses a private Neo4j and the demo, which together need every kind of file in the package. */
async function expectToServe({ directory, env }: ConsumerProject, kgfuse: string) {
  const args = ['serve', '--port', '0', '--demo', '--data-dir', 'data'];
  const server = watchProcess(spawn(kgfuse, args, { cwd: directory, env }));
  onTestFinished(async () => void (server.child.kill(), await server.ended));
  const url = await server.waitForUrl();
  const { nodes } = await new Client(url).get('{ alignments { nodes { runs { nodes { status } } } } }');
  expect(nodes).toEqual([{ runs: { nodes: [{ status: 'SUCCEEDED' }] } }]);
  await expectWebApp(async (path) => {
    const response = await fetch(new URL(path, url));
    expect(response.status).toBe(200);
    return response.text();
  });
}

test('the tarball installs with no warning, and has the command, the typed library and the web app', async () => {
  const project = new ConsumerProject();
  await expectToAlign(project, await project.installInProject(CHECKOUT));
  await expectTypedLibrary(project);
  await expectWebApp((path) => readFileSync(join(project.directory, 'node_modules/kgfuse/dist/web', path), 'utf8'));
});

describe.runIf(process.env.KGFUSE_EVERY_INSTALL).each([
  [20, 10],
  [22, 10],
  [24, 11],
])('on Node %i with npm %i', { timeout: 600_000 }, (node, npm) => {
  async function createProject() {
    const project = new ConsumerProject();
    await project.switchTo(node, npm);
    return project;
  }

  test('a clean clone installs', async () => {
    const project = await createProject();
    await project.run('git', 'clone', CHECKOUT, 'clone');
    await project.npm('ci', '--prefix', 'clone');
    await project.run('node', 'clone/dist/cli/main.js', '--version');
  });

  describe.each([
    ['the tarball', CHECKOUT],
    ['a git URL', GIT_URL],
  ])('%s', (_, source) => {
    test('works in a project', async () => {
      const project = await createProject();
      const kgfuse = await project.installInProject(source);
      await expectToAlign(project, kgfuse);
      await expectTypedLibrary(project);
      await expectToServe(project, kgfuse);
    });

    test('works globally', async () => {
      const project = await createProject();
      const kgfuse = await project.installGlobally(source);
      await expectToAlign(project, kgfuse);
      await expectToServe(project, kgfuse);
    });
  });
});
