import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import type { Field, ReadRequest, Task } from "../data/source.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { loadRows, pickRows } from "../design/load-batch.ts";
import type { DesignSpec } from "../design/spec.ts";
import type { AnySource, Pass } from "../run/pass.ts";
import { withKernel } from "../wasm/algebra.ts";
import { dealRows, type Split } from "./folds.ts";
import { mergeMoments } from "./merge.ts";
import { addOmitted, type Moments, momentsOf, type Omitted } from "./moments.ts";

/** Up to this many products, taking all of them exactly costs a few milliseconds. */
const SMALL_WORK = 4e6;

export interface MomentsInput {
  readonly spec: DesignSpec;
  readonly precise: boolean;
  readonly split?: Split;
}

export interface Accumulated {
  /** One for each cross-validation fold, or just one. */
  readonly folds: readonly Moments[];
  readonly omitted: Omitted;
}

/** The first pass, and for most fits the only one. */
export function momentsTask(input: MomentsInput, design = designFor(input.spec)): Task<Accumulated> {
  const { precise, split } = input;
  return {
    portable: { name: "moments", input },
    run: (batch) =>
      withKernel((arena) => {
        const rows = loadRows(arena, design, batch);
        const { missing, zeroWeight } = rows;
        const folds = split
          ? dealRows(rows.count, batch.index, split).map((picks) =>
              checkFold(
                withKernel(() => momentsOf(arena, design, pickRows(arena, rows, picks), precise)),
                split,
              ),
            )
          : [momentsOf(arena, design, rows, precise)];
        return {
          folds,
          omitted: { incomplete: batch.length - rows.count - zeroWeight, zeroWeight, missing },
        };
      }),
  };
}

/** The pass that folds a source, and its result once it has run. */
export function firstPass(
  design: Design,
  source: AnySource,
  { split, again }: { split?: Split; again?: boolean } = {},
): Pass<Accumulated> & { total(): Accumulated } {
  const precise = isSmall(design, source.estimatedRows);
  const task = momentsTask({ spec: design.spec, precise, split }, design);
  let total: Accumulated | undefined;
  return {
    source,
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
