import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';
import { getErrorMessage } from '../../common/errors.js';
import type { Backend } from './backend.js';

const PACKAGE_NAME = '@tensorflow/tfjs-node-gpu';
const BACKEND_ID = 'tensorflow';
/** TensorFlow's GPU kernels index with 32-bit integers. */
const MAX_TENSOR_SIZE = 2 ** 31 - 1;
/** The libtensorflow that the package downloads, the newest GPUs it is compiled for, and the libraries it loads. */
const BUNDLED_LIBTENSORFLOW = 'libtensorflow.so.2.9.1';
const MAX_BUNDLED_COMPUTE_CAPABILITY = 8.9;
const BUNDLED_BUILD_DEPENDENCIES = [
  'libcudart.so.11.0',
  'libcublas.so.11',
  'libcublasLt.so.11',
  'libcufft.so.10',
  'libcurand.so.10',
  'libcusolver.so.11',
  'libcusparse.so.11',
  'libcudnn.so.8',
];

/** The members of the package's backend that are read here. The package is optional, so its types may be absent. */
interface NativeBackend {
  readonly isUsingGpuDevice: boolean;
  readonly binding: { readonly TF_Version: string };
}

const require = createRequire(import.meta.url);

export async function startBackend(): Promise<Backend> {
  const entryPath = resolvePackageEntry();
  assertSingleTfjsCore(entryPath);
  const isBundledBuild = existsSync(join(entryPath, '../../deps/lib', BUNDLED_LIBTENSORFLOW));
  if (isBundledBuild) await assertComputeCapability();
  const { isUsingGpuDevice, binding } = await loadNativeBackend(entryPath);
  if (isBundledBuild && !isUsingGpuDevice) assertCudaLibraries();
  const version = binding.TF_Version.split('.', 2).join('.');
  const backend: Backend = {
    id: BACKEND_ID,
    hardware: `libtensorflow ${version} on ${isUsingGpuDevice ? 'an NVIDIA GPU' : 'the CPU'}`,
    isEmulated: !isUsingGpuDevice,
    maxTensorSize: MAX_TENSOR_SIZE,
  };
  await assertKernelsRun(backend);
  return backend;
}

function resolvePackageEntry(): string {
  try {
    return require.resolve(PACKAGE_NAME);
  } catch {
    throw new Error(`${PACKAGE_NAME} is not installed: run \`npm run cuda\``);
  }
}

/** Two copies of tfjs-core would share the global engine, but not the tensor classes. */
function assertSingleTfjsCore(entryPath: string): void {
  const core = '@tensorflow/tfjs-core';
  const bindingCorePath = createRequire(createRequire(entryPath).resolve('@tensorflow/tfjs')).resolve(core);
  if (bindingCorePath !== require.resolve(core)) {
    throw new Error(`${PACKAGE_NAME} would load a second copy of ${core}: install the same version of both`);
  }
}

/** On a newer GPU the driver first JIT-compiles every kernel, and its default cache may be too small to keep them. */
async function assertComputeCapability(): Promise<void> {
  if (process.env.CUDA_CACHE_MAXSIZE) return;
  const query = ['--query-gpu=name,compute_cap', '--format=csv,noheader'];
  const { stdout } = await util
    .promisify(execFile)('nvidia-smi', query, { timeout: 10_000 })
    .catch(() => ({ stdout: '' }));
  const gpus = stdout.split('\n').map((line) => line.split(', '));
  const name = gpus.find(([, capability]) => Number(capability) > MAX_BUNDLED_COMPUTE_CAPABILITY)?.[0];
  if (!name) return;
  throw new Error(
    `the bundled libtensorflow has no kernels for the ${name}: use the webgpu device, ` +
      'or set CUDA_CACHE_MAXSIZE=4294967296 to JIT-compile them once, which can take half an hour',
  );
}

async function loadNativeBackend(entryPath: string): Promise<NativeBackend> {
  // The binding passes no options to TensorFlow, so the log level and incremental allocation are set by environment.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  // The package calls these two, which Node 23 removed.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (x: unknown) => x === null || x === undefined });

  const tf = await import('@tensorflow/tfjs-core');
  // Loading the package selects its backend, which would switch a run in progress to another device.
  const engine = Object.assign(tf.engine(), { setBackend: () => Promise.resolve(true) });
  try {
    require(entryPath);
  } catch (error) {
    throw new Error(describeLoadFailure(error), { cause: error });
  } finally {
    Reflect.deleteProperty(engine, 'setBackend');
  }
  return tf.findBackend(BACKEND_ID) as unknown as NativeBackend;
}

function describeLoadFailure(error: unknown): string {
  const reason = getFirstErrorLine(error);
  const library = /(\S+): cannot open shared object file/.exec(reason)?.[1];
  if (library) return `${PACKAGE_NAME} cannot find ${library}: run \`npm run cuda\``;
  if (reason.includes('native addon')) return `the native addon of ${PACKAGE_NAME} is not built: run \`npm run cuda\``;
  return `${PACKAGE_NAME} did not load (${reason}): run \`npm run cuda\``;
}

/** With a driver but without these libraries, TensorFlow silently falls back to the CPU. */
function assertCudaLibraries(): void {
  if (!hasLibrary('libcuda.so.1')) return;
  const missing = BUNDLED_BUILD_DEPENDENCIES.filter((name) => !hasLibrary(name));
  if (missing.length) throw new Error(`libtensorflow cannot find ${missing.join(', ')}: install CUDA 11 and cuDNN 8`);
}

function hasLibrary(name: string): boolean {
  try {
    process.dlopen({ exports: {} }, name);
    return true;
  } catch (error) {
    // The library opened, and Node then found that it is not an addon.
    return getFirstErrorLine(error).includes('did not self-register');
  }
}

/** TensorFlow accepts a GPU even if its kernels cannot load there, so run some. */
async function assertKernelsRun(backend: Backend): Promise<void> {
  const [tf, { runOnBackend }] = await Promise.all([import('@tensorflow/tfjs-core'), import('./tensorflow.js')]);
  try {
    await runOnBackend(backend, async () => {
      // The product comes from cuBLAS, the square is a generated kernel and the sum a compiled one. Each can fail alone.
      const result = tf.tidy(() => {
        const matrix = tf.tensor2d([1, 2, 3, 4], [2, 2]);
        return tf.sum(tf.square(tf.matMul(matrix, matrix)));
      });
      const [value] = await result.data();
      result.dispose();
      if (value !== 858) throw new Error(`the result was ${String(value)}, expected 858`);
    });
  } catch (error) {
    throw new Error(
      `${backend.hardware} failed a test computation (${getFirstErrorLine(error)}): try the webgpu device`,
      {
        cause: error,
      },
    );
  }
}

function getFirstErrorLine(error: unknown): string {
  return getErrorMessage(error).replace(/\n.*/s, '').trim();
}
