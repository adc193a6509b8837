import { ClusterTotals } from "../accumulate/clusters.ts";
import { isSmall, requestFor } from "../accumulate/first-pass.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import { Noise } from "../estimate/noise.ts";
import { whitenedRow } from "../inference/coefficients.ts";
import type { Fitted, ModelState } from "../inference/fitted.ts";
import { joinResidualSums, type ResidualSums, residualTests } from "../inference/residual-tests.ts";
import type { RowFigures, RowSample } from "../inference/row-figures.ts";
import { denseVector, projection } from "../inference/row-math.ts";
import { type RowResult, rowTask } from "../inference/row-task.ts";
import { finishSample, joinParts, type SamplePart } from "../inference/sample.ts";
import { effectRoot, leveragePower } from "../inference/sandwich.ts";
import { Predictor } from "../model/predictor.ts";
import type { AnySource, Pass } from "../run/pass.ts";
import { addMatrices, type ExtendedMatrix } from "../wasm/matrix.ts";

export interface RowRequest {
  readonly tests: boolean;
  readonly sample: boolean;
  readonly onRows?: (figures: RowFigures, firstRow: number) => unknown;
}

export interface RowFindings {
  readonly state: Pick<ModelState, "effectRoot" | "clusters" | "residualTests">;
  readonly sample?: RowSample;
}

/** The one pass that robust errors, residual tests, per-row output and pictures share. */
export function rowPass(
  fitted: Fitted,
  source: AnySource,
  { tests, sample: sampled, onRows }: RowRequest,
): Pass<RowResult> & { findings(): RowFindings } {
  const { design, moments, solution, state, dfResidual, hasInference } = fitted;
  const estimate = hasInference ? solution : fitted.estimate;
  const { frame, strata, n } = moments;
  const se = dfResidual > 0 ? state.se : "classical";
  const needsLeverage = hasInference && (sampled || onRows !== undefined || leveragePower(se) > 0);
  const drawn = sampled ? new Predictor(fitted).shownInputs() : undefined;
  const task = rowTask(
    {
      spec: design.spec,
      frame,
      strata,
      n,
      precise: isSmall(design, n),
      residual: denseVector(estimate.residual, moments.gram.width),
      cancels: new Noise(design, moments).gross(estimate.residual) > 1e3 * Math.sqrt(estimate.rss),
      whitening: needsLeverage
        ? projection(fitted, (shares, row) => whitenedRow(solution, shares, row))
        : undefined,
      se,
      tests,
      figures: onRows !== undefined,
      sample: drawn,
      unit: solution.columns.response.unit,
      sigma: fitted.sigma,
      rank: solution.kept.length,
      dfResidual,
    },
    design,
  );

  const clusters = new ClusterTotals(design, moments.gram.width);
  let read = 0;
  let used = 0;
  let meat: ExtendedMatrix | undefined;
  let sums: ResidualSums | undefined;
  let sample: SamplePart | undefined;
  return {
    source,
    request: requestFor(design, source.fields),
    task,
    take(part) {
      const before = read;
      read += part.length;
      used += part.n;
      if (part.meat) meat = meat ? addMatrices(meat, part.meat) : part.meat;
      if (part.scores) clusters.add(part.scores);
      if (part.sums) sums = sums ? joinResidualSums(design, sums, part.sums) : part.sums;
      if (part.sample) sample = sample ? joinParts(sample, part.sample, before) : part.sample;
      return part.figures && onRows?.(part.figures, before + 1);
    },
    findings() {
      if (used !== n) {
        throw new LeastsqError(
          "SOURCE_CHANGED",
          `The data had ${countOf(n, "usable row")} and now has ${used}.`,
          {
            remedy: "Leave it unchanged until the fit has finished.",
          },
        );
      }
      const count = clusters.count > 0 ? clusters.count : undefined;
      if (count) meat = clusters.meat();
      const names = drawn?.map((input) => design.inputs[input].name) ?? [];
      return {
        state: {
          ...(meat && { effectRoot: effectRoot(fitted, meat, count) }),
          ...(count && { clusters: count }),
          ...(sums && { residualTests: residualTests(fitted, sums) }),
        },
        sample: sample && finishSample(sample, names, n),
      };
    },
  };
}
