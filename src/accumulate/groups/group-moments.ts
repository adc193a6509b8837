import { LeastsqError } from "../../core/error.ts";
import { add, type Extended } from "../../core/extended.ts";
import type { Design } from "../../design/design.ts";
import { checkWidth, compareStrata, indexStrata, type Strata } from "../../design/features.ts";
import { chooseFrame } from "../../design/frame.ts";
import { checkCount } from "../../design/strata.ts";
import { buildMatrix, type ExtendedMatrix, entry } from "../../wasm/matrix.ts";
import { restate } from "../merge.ts";
import type { Moments } from "../moments.ts";
import type { Records } from "./records.ts";

/** A combination of all the factors' levels that occurs in a group, and the triangle that has its rows. */
export interface GroupStratum {
  readonly triangle: number;
  readonly labels: readonly string[];
}

/** The solver allows for this much more rounding than an extended sum has. */
const HARMLESS = 64;
/** A sum of squares has 31 digits, and moving its shift may cancel 16 of them. */
const MOST_CANCELLED = 1e16;

/** The strata of each set of factors, as a fit of the group alone would find them. */
export function strataOfSets(design: Design, occurring: readonly GroupStratum[]): Strata {
  const strata = design.features.sets.map(({ factors }, set) => {
    const all = occurring.map(({ labels }) => factors.map((factor) => labels[factor])).sort(compareStrata);
    const distinct = all.filter(
      (labels, index) => index === 0 || compareStrata(labels, all[index - 1]) !== 0,
    );
    checkCount(design, set, distinct.length);
    return distinct;
  });
  checkWidth(design.features.offsets(strata).at(-1) as number);
  return strata;
}

/** The moments of one group's rows, as a rule in the frame that a fit of them alone would choose. */
export function groupMoments(
  design: Design,
  records: Records,
  group: number,
  occurring: readonly GroupStratum[],
): Moments {
  const strata = strataOfSets(design, occurring);
  const gram = gramOf(design, records, occurring, strata);
  const atoms = design.atoms.map((_, atom) => records.atom(group, atom));
  const own = { shift: atoms.map(({ shift }) => shift), scale: atoms.map(({ gain }) => 1 / (gain || 1)) };
  const weight = entry(gram, 0, 0);
  const mean = atoms.map(({ min, max }, atom) => {
    const sum = records.tally(group, atom);
    const value =
      sum === undefined
        ? own.shift[atom] + own.scale[atom] * (entry(gram, 0, design.features.monomial([atom])) / weight)
        : sum / weight;
    return Math.max(min, Math.min(max, value));
  });
  const extents = { min: atoms.map(({ min }) => min), max: atoms.map(({ max }) => max), mean };
  const logWeights = records.tally(group, "logWeights") ?? 0;
  const asAdded = { n: records.n(group), logWeights, extents, frame: own, strata, gram };
  const frame = chooseFrame(extents, design.weights !== undefined);
  const moments = { ...asAdded, frame, gram: restate(design, asAdded, frame, strata) };
  const cancelled = cancellation(design, asAdded, moments);
  if (cancelled <= HARMLESS) return moments;
  // The solver judges rounding by the features' lengths, so it must see the lengths that the sums were rounded at.
  if (cancelled <= MOST_CANCELLED) return asAdded;
  throw new LeastsqError(
    "BAD_VALUE",
    "This group's weights or values are too uneven to be fitted with the others.",
    {
      remedy: "Fit its rows on their own.",
    },
  );
}

/** On a stratum's rows, each feature is zero or one of the monomials. */
function gramOf(
  { features }: Design,
  records: Records,
  occurring: readonly GroupStratum[],
  strata: Strata,
): ExtendedMatrix {
  const offsets = features.offsets(strata);
  const size = offsets[offsets.length - 1];
  const finders = strata.map(indexStrata);
  const sums = new Map<number, Extended>();
  for (const { triangle, labels } of occurring) {
    const indices = features.sets.map(({ factors }, set) =>
      finders[set](factors.map((factor) => labels[factor])),
    );
    const present = [
      ...features.monomials.map((_, monomial) => [monomial, monomial]),
      ...features.families.map(({ set, monomial }, family) => [
        offsets[family] + (indices[set] as number),
        monomial,
      ]),
    ];
    for (const [row, a] of present) {
      for (const [column, b] of present) {
        const at = row * size + column;
        if (column <= row) sums.set(at, add(sums.get(at) ?? [0, 0], records.product(triangle, a, b)));
      }
    }
  }
  return buildMatrix(size, size, (a, b) => sums.get(Math.max(a, b) * size + Math.min(a, b)) ?? [0, 0]);
}

/**
 * The most that any sum of squares shrinks when the shifts move from a group's first row to its means. It is large if
 * that row weighs little and lies far out, and NaN if later values were so much larger that they overflowed.
 */
function cancellation({ features }: Design, before: Moments, after: Moments): number {
  const ratios = features.monomials.map(({ atoms }, monomial) => {
    const gain = atoms.reduce(
      (product, atom) => product * (before.frame.scale[atom] / after.frame.scale[atom]),
      1,
    );
    const squares = entry(before.gram, monomial, monomial);
    return squares === 0 ? 0 : (squares * gain * gain) / Math.abs(entry(after.gram, monomial, monomial));
  });
  return Math.max(...ratios);
}
