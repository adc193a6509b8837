import type { Field, ReadRequest, Task } from "../data/source.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { loadRows, pickRows } from "../design/load-batch.ts";
import type { DesignSpec } from "../design/spec.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { withKernel } from "../wasm/algebra.ts";
import { FileParts } from "./fingerprint.ts";
import { countRows, dealRows, type Split } from "./folds.ts";
import { LevelAccumulator } from "./levels/accumulator.ts";
import { type LevelRows, levelRows } from "./levels/level-rows.ts";
import type { LevelSums } from "./levels/level-sums.ts";
import { mergeMoments } from "./merge.ts";
import { type Moments, packedMomentsOf, unpackMoments } from "./moments.ts";
import { addOmitted, type Omitted, omittedFrom } from "./omitted.ts";

/** Up to this many products, taking all of them precisely costs a few milliseconds. */
const SMALL_WORK = 4e6;

/** This thread works only a few batches ahead of their turn. */
const MOST_SPARES = 4;

export interface MomentsInput {
  readonly spec: DesignSpec;
  readonly precise: boolean;
  readonly split?: Split & { readonly rowsBefore: readonly number[] };
}

interface BatchMoments {
  readonly file?: number;
  /** One for each fold of a cross-validation, or just one. They are still packed. */
  readonly shares: readonly Moments[];
  readonly omitted: Omitted;
  readonly levels?: LevelRows;
}

/** `spares` holds room that earlier batches are done with. */
export function momentsTask(
  input: MomentsInput,
  design = designFor(input.spec),
  spares: Float64Array[] = [],
): Task<BatchMoments> {
  const { precise, split } = input;
  return {
    portable: { name: "moments", input },
    run: (batch) =>
      withKernel((arena) => {
        const rows = loadRows(arena, design, batch);
        const shares = split
          ? dealRows(rows.count, split.rowsBefore[batch.index] ?? 0, split).map((picks) =>
              withKernel(() => packedMomentsOf(arena, design, pickRows(arena, rows, picks), precise)),
            )
          : [packedMomentsOf(arena, design, rows, precise)];
        const levels = design.absorbed.length > 0 ? levelRows(arena, design, rows, spares.pop()) : undefined;
        return { file: batch.file, shares, omitted: omittedFrom(rows, batch.length), levels };
      }),
  };
}

export interface Accumulated {
  readonly moments: Moments;
  readonly omitted: Omitted;
  /** Where effects are absorbed. */
  readonly levels?: LevelSums;
  /** Where a split was asked for. */
  readonly folds?: readonly Moments[];
  /** The fingerprint of each file, where there are several. */
  readonly parts?: readonly string[];
}

/** The first pass, and for most fits the only one. `again` says that another will follow. */
export function* firstPass(
  design: Design,
  source: AnySource,
  { split, again }: { split?: Split; again?: boolean } = {},
): Plan<Accumulated> {
  const request = requestFor(design, source.fields, split?.folds, again);
  const dealing = split && { ...split, rowsBefore: yield* countRows(design, source, request, split) };
  const levels = design.absorbed.length > 0 ? new LevelAccumulator(design) : undefined;
  // Absorbing subtracts sums that can nearly cancel, and no batch can tell in advance whether they will.
  const precise = levels !== undefined || isSmall(design, source.estimatedRows);
  const spares: Float64Array[] = [];
  const task = momentsTask({ spec: design.spec, precise, split: dealing }, design, spares);
  const merge = (a: Moments, b: Moments) => mergeMoments(design, a, b);
  const files = new FileParts(design);
  let total: Pick<BatchMoments, "shares" | "omitted"> | undefined;
  yield {
    source,
    request,
    task,
    take(next: BatchMoments) {
      if (!split) files.add(next.file, next.shares[0], total?.shares[0]);
      total = {
        shares: total?.shares.map((own, fold) => merge(own, next.shares[fold])) ?? next.shares,
        omitted: total ? addOmitted(total.omitted, next.omitted) : next.omitted,
      };
      if (!next.levels) return;
      levels?.add(next.levels, total.shares[0]);
      if (spares.length < MOST_SPARES) spares.push(next.levels.room);
    },
  };
  const { shares, omitted } = total ?? task.run(emptyBatch(design));
  const moments = unpackMoments(design, shares.reduce(merge));
  const folds = split && shares.map((share) => unpackMoments(design, share));
  return { moments, omitted, levels: levels?.total(moments), folds, parts: files.finish() };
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
  // The cells of a row outside the subset must not fail the fit.
  const tolerant = design.spec.subset !== undefined;
  return {
    columns: design.request(fields),
    batchRows: batchRowsFor(design, folds),
    features,
    again,
    tolerant,
  };
}

/** Few enough rows to stay in cache; enough to judge their conditioning and to pay for merging. */
export function batchRowsFor(design: Design, folds = 1): number {
  const dense = design.features.monomials.length;
  const labelled = design.inputs.some(({ as }) => as !== "number");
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
