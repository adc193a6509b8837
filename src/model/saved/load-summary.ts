import { loadLevelSums, type SavedLevelSums } from "../../accumulate/levels/saved.ts";
import { describeFeatures, type SavedFeature, valueNames } from "../../accumulate/save-summary.ts";
import { Summary, type SummaryContents } from "../../accumulate/summary.ts";
import { Design } from "../../design/design.ts";
import { checkWidth, compareStrata, type Strata } from "../../design/features.ts";
import { buildMatrix, type ExtendedMatrix } from "../../wasm/matrix.ts";
import { damaged, parseSaved, readSaved } from "./read.ts";
import { summarySchema } from "./schemas.ts";
import { upgradeSummary, withNewFingerprint } from "./version-1.ts";

/**
 * Reads a summary that was saved as JSON, given as text or already parsed.
 *
 * @example
 * loadSummary(JSON.stringify(summary)).add(newRows);
 */
export function loadSummary(saved: unknown): Summary {
  const { contents } = readSummary(saved);
  if (contents.design.absorbed.length > 0 && !contents.levels)
    throw damaged("summary", "it has no sums by level");
  return new Summary(contents);
}

/** `order` gives the place in the file of each of the design's features. */
export function readSummary(saved: unknown): { contents: SummaryContents; order: readonly number[] } {
  return readSaved(saved, "summary", (data) => {
    const isOld = data.version === 1;
    const file = parseSaved("summary", summarySchema(), isOld ? upgradeSummary(data) : data);
    checkWidth(file.features.length);
    const design = new Design(file.design);
    const strata = strataOf(design, file.features);
    const places = new Map(file.features.map((feature, place) => [keyOf(feature), place]));
    const order = describeFeatures(design, strata).map((feature) => places.get(keyOf(feature)) ?? mismatch());
    if (order.length !== file.features.length) mismatch();
    const byName = new Map(file.values.map((value) => [value.name, value]));
    const values = valueNames(design).map((name) => byName.get(name) ?? mismatch());
    const each = (name: "min" | "max" | "mean" | "shift" | "scale") => values.map((value) => value[name]);
    const missing = new Map(file.omitted.missing);
    const contents: SummaryContents = {
      design,
      moments: {
        n: file.n,
        logWeights: file.logWeights,
        extents: { min: each("min"), max: each("max"), mean: each("mean") },
        frame: { shift: each("shift"), scale: each("scale") },
        strata,
        gram: readTriangle(file.products, order),
      },
      omitted: { ...file.omitted, missing: design.inputs.map(({ name }) => missing.get(name) ?? 0) },
      notes: file.notes,
      parts: file.parts,
    };
    if (!file.levelSums) return { contents: isOld ? withNewFingerprint(contents) : contents, order };
    const levels =
      loadLevelSums(design, inFeatureOrder(file.levelSums, order), contents.moments) ?? mismatch();
    return { contents: { ...contents, levels }, order };
  });
}

export function readTriangle(rows: readonly (readonly number[])[], order: readonly number[]): ExtendedMatrix {
  if (rows.length !== order.length || rows.some((row, index) => row.length !== 2 * (index + 1))) mismatch();
  return buildMatrix(order.length, order.length, (row, column) => {
    const values = rows[Math.max(order[row], order[column])];
    const at = 2 * Math.min(order[row], order[column]);
    return [values[at], values[at + 1]];
  });
}

/** Each level has a high and a low part for each feature. */
function inFeatureOrder(saved: SavedLevelSums, order: readonly number[]): SavedLevelSums {
  const width = 2 * order.length;
  const placeOf = (at: number) => at - (at % width) + 2 * order[(at % width) >> 1] + (at % 2);
  const effects = saved.effects.map(({ labels, sums }) => ({
    labels,
    sums: sums.map((_, at) => sums[placeOf(at)]),
  }));
  return { ...saved, effects };
}

function mismatch(): never {
  throw damaged("summary", "its parts do not match its formula");
}

function keyOf({ values, levels }: SavedFeature): string {
  return JSON.stringify([values.toSorted(), levels.map((pair) => JSON.stringify(pair)).sort()]);
}

/** Each stratum has a feature that is its indicator alone. */
function strataOf(design: Design, features: readonly SavedFeature[]): Strata {
  const indicators = features
    .filter(({ values }) => values.length === 0)
    .map(({ levels }) => new Map(levels));
  return design.features.sets.map(({ factors }) => {
    const labels = factors.map((factor) => design.factors[factor].label);
    return indicators
      .filter((levels) => levels.size === labels.length && labels.every((label) => levels.has(label)))
      .map((levels) => labels.map((label) => levels.get(label) as string))
      .sort(compareStrata);
  });
}
