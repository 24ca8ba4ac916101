/** A row-major matrix, with one vector of `width` in each row. */
export interface Vectors {
  readonly width: number;
  readonly values: Float32Array;
}

/** A graph's embeddings, by entity index and by relation index. */
export interface GraphVectors {
  readonly entities: Vectors;
  readonly relations: Vectors;
}

export function getVector({ width, values }: Vectors, row: number): Float32Array {
  return values.subarray(row * width, (row + 1) * width);
}

/** Copies `rows` of `vectors`, truncated to `width`. */
export function selectRows(vectors: Vectors, rows: Int32Array, width = vectors.width): Vectors {
  const values = new Float32Array(rows.length * width);
  rows.forEach((row, index) =>
    values.set(vectors.values.subarray(row * vectors.width, row * vectors.width + width), index * width),
  );
  return { width, values };
}
