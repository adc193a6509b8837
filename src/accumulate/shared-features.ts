// Where one design's features are among a larger one's, so that its moments can be cut from the larger one's.
import { range } from "../core/numbers.ts";
import { ascending, type Design } from "../design/design.ts";
import { compareStrata } from "../design/features.ts";
import { submatrix } from "../wasm/matrix.ts";
import type { Moments } from "./moments.ts";

/** For each input, atom and so on of the smaller design, its index in the larger. */
export interface Nesting {
  readonly inputs: readonly number[];
  readonly atoms: readonly number[];
  readonly factors: readonly number[];
  readonly monomials: readonly number[];
  readonly sets: readonly number[];
  readonly families: readonly number[];
}

/**
 * Gives nothing unless `larger` has the response and every input, atom and feature of `smaller`. A row that the larger
 * can use is then one that the smaller can use, with the same values. Both must have been made with the same options.
 */
export function findNesting(smaller: Design, larger: Design): Nesting | undefined {
  // Expressions hold what was found in the data, such as knots, which can differ between the two.
  const rowRules = ({ subset, atoms, weights }: Design) =>
    JSON.stringify([subset, weights === undefined || atoms[weights].expression]);
  if (rowRules(smaller) !== rowRules(larger)) return undefined;
  const match = (describe: (design: Design) => readonly unknown[]) =>
    placesIn(describe(larger), describe(smaller));
  const inputs = match((design) => design.inputs);
  const atoms = match((design) =>
    design.atoms.map(({ expression }, atom) => [expression, atom === design.response.atom]),
  );
  const factors = match((design) => design.factors.map(({ expression, name }) => expression ?? name));
  const translate = (list: readonly number[], places: readonly number[]) =>
    list.map((item) => places[item]).sort(ascending);
  const [own, other] = [smaller.features, larger.features];
  const monomials = placesIn(
    other.monomials.map((monomial) => monomial.atoms),
    own.monomials.map((monomial) => translate(monomial.atoms, atoms)),
  );
  const sets = placesIn(
    other.sets.map((set) => set.factors),
    own.sets.map((set) => translate(set.factors, factors)),
  );
  const families = placesIn(
    other.families.map(({ set, monomial }) => [set, monomial]),
    own.families.map(({ set, monomial }) => [sets[set], monomials[monomial]]),
  );
  const nesting = { inputs, atoms, factors, monomials, sets, families };
  return Object.values(nesting).some((places) => places.includes(-1)) ? undefined : nesting;
}

/** The index in `all` of each wanted value, or −1. */
function placesIn(all: readonly unknown[], wanted: readonly unknown[]): number[] {
  const index = new Map(all.map((value, at) => [JSON.stringify(value), at]));
  return wanted.map((value) => index.get(JSON.stringify(value)) ?? -1);
}

/** The smaller design's moments of the same rows, from the larger's unpacked ones. */
export function cutMoments(smaller: Design, larger: Design, nesting: Nesting, moments: Moments): Moments {
  const { n, logWeights, extents, frame } = moments;
  const ofAtoms = (values: readonly number[]) => nesting.atoms.map((atom) => values[atom]);
  // The two may list a set's factors in different orders, and then they sort its strata differently.
  const strata = smaller.features.sets.map(({ factors }, set) => {
    const theirs = larger.features.sets[nesting.sets[set]].factors;
    const order = factors.map((factor) => theirs.indexOf(nesting.factors[factor]));
    const found = moments.strata[nesting.sets[set]];
    return range(found.length)
      .map((place) => ({ place, labels: order.map((at) => found[place][at]) }))
      .sort((a, b) => compareStrata(a.labels, b.labels));
  });
  const starts = larger.features.offsets(moments.strata);
  const indicators = smaller.features.families.flatMap(({ set }, family) =>
    strata[set].map(({ place }) => starts[nesting.families[family]] + place),
  );
  return {
    n,
    logWeights,
    extents: { min: ofAtoms(extents.min), max: ofAtoms(extents.max), mean: ofAtoms(extents.mean) },
    frame: { shift: ofAtoms(frame.shift), scale: ofAtoms(frame.scale) },
    strata: strata.map((list) => list.map(({ labels }) => labels)),
    gram: submatrix(moments.gram, [...nesting.monomials, ...indicators]),
  };
}
