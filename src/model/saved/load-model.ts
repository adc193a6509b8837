import { designColumns } from "../../design/contrasts.ts";
import { loadFixedEffects } from "../../estimate/absorb/fixed-effects.ts";
import { type Estimator, solve } from "../../estimate/estimator.ts";
import type { Solution } from "../../estimate/normal-equation.ts";
import type { Fitted } from "../../inference/fitted.ts";
import type { Figure, FitResult } from "../../inference/result.ts";
import { Model } from "../model.ts";
import { readSummary, readTriangle } from "./load-summary.ts";
import { damaged, parseSaved, readSaved } from "./read.ts";
import type { SavedModel } from "./save-model.ts";
import { modelSchema, resultSchema } from "./schemas.ts";
import { upgradeModel } from "./version-1.ts";

/**
 * Reads a model that was saved as JSON, given as text or already parsed. Nothing is lost: it gives the same
 * predictions, intervals and tables.
 *
 * @example
 * loadModel(JSON.parse(JSON.stringify(model))).predict([{ area: 1650, bedrooms: 3 }]);
 */
export function loadModel(saved: unknown): Model {
  return readSaved(saved, "model", (data) => {
    const checked = parseSaved("model", resultSchema(), data);
    // The file's own order of keys is kept, so that the result prints as it did.
    const stated = Object.fromEntries(Object.entries(data).filter(([name]) => name in checked));
    const result = structuredClone(stated as unknown as typeof checked);
    const summary = readSummary((data as SavedModel).summary);
    if (summary.contents.moments.n === 0) mismatch();
    if (data.version === 1) return upgradeModel(data, result, summary.contents);
    return new Model(readFitted(data, result, summary), result);
  });
}

function mismatch(): never {
  throw damaged("model", "its coefficients do not match its summary");
}

/** Takes the estimates as the file states them. Nothing is solved until an interval or a test needs it. */
function readFitted(
  data: object,
  result: FitResult,
  { contents, order }: ReturnType<typeof readSummary>,
): Fitted {
  const file = parseSaved("model", modelSchema(), data);
  const columns = designColumns(contents.design, contents.moments);
  const terms = columns.predictors.map(({ name }) => name);
  if (JSON.stringify(terms) !== JSON.stringify(result.coefficients.map(({ term }) => term))) mismatch();
  const inOrder = <Value>(values: readonly Value[]) =>
    values.length === order.length ? order.map((place) => values[place]) : mismatch();
  const estimator: Estimator =
    file.estimator.kind === "descent"
      ? { kind: "descent", descent: result.descent ?? mismatch() }
      : file.estimator;
  const coefficients = result.coefficients.map(({ estimate }) => estimate ?? Number.NaN);
  const aliased = new Set(terms.flatMap((_, column) => (Number.isNaN(coefficients[column]) ? [column] : [])));
  const rank = terms.length - aliased.size;
  const { covariance, residual } = file;
  if ("root" in covariance && [covariance.root, ...covariance.root].some(({ length }) => length !== rank))
    mismatch();

  const effects = file.fixedEffects && (loadFixedEffects(contents.design, file.fixedEffects) ?? mismatch());
  const within = file.within && {
    gram: readTriangle(file.within.products, order),
    floors: inOrder(file.within.floors),
    rank: file.within.rank,
    levels: result.absorbed?.map(({ levels }) => levels) ?? mismatch(),
  };
  if ([effects, within].some((part) => (part === undefined) === contents.design.absorbed.length > 0))
    mismatch();
  const withValues = (lists: readonly (readonly Figure[])[]) =>
    effects && {
      ...effects,
      effects: effects.effects.map(({ keys, values }, effect) => ({
        keys,
        values: values.map((_, level) => lists[effect][level] ?? Number.NaN),
      })),
    };

  let solution: Solution | undefined;
  return {
    ...contents,
    within,
    absorption: effects && { effects, singletons: result.singletons ?? 0 },
    columns,
    estimator,
    covariance,
    level: result.level,
    dfResidual: result.dfResidual,
    sigma: Math.sqrt(residual.squares / (result.dfResidual || Number.NaN)),
    estimate: {
      coefficients,
      residual: new Map([...inOrder(residual.coefficients).entries()].filter(([, [high]]) => high !== 0)),
      rss: residual.squares,
    },
    dependencies: file.dependencies.map(({ term, coefficients: vector, effects: lists }) => ({
      column: terms.includes(term) ? terms.lastIndexOf(term) : mismatch(),
      vector: inOrder(vector),
      effects: lists && withValues(lists),
    })),
    get solution() {
      solution ??= solve({ ...contents, within }, columns, aliased);
      return estimator.kind === "penalty" || solution.kept.length === rank ? solution : mismatch();
    },
  };
}
