import { expect, test } from "vitest";
import { modelMatrix, recorded, table } from "./support.js";

const cases = [...recorded.lm, ...recorded.fixest].map((item) => [
  `${item.formula} ${item.subset ?? ""}`,
  item,
]);

test.each(cases)(
  "%s has R's columns",
  (_, { formula, n, names, checks, dropped, estimates, fitted, ...options }) => {
    const matrix = modelMatrix(table, formula, options);
    const { frequency } = matrix;
    const columns = matrix.columns.map((values) =>
      values.flatMap((value, row) => Array(frequency?.[row] ?? 1).fill(value)),
    );
    expect([columns[0].length, matrix.names]).toEqual([n, names]);
    if (dropped !== undefined && !frequency) expect(matrix.dropped).toBe(dropped);
    for (const [index, values] of columns.entries()) {
      const check = values.reduce((total, value, row) => total + value * Math.sin(row + 1), 0);
      expect(Math.abs(check - checks[index]), names[index]).toBeLessThan(
        1e-12 * Math.max(1, ...values.map(Math.abs)) * n,
      );
    }
  },
);
