import { readFileSync } from 'node:fs';
import { InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';

type KernelName =
  | 'allocate'
  | ('transformFeatures' | 'computeScores' | 'computeListLoss' | 'addGradient')
  | ('addMatrixProduct' | 'fillRows' | 'applyRelu' | 'maskGradient' | 'dequantizeBytes')
  | ('runSgdPass' | 'clipRowNorms')
  | 'computeL1Distances'
  | ('runAttentionForward' | 'runAttentionBackward');

/** The exports of ./assembly, where their parameters are documented. Arrays are passed by their `byteOffset`. */
export type Kernel = Record<KernelName, (...args: number[]) => number>;

/** A number requests a zeroed Float32Array of that length. An array is copied into the kernel's memory. */
type ArrayRequest = number | Int32Array | Float32Array;
type KernelArrays<Requests> = {
  [Name in keyof Requests]: Requests[Name] extends Int32Array ? Int32Array : Float32Array;
};

const BYTES_PER_ELEMENT = 4;
/** Addresses stay below 2³¹, because JavaScript receives them as signed 32-bit integers. */
const MAX_MEMORY_BYTES = 2 ** 31 - 2 ** 20;

let compiledModule: WebAssembly.Module | undefined;

/**
 * Creates a Wasm instance with the requested arrays in its memory. An exported global with the name of an array is set
 * to that array's address.
 */
export function instantiateKernel<Requests extends Record<string, ArrayRequest>>(
  requests: Requests,
): [Kernel, KernelArrays<Requests>] {
  const getLength = (request: ArrayRequest): number => (typeof request === 'number' ? request : request.length);
  const byteCounts = Object.values(requests).map((request) => BYTES_PER_ELEMENT * getLength(request));
  if (byteCounts.reduce((sum, byteCount) => sum + byteCount, 0) > MAX_MEMORY_BYTES)
    throw new InputError('The model exceeds the 2 GiB memory limit of a Wasm kernel. Lower dimensions');
  compiledModule ??= new WebAssembly.Module(readFileSync(resolvePackageFile('dist/compute/kernels.wasm')));
  const { exports } = new WebAssembly.Instance(compiledModule);
  const kernel = exports as Kernel;
  // Growing the memory detaches its views, so all arrays are allocated before the first view is created.
  const addresses = byteCounts.map((byteCount) => kernel.allocate(byteCount));
  const { buffer } = exports.memory as WebAssembly.Memory;
  const arrays = Object.entries(requests).map(([name, request], index) => {
    const ArrayType = request instanceof Int32Array ? Int32Array : Float32Array;
    const array = new ArrayType(buffer, addresses[index], getLength(request));
    if (typeof request !== 'number') array.set(request);
    if (exports[name] instanceof WebAssembly.Global) exports[name].value = addresses[index];
    return [name, array];
  });
  return [kernel, Object.fromEntries(arrays) as KernelArrays<Requests>];
}
