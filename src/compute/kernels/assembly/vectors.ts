// SIMD helpers. Lengths are in bytes, and are multiples of 16.

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function relu(x: v128): v128 {
  return f32x4.pmax(x, f32x4.splat(0));
}

/** sign(x) · magnitude, for each lane. */
export function applySign(x: v128, magnitude: v128): v128 {
  return v128.and(f32x4.ne(x, f32x4.splat(0)), v128.xor(v128.and(x, i32x4.splat(i32.MIN_VALUE)), magnitude));
}

export function sumLanes(x: v128): f32 {
  return f32x4.extract_lane(x, 0) + f32x4.extract_lane(x, 1) + f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3);
}

export function dot(a: usize, b: usize, bytes: usize): f32 {
  let sum = f32x4.splat(0);
  for (let offset: usize = 0; offset < bytes; offset += 16)
    sum = addProduct(sum, v128.load(a + offset), v128.load(b + offset));
  return sumLanes(sum);
}

export function addInPlace(address: usize, x: v128): void {
  v128.store(address, f32x4.add(v128.load(address), x));
}

export function addScaled(sum: usize, values: usize, scale: f32, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16)
    addInPlace(sum + offset, f32x4.mul(f32x4.splat(scale), v128.load(values + offset)));
}

export function loadFloat(array: usize, index: usize): f32 {
  return load<f32>(array + (index << 2));
}

export function loadIndex(array: usize, index: usize): usize {
  return load<u32>(array + (index << 2));
}

export function storeFloat(array: usize, index: usize, value: f32): void {
  store<f32>(array + (index << 2), value);
}
