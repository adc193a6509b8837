import { expect, test } from "vitest";
import { dot, range } from "../../src/core/numbers.ts";
import { choleskyWithin } from "../../src/wasm/cholesky.ts";
import { buildMatrix, entry } from "../../src/wasm/matrix.ts";
import { seeded } from "../support/random.js";

// The kernel works in panels of 16 rows, and in pairs within them.
const SIZES = [1, 16, 17, 18, 31, 32, 33, 50];

test.each(SIZES.flatMap((size) => [false, true].map((extended) => [size, extended])))(
  "%i vectors are made orthogonal (extended: %s), and a repeated one is dependent",
  (size, extended) => {
    const { normal } = seeded(size);
    const vectors = range(size).map(() => range(2 * size).map(() => Math.round(100 * normal())));
    if (size > 20) vectors[19] = vectors[2];
    const gram = buildMatrix(size, size, (row, column) => [dot(vectors[row], vectors[column]), 0]);
    const { lower, pivots } = choleskyWithin(gram, 1e-6, extended);

    const orthogonal = range(size).map((row) =>
      range(2 * size).map((at) =>
        vectors.reduce((total, vector, column) => total + entry(lower, row, column) * vector[at], 0),
      ),
    );
    const errors = orthogonal.flatMap((a, row) =>
      orthogonal.map((b, column) => Math.abs(dot(a, b) - (row === column ? pivots[row] : 0))),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-12 * pivots[0]);
    expect(range(size).filter((row) => pivots[row] === 0)).toEqual(size > 20 ? [19] : []);
  },
);
