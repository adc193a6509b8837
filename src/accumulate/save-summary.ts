import { sealed } from "../core/checksum.ts";
import type { Warning } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import type { Strata } from "../design/features.ts";
import type { DesignSpec } from "../design/spec.ts";
import { extendedEntry } from "../wasm/matrix.ts";
import type { LevelSums } from "./levels/level-sums.ts";
import { type SavedLevelSums, saveLevelSums } from "./levels/saved.ts";
import type { Moments } from "./moments.ts";
import type { Omitted } from "./omitted.ts";

/** A number on each row. Features use it as (value − shift) / scale. */
export interface SavedValue {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly shift: number;
  readonly scale: number;
}

/** The product of some values, on the rows that have some levels. */
export interface SavedFeature {
  readonly values: readonly string[];
  readonly levels: readonly (readonly [factor: string, level: string])[];
}

/** A summary as JSON. docs/saved-files.md describes it. */
export interface SavedSummary {
  readonly format: "leastsq-summary";
  readonly version: 2;
  readonly design: DesignSpec;
  readonly n: number;
  readonly logWeights: number;
  readonly omitted: Omit<Omitted, "missing"> & {
    readonly missing: readonly (readonly [column: string, count: number])[];
  };
  readonly values: readonly SavedValue[];
  readonly features: readonly SavedFeature[];
  /** The lower triangle of the features' inner products, by rows, each as a high part and a low part. */
  readonly products: readonly (readonly number[])[];
  readonly levelSums?: SavedLevelSums;
  readonly notes: readonly Warning[];
  readonly parts: readonly string[];
  /** Of everything above, to catch a file that was damaged or edited. */
  readonly checksum: string;
}

/** The name of each atom in a saved file. */
export function valueNames({ atoms, response }: Design): string[] {
  return atoms.map(({ name }, atom) => (atom === response.atom ? `${name} (the response)` : name));
}

export function describeFeatures(design: Design, strata: Strata): SavedFeature[] {
  const { monomials, families, sets } = design.features;
  const names = valueNames(design);
  const valuesOf = (monomial: number) => monomials[monomial].atoms.map((atom) => names[atom]);
  const indicators = families.flatMap(({ set, monomial }) =>
    strata[set].map((labels) => ({
      values: valuesOf(monomial),
      levels: sets[set].factors.map((factor, at) => [design.factors[factor].label, labels[at]] as const),
    })),
  );
  return [...monomials.map((_, monomial) => ({ values: valuesOf(monomial), levels: [] })), ...indicators];
}

export function describeValues(
  design: Design,
  { extents, frame }: Pick<Moments, "extents" | "frame">,
): SavedValue[] {
  return valueNames(design).map((name, atom) => ({
    name,
    min: extents.min[atom],
    max: extents.max[atom],
    mean: extents.mean[atom],
    shift: frame.shift[atom],
    scale: frame.scale[atom],
  }));
}

export function saveTriangle(gram: Moments["gram"]): number[][] {
  return range(gram.height).map((row) =>
    range(row + 1).flatMap((column) => extendedEntry(gram, row, column)),
  );
}

interface Contents {
  readonly design: Design;
  readonly moments: Moments;
  readonly omitted: Omitted;
  readonly levels?: LevelSums;
  readonly notes: readonly Warning[];
}

export function saveSummary(
  { design, moments, omitted, levels, notes }: Contents,
  parts: readonly string[],
): SavedSummary {
  const missing = design.inputs.map(({ name }, input) => [name, omitted.missing[input]] as const);
  return sealed({
    format: "leastsq-summary",
    version: 2,
    ...structuredClone({ design: design.spec, notes, parts }),
    n: moments.n,
    logWeights: moments.logWeights,
    omitted: { ...omitted, missing: missing.filter(([, count]) => count > 0) },
    values: describeValues(design, moments),
    features: describeFeatures(design, moments.strata),
    products: saveTriangle(moments.gram),
    ...(levels && { levelSums: saveLevelSums(design, levels, moments) }),
  } as const);
}
