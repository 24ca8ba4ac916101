// The entry point of the Wasm module. A usize parameter is a size, or the address of an array of 32-bit numbers.
export * from './attention';
export * from './distances';
export * from './mlp';
export * from './scorer';
export * from './transe';

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}
