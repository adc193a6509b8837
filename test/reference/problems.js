import { seeded } from "../support/random.js";
import { exactFit } from "./exact.js";

/** Each makes one row from its position in [0, 1). `x` alone is fitted as a quintic. */
export const PROBLEMS = {
  "independent columns": (_, normal) => ({ a: normal(), b: normal(), c: normal() }),
  "large offsets": (_, normal) => ({ a: 1e9 + normal(), b: 1e-3 * normal() - 5e4, c: normal() }),
  "sorted timestamps": (at, normal) => ({ a: 1.7e12 + Math.round(at * 3e10), b: 40 * at + normal() }),
  "sorted over nine orders of size": (at, normal) => ({ a: 1e9 ** at, b: 1e9 ** (1 - at), c: normal() }),
  "nearly a perfect fit": (_, normal) => ({ a: 1e6 * normal(), b: 1e6 * normal() }),
  "columns that become alike late": (at, normal) => {
    const a = (at < 0.7 ? 1 : 1e6) * normal();
    return { a, b: a + normal() };
  },
  "a wild first row": (at, normal) => ({ a: at === 0 ? 1e10 : normal(), b: normal() }),
  "a column that is constant until late": (at, normal) => ({ a: at < 0.9 ? 7 : normal(), b: normal() }),
  "columns alike to 3 digits": (at, normal) => ({ a: at, b: at + 1e-3 * normal(), c: normal() }),
  "columns alike to 7 digits": (at, normal) => ({ a: at, b: at + 1e-7 * normal(), c: normal() }),
  "raw powers": (at) =>
    Object.fromEntries([..."abcde"].map((name, power) => [name, (2 + at) ** (power + 1)])),
  "a quintic in sorted years": (at) => ({ x: 1990 + 30 * at }),
};

/** The distinct rows as columns, the response last, with the formula and the exact answer. */
export function pose(make, count) {
  const { normal } = seeded(count);
  const rows = Array.from({ length: count }, (_, index) => {
    const row = make(index / count, normal);
    const signal =
      "x" in row ? Math.exp((row.x - 1990) / 8) : Object.values(row).reduce((sum, v) => sum + v, 3);
    return { ...row, y: signal + normal() };
  });
  const columns = Object.keys(rows[0]).map((name) => rows.map((row) => row[name]));
  const [formula, degree] = "x" in rows[0] ? ["y ~ poly(x, 5)", 5] : ["y ~ .", 1];
  return { rows, formula, exact: exactFit(columns.slice(0, -1), columns.at(-1), degree) };
}

/** Columns that hold each row `copies` times in a run. The exact estimates stay, and rounding errors add up. */
export function repeated(rows, copies) {
  const column = (name) => {
    const values =
      typeof rows[0][name] === "number"
        ? new Float64Array(rows.length * copies)
        : Array(rows.length * copies);
    for (const [index, row] of rows.entries()) values.fill(row[name], index * copies, (index + 1) * copies);
    return [name, values];
  };
  return Object.fromEntries(Object.keys(rows[0]).map(column));
}
