// Opens format 1. Its values and features have no names: they stand in the order in which `Design` builds them.
import * as v from "valibot";
import { fingerprint } from "../../accumulate/fingerprint.ts";
import { describeFeatures, describeValues } from "../../accumulate/save-summary.ts";
import type { SummaryContents } from "../../accumulate/summary.ts";
import { Design } from "../../design/design.ts";
import type { Estimation } from "../../estimate/estimator.ts";
import { type Solution, solveNormalEquation } from "../../estimate/normal-equation.ts";
import { penaltyScaling } from "../../estimate/penalty.ts";
import { Scaling } from "../../estimate/scaling.ts";
import { CLASSICAL, type Covariance } from "../../inference/covariance.ts";
import { assemble } from "../../inference/fitted.ts";
import type { FitResult } from "../../inference/result.ts";
import { Model } from "../model.ts";
import { count, finite, parseSaved } from "./read.ts";
import { fieldSchema, pathErrorsSchema } from "./schemas.ts";

/** A summary in the shape of format 2. */
export function upgradeSummary(data: object): unknown {
  const numbers = v.array(finite());
  const [weights, cluster] = [v.optional(v.string()), v.optional(v.string())];
  const schema = v.object({
    design: v.object({ formula: v.string(), fields: v.array(fieldSchema()), weights, cluster }),
    extents: v.object({ min: numbers, max: numbers, mean: numbers }),
    frame: v.object({ shift: numbers, scale: numbers }),
    cells: v.array(v.array(v.array(v.string()))),
    gram: v.unknown(),
    omitted: v.object({ incomplete: count(), zeroWeight: count(), missing: v.array(count()) }),
  });
  const old = parseSaved("summary", schema, data);
  const { cluster: column, ...spec } = old.design;
  const design = new Design({ ...spec, clusters: column === undefined ? undefined : [column] });
  const missing = design.inputs.map(({ name }, input) => [name, old.omitted.missing[input] ?? 0]);
  return {
    ...data,
    design: design.spec,
    omitted: { ...old.omitted, excluded: 0, missing: missing.filter(([, cells]) => cells !== 0) },
    values: describeValues(design, old),
    features: describeFeatures(design, old.cells),
    products: old.gram,
  };
}

/** Format 1 made its fingerprints in another way, so a single part gains the one that its rows would get now. */
export function withNewFingerprint(contents: SummaryContents): SummaryContents {
  const { design, moments, parts } = contents;
  return parts?.length === 1 ? { ...contents, parts: [...parts, fingerprint(design, moments)] } : contents;
}

function stateSchema() {
  return v.object({
    penalty: v.optional(v.object({ lambda: finite(), l1Ratio: finite(), theta: v.array(finite()) })),
    pathErrors: pathErrorsSchema(),
    effectRoot: v.optional(v.array(v.array(finite()))),
  });
}

type State = v.InferOutput<ReturnType<typeof stateSchema>>;

/** Format 1 kept only what its summary does not determine, so the rest is solved again. */
export function upgradeModel(data: object, result: FitResult, contents: SummaryContents): Model {
  const { state } = parseSaved("model", v.object({ state: stateSchema() }), data);
  const aliased = result.coefficients.flatMap(({ estimate }, column) => (estimate === null ? [column] : []));
  const solution = solveNormalEquation(contents, undefined, new Set(aliased));
  const fitted = assemble(contents, solution, estimationOf(state, result, contents, solution), result.level);
  const { anova, crossValidation, diagnostics } = result;
  return Model.of(
    { ...fitted, covariance: covarianceOf(state, result) },
    { anova: !!anova, crossValidation, diagnostics },
  );
}

function estimationOf(
  { penalty, pathErrors }: State,
  { descent }: FitResult,
  { design, moments }: SummaryContents,
  solution: Solution,
): Estimation {
  if (descent) {
    const scaling = new Scaling(design, moments, solution.columns, solution.kept, descent.scale);
    return { estimator: { kind: "descent", descent }, estimate: scaling.estimate(descent.theta) };
  }
  if (!penalty) return { estimator: { kind: "exact" }, estimate: solution };
  const { theta, ...chosen } = penalty;
  return {
    estimator: { kind: "penalty", ...chosen, ...(pathErrors && { pathErrors }) },
    estimate: penaltyScaling(design, moments).estimate(theta),
  };
}

function covarianceOf({ effectRoot: root }: State, { se, cluster }: FitResult): Covariance {
  if (!root || se === "classical" || se === "newey-west") return CLASSICAL;
  if (!cluster) return { kind: "robust", se, root };
  return { kind: "clustered", se: se === "hc0" ? se : "hc1", root, counts: [cluster.count], repaired: false };
}
