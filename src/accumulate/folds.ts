// A row's fold depends on the seed and on its place among the rows used, and on nothing else. Batches are worked on
// side by side, so a first reading counts their rows, which tells each where it starts.
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { scramble, sum } from "../core/numbers.ts";
import type { ReadRequest, Task } from "../data/source.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import type { Strata } from "../design/features.ts";
import { loadRows } from "../design/load-batch.ts";
import type { DesignSpec } from "../design/spec.ts";
import { checkCount, findStrata } from "../design/strata.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { withKernel } from "../wasm/algebra.ts";

/** How rows are shared among the folds of a cross-validation. */
export interface Split {
  readonly folds: number;
  readonly seed: number;
}

/** Deals each run of `folds` rows to the folds in a seeded random order, which keeps their sizes level. */
export function dealRows(count: number, rowsBefore: number, { folds, seed }: Split): Int32Array[] {
  const hands = Array.from({ length: folds }, () => new Int32Array(Math.ceil(count / folds) + 1));
  const sizes = new Int32Array(folds);
  const order = new Int32Array(folds);
  const key = scramble(seed + 1);
  for (let start = -(rowsBefore % folds); start < count; start += folds) {
    const runKey = scramble(key + (((rowsBefore + start) / folds) % 2 ** 32));
    for (let place = 0; place < folds; place++) {
      const other = scramble(runKey + Math.imul(place, 0x9e3779b9)) % (place + 1);
      order[place] = order[other];
      order[other] = place;
    }
    for (let row = Math.max(0, start); row < Math.min(count, start + folds); row++) {
      const fold = order[row - start];
      hands[fold][sizes[fold]++] = row;
    }
  }
  return hands.map((hand, fold) => hand.subarray(0, sizes[fold]));
}

interface Count {
  readonly rows: number;
  readonly strata: Strata;
}

export function countTask(spec: DesignSpec, design = designFor(spec)): Task<Count> {
  return {
    portable: { name: "count", input: spec },
    run: (batch) =>
      withKernel((arena) => {
        const rows = loadRows(arena, design, batch);
        return { rows: rows.count, strata: findStrata(design, rows).strata };
      }),
  };
}

/** The rows used before each batch. It refuses folds that would not fit in memory, before any is made. */
export function* countRows(
  design: Design,
  source: AnySource,
  request: ReadRequest,
  split: Split,
): Plan<number[]> {
  const { families, monomials, sets } = design.features;
  const seen = sets.map(() => new Set<string>());
  const rowsBefore = [0];
  yield {
    source,
    request: { ...request, again: true },
    task: countTask(design.spec, design),
    take({ rows, strata }: Count) {
      rowsBefore.push(rowsBefore[rowsBefore.length - 1] + rows);
      strata.forEach((found, set) => {
        for (const labels of found) seen[set].add(JSON.stringify(labels));
        checkCount(design, set, seen[set].size);
      });
      checkFolds(split, monomials.length + sum(families.map(({ set }) => seen[set].size)));
    },
  };
  return rowsBefore;
}

function checkFolds({ folds }: Split, features: number): void {
  const most = Math.floor(LIMITS.foldCells / features ** 2);
  if (folds <= most) return;
  throw new LeastsqError("LIMIT", `${folds} folds of a model this wide would not fit in memory.`, {
    remedy: advice`Ask for ${most} or fewer with ${option("cv")}.`,
  });
}
