/** An initialized TensorFlow.js backend. */
export interface Backend {
  /** The name under which it is registered in TensorFlow.js. */
  readonly id: string;
  readonly hardware: string;
  /** Whether the CPU emulates a GPU. Emulation is for tests: it is slower than the `cpu` device. */
  readonly isEmulated: boolean;
  /** Maximum number of elements in one tensor. */
  readonly maxTensorSize: number;
  /** Runs `work`, and rejects if the backend reported an asynchronous error meanwhile. */
  readonly runWithErrorCheck?: <T>(work: () => Promise<T>) => Promise<T>;
  /** Frees the buffers that the backend has pooled for reuse by tensors of the same size. */
  readonly releasePooledMemory?: () => void;
}

/** The WebGPU backend reads a row index as a float32, which is exact only up to 2²⁴. */
export const MAX_GPU_ROWS = 2 ** 24;
/** A segment sum pads its input to at most this multiple of its size. */
export const SEGMENT_SUM_PADDING_FACTOR = 2;
