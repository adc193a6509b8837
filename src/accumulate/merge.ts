import { add, type Extended, ONE, type Sparse } from "../core/extended.ts";
import type { Design } from "../design/design.ts";
import { checkWidth, compareStrata, indexStrata, type Strata } from "../design/features.ts";
import { chooseFrame, type Frame, sameFrame } from "../design/frame.ts";
import { columnStrata } from "../design/packing.ts";
import { checkCount } from "../design/strata.ts";
import { addMatrices, congruence, type ExtendedMatrix, entry } from "../wasm/matrix.ts";
import { type Moments, unpackMoments } from "./moments.ts";

/** The moments of two sets of rows together, whatever their offsets and levels. They stay packed if both are, alike. */
export function mergeMoments(design: Design, a: Moments, b: Moments): Moments {
  if (a.n === 0 || b.n === 0) return a.n === 0 ? b : a;
  if (a.packedSet !== b.packedSet)
    return mergeMoments(design, unpackMoments(design, a), unpackMoments(design, b));
  const n = a.n + b.n;
  const [first, second] = [a, b].map(({ gram }) => entry(gram, 0, 0));
  const weight = first + second;
  const extents = {
    min: a.extents.min.map((least, atom) => Math.min(least, b.extents.min[atom])),
    max: a.extents.max.map((most, atom) => Math.max(most, b.extents.max[atom])),
    mean: a.extents.mean.map(
      (mean, atom) => mean * (first / weight) + b.extents.mean[atom] * (second / weight),
    ),
  };
  const frame = chooseFrame(extents, design.weights !== undefined);
  const strata = a.strata.map((own, set) => {
    const find = indexStrata(own);
    const added = b.strata[set].filter((labels) => find(labels) === undefined);
    checkCount(design, set, own.length + added.length);
    return added.length === 0 ? own : [...own, ...added].sort(compareStrata);
  });
  checkWidth(design.features.offsets(strata)[design.features.families.length]);
  const gram = addMatrices(restate(design, a, frame, strata), restate(design, b, frame, strata));
  return {
    n,
    logWeights: a.logWeights + b.logWeights,
    extents,
    frame,
    strata,
    gram,
    ...(a.packedSet !== undefined && { packedSet: a.packedSet }),
  };
}

/** The same rows' inner products in another frame, over strata that include their own. */
export function restate(design: Design, moments: Moments, frame: Frame, strata: Strata): ExtendedMatrix {
  const sameStrata = strata.every((list, set) => list.length === moments.strata[set].length);
  if (sameStrata && sameFrame(moments.frame, frame)) return moments.gram;
  const rows = featureMap(design, moments, frame, strata);
  const { gram, packedSet } = moments;
  if (packedSet === undefined) return congruence(gram, rows);
  const own = { ...moments, strata: columnStrata(moments.strata, packedSet) };
  return congruence(gram, rows, featureMap(design, own, frame, columnStrata(strata, packedSet)));
}

/** Each feature of the new frame and strata, as a combination of the features that `moments` has. */
export function featureMap(
  { features }: Design,
  moments: Pick<Moments, "extents" | "frame" | "strata">,
  frame: Frame,
  strata: Strata,
): Sparse[] {
  const { min, max } = moments.extents;
  const offsets = frame.shift.map((shift, atom): Extended => {
    const scale = frame.scale[atom];
    return add([moments.frame.shift[atom] / scale, 0], [-shift / scale, 0]);
  });
  // A constant atom's features are zeros and its scale is arbitrary, so the ratio of scales could overflow.
  const gains = frame.scale.map((scale, atom) =>
    max[atom] === min[atom] && min[atom] === moments.frame.shift[atom]
      ? 0
      : moments.frame.scale[atom] / scale,
  );
  const hasMoved = (atom: number) => offsets[atom][0] !== 0 || gains[atom] !== 1;
  const combinations = features.monomials.map(
    ({ atoms }, monomial): Sparse =>
      atoms.some(hasMoved) ? features.expand(monomial, offsets, gains) : new Map().set(monomial, ONE),
  );
  const starts = features.offsets(moments.strata);
  const finders = moments.strata.map(indexStrata);
  for (const { set, monomial } of features.families) {
    const expansion = [...combinations[monomial]].map(
      ([divisor, value]) => [starts[features.family(set, divisor)], value] as const,
    );
    for (const labels of strata[set]) {
      // A stratum that these rows lack has an indicator of zeros.
      const stratum = finders[set](labels);
      const combination: Sparse = new Map();
      if (stratum !== undefined)
        for (const [start, value] of expansion) combination.set(start + stratum, value);
      combinations.push(combination);
    }
  }
  return combinations;
}
