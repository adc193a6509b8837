import { LevelAccumulator } from "../../../src/accumulate/levels/accumulator.ts";
import { levelRows } from "../../../src/accumulate/levels/level-rows.ts";
import { mergeMoments } from "../../../src/accumulate/merge.ts";
import { momentsOf } from "../../../src/accumulate/moments.ts";
import { tableSource } from "../../../src/data/memory.ts";
import { Design } from "../../../src/design/design.ts";
import { loadRows } from "../../../src/design/load-batch.ts";
import { withKernel } from "../../../src/wasm/algebra.ts";
import { seeded } from "../../support/random.js";

export const designOf = (data, formula, options) =>
  new Design({ formula, fields: tableSource(data).fields, ...options });

/** The result of `work` on the usable rows of each batch. */
export function eachBatch(design, data, batchRows, work) {
  const source = tableSource(data);
  const run = (batch) => withKernel((arena) => work(arena, loadRows(arena, design, batch), batch));
  return [...source.run({ columns: design.request(source.fields), batchRows }, { run })];
}

export function sumLevels(design, data, batchRows = 64) {
  const accumulator = new LevelAccumulator(design);
  let moments;
  eachBatch(design, data, batchRows, (arena, rows) => {
    const own = momentsOf(arena, design, rows, true);
    moments = moments ? mergeMoments(design, moments, own) : own;
    accumulator.add(levelRows(arena, design, rows), moments);
  });
  return { moments, sums: accumulator.total(moments) };
}

/** A synthetic unbalanced panel as rows. Levels of a and b meet only within one of `islands` sets. */
export function panel(seed, { rows = 300, a = 60, b = 12, c = 4, islands = 1 } = {}) {
  const random = seeded(seed);
  const draw = (levels) => Math.floor(random.uniform() ** 1.5 * levels);
  return Array.from({ length: rows }, () => {
    const island = draw(islands);
    const row = {
      a: island * a + draw(a),
      b: `b${island}-${draw(b)}`,
      c: draw(c),
      g: random.pick(["p", "q", "r"]),
    };
    const x = 5 + Math.sin(row.a) + random.normal();
    const z = 100 * random.normal() + row.c;
    return {
      ...row,
      x,
      z,
      w: 0.1 + 3 * random.uniform(),
      y: 2 * x - z / 50 + Math.cos(row.a) + row.b.length + random.normal(),
    };
  });
}

export function withoutSingletons(rows, keys) {
  const groups = keys.map((key) => {
    const counts = new Map();
    for (const row of rows) counts.set(row[key], (counts.get(row[key]) ?? 0) + 1);
    return counts;
  });
  const kept = rows.filter((row) => keys.every((key, at) => groups[at].get(row[key]) > 1));
  return kept.length === rows.length ? rows : withoutSingletons(kept, keys);
}
