/** The L1 distance from `query` [width] to each point. `blocks` is [blockCount, width, 16], so each lane is one point. */
export function computeL1Distances(
  query: usize,
  width: usize,
  blocks: usize,
  blockCount: usize,
  distances: usize,
): void {
  for (let output = distances, end = distances + (blockCount << 6), address = blocks; output < end; output += 64) {
    let d0 = f32x4.splat(0);
    let d1 = d0;
    let d2 = d0;
    let d3 = d0;
    for (let coordinate = query; coordinate < query + (width << 2); coordinate += 4, address += 64) {
      const x = v128.load32_splat(coordinate);
      d0 = f32x4.add(d0, f32x4.abs(f32x4.sub(x, v128.load(address, 0))));
      d1 = f32x4.add(d1, f32x4.abs(f32x4.sub(x, v128.load(address, 16))));
      d2 = f32x4.add(d2, f32x4.abs(f32x4.sub(x, v128.load(address, 32))));
      d3 = f32x4.add(d3, f32x4.abs(f32x4.sub(x, v128.load(address, 48))));
    }
    v128.store(output, d0, 0);
    v128.store(output, d1, 16);
    v128.store(output, d2, 32);
    v128.store(output, d3, 48);
  }
}
