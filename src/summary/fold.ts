import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { loadRows, pickRows } from "../design/rows.ts";
import type { DesignSpec } from "../design/spec.ts";
import type { Field, ReadRequest, Source, SyncSource, Task } from "../table/source.ts";
import { withKernel } from "../wasm/algebra.ts";
import { mergeMoments } from "./merge.ts";
import { addOmitted, foldRows, type Moments, type Omitted } from "./moments.ts";
import { dealRows, type Split } from "./split.ts";

/** Up to this many products, taking all of them exactly costs a few milliseconds. */
const SMALL_WORK = 4e6;

export interface FoldInput {
  readonly spec: DesignSpec;
  readonly exact: boolean;
  readonly split?: Split;
}

export interface Folded {
  /** One for each cross-validation fold, or just one. */
  readonly folds: readonly Moments[];
  readonly omitted: Omitted;
}

/** The first pass, and for most fits the only one. */
export function foldTask(input: FoldInput, design = designFor(input.spec)): Task<Folded> {
  const { exact, split } = input;
  return {
    portable: { name: "fold", input },
    run: (batch) =>
      withKernel((arena) => {
        const rows = loadRows(arena, design, batch);
        const { missing, zeroWeight } = rows;
        const folds = split
          ? dealRows(rows.count, batch.index, split).map((picks) =>
              checkFold(
                withKernel(() => foldRows(arena, design, pickRows(arena, rows, picks), exact)),
                split,
              ),
            )
          : [foldRows(arena, design, rows, exact)];
        return {
          folds,
          omitted: { incomplete: batch.length - rows.count - zeroWeight, zeroWeight, missing },
        };
      }),
  };
}

/** One reading of a source: `take` gets the task's result for each batch, in order. */
export interface Pass<Result> {
  readonly request: ReadRequest;
  readonly task: Task<Result>;
  take(result: Result): unknown;
}

/** The pass that folds a source, and its result once it has run. */
export function foldPass(
  design: Design,
  source: Source | SyncSource,
  { split, again }: { split?: Split; again?: boolean } = {},
): Pass<Folded> & { total(): Folded } {
  const exact = isSmall(design, source.estimatedRows);
  const task = foldTask({ spec: design.spec, exact, split }, design);
  let total: Folded | undefined;
  return {
    request: requestFor(design, source.fields, split?.folds, again),
    task,
    take(part) {
      total = total && {
        folds: total.folds.map((fold, index) =>
          checkFold(mergeMoments(design, fold, part.folds[index]), split),
        ),
        omitted: addOmitted(total.omitted, part.omitted),
      };
      total ??= part;
    },
    total: () => total ?? task.run(emptyBatch(design)),
  };
}

function checkFold(fold: Moments, split: Split | undefined): Moments {
  const most = Math.floor(LIMITS.foldCells / fold.gram.width ** 2);
  if (!split || split.folds <= most) return fold;
  throw new LeastsqError("LIMIT", `${split.folds} folds of a model this wide would not fit in memory.`, {
    remedy: `Ask for ${most} or fewer with --cv (cv in the library).`,
  });
}

export function isSmall(design: Design, rows: number): boolean {
  return rows * design.features.monomials.length ** 2 <= SMALL_WORK;
}

/** What a pass over a design's features asks of a source. */
export function requestFor(
  design: Design,
  fields: readonly Field[],
  folds?: number,
  again?: boolean,
): ReadRequest {
  const features = design.features.monomials.length;
  return { columns: design.request(fields), batchRows: batchRowsFor(design, folds), features, again };
}

/** Few enough rows to stay in cache; enough to judge their conditioning and to pay for merging. */
export function batchRowsFor(design: Design, folds = 1): number {
  const dense = design.features.monomials.length;
  const labelled = design.factors.length > 0 || design.cluster !== undefined;
  const cached = Math.max(4096, Math.min(32_768, Math.floor((labelled ? 2 ** 19 : 2 ** 17) / dense)));
  const judged = 10 * dense;
  return Math.max(cached, judged, folds > 1 ? Math.min(2 ** 22 / dense, 4 * judged * folds) | 0 : 0);
}

function emptyBatch(design: Design) {
  const columns = design.inputs.map(({ as }) =>
    as === "number" ? new Float64Array() : { codes: new Int32Array(), labels: [] },
  );
  return { index: 0, length: 0, columns, locate: () => ({}) };
}
