// The dense layers of models/mlp. Matrices are in row-major order.
import { addProduct, relu } from './vectors';

/**
 * Adds A·B to C, where B is [depth, columnCount] and C is [rowCount, columnCount]. Element (i, k) of A has the index
 * i · rowStride + k · depthStride, so A may be transposed. `rowCount` is a multiple of 4, and `columnCount` of 8.
 */
export function addMatrixProduct(
  a: usize,
  rowStride: usize,
  depthStride: usize,
  b: usize,
  c: usize,
  rowCount: usize,
  depth: usize,
  columnCount: usize,
): void {
  const rowBytes = columnCount << 2;
  const aRowBytes = rowStride << 2;
  const aDepthBytes = depthStride << 2;
  for (let row: usize = 0; row < rowCount; row += 4) {
    for (let offset: usize = 0; offset < rowBytes; offset += 32) {
      // Unrolled, so that a block of 4 × 8 sums stays in registers.
      const c0 = c + row * rowBytes + offset;
      const c1 = c0 + rowBytes;
      const c2 = c1 + rowBytes;
      const c3 = c2 + rowBytes;
      let low0 = v128.load(c0);
      let high0 = v128.load(c0, 16);
      let low1 = v128.load(c1);
      let high1 = v128.load(c1, 16);
      let low2 = v128.load(c2);
      let high2 = v128.load(c2, 16);
      let low3 = v128.load(c3);
      let high3 = v128.load(c3, 16);
      let aAddress = a + row * aRowBytes;
      for (let bAddress = b + offset, end = bAddress + depth * rowBytes; bAddress < end; bAddress += rowBytes) {
        const low = v128.load(bAddress);
        const high = v128.load(bAddress, 16);
        let x = v128.load32_splat(aAddress);
        low0 = addProduct(low0, x, low);
        high0 = addProduct(high0, x, high);
        x = v128.load32_splat(aAddress + aRowBytes);
        low1 = addProduct(low1, x, low);
        high1 = addProduct(high1, x, high);
        x = v128.load32_splat(aAddress + 2 * aRowBytes);
        low2 = addProduct(low2, x, low);
        high2 = addProduct(high2, x, high);
        x = v128.load32_splat(aAddress + 3 * aRowBytes);
        low3 = addProduct(low3, x, low);
        high3 = addProduct(high3, x, high);
        aAddress += aDepthBytes;
      }
      v128.store(c0, low0);
      v128.store(c0, high0, 16);
      v128.store(c1, low1);
      v128.store(c1, high1, 16);
      v128.store(c2, low2);
      v128.store(c2, high2, 16);
      v128.store(c3, low3);
      v128.store(c3, high3, 16);
    }
  }
}

/** Sets each of the `rowCount` rows of `matrix` to `row`. `columnCount` is a multiple of 4. */
export function fillRows(matrix: usize, row: usize, rowCount: usize, columnCount: usize): void {
  const rowBytes = columnCount << 2;
  for (let address = matrix, end = matrix + rowCount * rowBytes; address < end; address += rowBytes)
    for (let offset: usize = 0; offset < rowBytes; offset += 16) v128.store(address + offset, v128.load(row + offset));
}

/** Replaces each negative one of `count` numbers by 0. `count` is a multiple of 4. */
export function applyRelu(values: usize, count: usize): void {
  for (let address = values, end = values + (count << 2); address < end; address += 16)
    v128.store(address, relu(v128.load(address)));
}

/** The backward pass of `applyRelu`: zeroes `gradient` where `activations` is 0. */
export function maskGradient(gradient: usize, activations: usize, count: usize): void {
  for (let offset: usize = 0; offset < count << 2; offset += 16) {
    const isActive = f32x4.gt(v128.load(activations + offset), f32x4.splat(0));
    v128.store(gradient + offset, v128.and(v128.load(gradient + offset), isActive));
  }
}

/** Converts `count` unsigned bytes to numbers from 0 to 1. `count` is a multiple of 4. */
export function dequantizeBytes(bytes: usize, values: usize, count: usize): void {
  const scale = f32x4.splat(1.0 / 255);
  for (let index: usize = 0; index < count; index += 4) {
    const integers = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(bytes + index)));
    v128.store(values + (index << 2), f32x4.mul(f32x4.convert_i32x4_s(integers), scale));
  }
}
