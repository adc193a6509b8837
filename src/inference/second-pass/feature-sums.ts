// The sums that average effects need. The summary has them unless a slope varies from row to row, or rows are weighted.
import { LeastsqError } from "../../core/error.ts";
import { range } from "../../core/numbers.ts";
import { quote } from "../../core/text.ts";
import type { Design } from "../../design/design.ts";
import { evaluatorOf } from "../../design/inputs.ts";
import { pickColumn } from "../../design/pick.ts";
import { findStrata } from "../../design/strata.ts";
import { evaluateConstant } from "../../formula/evaluate.ts";
import { columnsOf } from "../../formula/expression.ts";
import { spellExpression } from "../../formula/spelling.ts";
import { entry } from "../../wasm/matrix.ts";
import type { FeatureSums, SumSource, WantedSums } from "../effects.ts";
import type { Fitted } from "../fitted.ts";
import type { Accumulator } from "./accumulator.ts";
import type { BatchView } from "./batch-view.ts";

/** `include` adds to a second pass. Without it, only what the summary holds can be given. */
export function sumSource(
  fitted: Fitted,
  include?: (accumulator: Accumulator<FeatureSums>) => () => FeatureSums,
): SumSource {
  const asked = new Map<string, () => FeatureSums>();
  const ask = (wanted: WantedSums) => {
    if (fitted.design.spec.weights === undefined && columnsOf(wanted.slope).length === 0) {
      const sums = fromSummary(fitted, wanted);
      return () => sums;
    }
    if (include) return include(featureSumAccumulator(wanted));
    const problem =
      "The effects of a weighted model, or of transformed predictors, need to see the rows, and only their totals are here.";
    throw new LeastsqError("NEEDS_ROWS", problem, { remedy: "Leave them out, or fit the rows themselves." });
  };
  return (wanted) => {
    const key = JSON.stringify(wanted);
    if (!asked.has(key)) asked.set(key, ask(wanted));
    return asked.get(key) as () => FeatureSums;
  };
}

/** A feature's weighted sum over some rows is its inner product with their indicator. The slope must be constant. */
export function fromSummary(
  { design: { features }, moments: { gram, strata } }: Fitted,
  { slope, by }: WantedSums,
): FeatureSums {
  const multiplier = evaluateConstant(slope);
  const set = by === undefined ? -1 : features.set([by]);
  const first = set < 0 ? 0 : features.offsets(strata)[features.family(set, 0)];
  return range(strata[set]?.length ?? 1).map((stratum) =>
    range(gram.width).map((feature) => multiplier * entry(gram, first + stratum, feature)),
  );
}

function featureSumAccumulator(wanted: WantedSums): Accumulator<FeatureSums, Float64Array[]> {
  const order = { kind: "feature-sums", ...wanted };
  let totals: Float64Array[];
  return {
    order,
    add(part) {
      totals =
        totals?.map((sums, stratum) => sums.map((sum, feature) => sum + part[stratum][feature])) ?? part;
    },
    finish: () => totals,
  };
}

export function featureSumsPart(view: BatchView, { slope, by }: WantedSums): Float64Array[] {
  const { design, rows, setup } = view;
  const { features } = design;
  const { columns, indices } = view.once(features, () => plainFeatures(view));
  const starts = features.offsets(setup.strata);
  const set = by === undefined ? -1 : features.set([by]);
  const bins = indices[set] ?? new Int32Array(rows.count);
  const totals = range(setup.strata[set]?.length ?? 1).map(() => new Float64Array(starts[starts.length - 1]));
  const slopes = slopesOf(view, design, slope);
  const addUp = (column: Float64Array, first: number, strata?: Int32Array) => {
    for (let row = 0; row < slopes.length; row++)
      totals[bins[row]][first + (strata ? strata[row] : 0)] += slopes[row] * column[row];
  };
  // Only a feature that divides another is ever asked for.
  const isDivisor = new Set(
    features.monomials.flatMap(({ divisors }) => divisors.slice(1).map(({ monomial }) => monomial)),
  );
  for (const { monomial } of features.families) isDivisor.add(monomial);
  for (const monomial of isDivisor) addUp(columns[monomial], monomial);
  for (const [family, own] of features.families.entries())
    addUp(columns[own.monomial], starts[family], indices[own.set]);
  return totals;
}

/** Each monomial's column, with no effects taken out, and each row's stratum in each set. */
function plainFeatures({ arena, design, rows, setup }: BatchView) {
  const columns = [new Float64Array(rows.count).fill(1)];
  for (const { atoms, parent } of design.features.monomials.slice(1)) {
    const atom = atoms[atoms.length - 1];
    const [values, shift, scale] = [
      arena.view(rows.atoms[atom], rows.count),
      setup.frame.shift[atom],
      setup.frame.scale[atom],
    ];
    const column = columns[parent].slice();
    for (let row = 0; row < column.length; row++) column[row] *= (values[row] - shift) / scale;
    columns.push(column);
  }
  return { columns, indices: findStrata(design, rows, setup.strata).indices };
}

/** Each row's slope, times the number of rows that it stands for. */
function slopesOf(
  { rows, batch, frequencies }: BatchView,
  design: Design,
  slope: WantedSums["slope"],
): Float64Array {
  const cells = (input: number) =>
    rows.kept ? pickColumn(batch.columns[input], rows.kept) : batch.columns[input];
  const slopes = evaluatorOf(design.inputs, rows.count, cells).numbers(slope);
  const row = slopes.findIndex((value) => !Number.isFinite(value));
  if (row < 0) return frequencies ? slopes.map((value, at) => value * frequencies[at]) : slopes;
  throw new LeastsqError(
    "BAD_VALUE",
    `The slope ${quote(spellExpression(slope))} is not finite here, so it has no average.`,
    {
      place: rows.locate(row),
      remedy: "Leave out the effects or this row, or use a transform that has a slope here, such as log1p.",
    },
  );
}
