import { LeastsqError } from "../core/error.ts";
import { type Extended, multiply, type Sparse } from "../core/extended.ts";
import { LIMITS } from "../core/limits.ts";
import { formatCount } from "../core/text.ts";

/**
 * A feature is a product of shifted numeric values ("atoms") and of indicators of levels. Every divisor of a
 * feature is a feature too, so a change of shift or of reference level is a linear map between features.
 */
export interface Monomial {
  /** Ascending, with repeats for powers. */
  readonly atoms: readonly number[];
  /** The monomial without the last atom. */
  readonly parent: number;
  /** The terms of ∏(atom + offset): a monomial, its binomial coefficient and the atoms replaced by offsets. */
  readonly divisors: readonly {
    readonly monomial: number;
    readonly times: number;
    readonly rest: number[];
  }[];
}

/** Factors that occur together in a term. Each combination of their levels that the data holds is a stratum. */
export interface FactorSet {
  readonly factors: readonly number[];
  /** The set without the last factor, or −1. */
  readonly parent: number;
}

/** One feature for each stratum of a set: its indicator times a monomial. `x:g` has the families g and x × g. */
export interface Family {
  readonly set: number;
  readonly monomial: number;
}

/** For each set, the labels of each stratum. */
export type Strata = readonly (readonly (readonly string[])[])[];

/** The features of a design: first the monomials, which are called dense and start with the constant, then the families. */
export class Features {
  readonly monomials: Monomial[] = [];
  readonly sets: FactorSet[] = [];
  readonly families: Family[] = [];
  readonly #monomialIndex = new Map<string | number, number>();
  readonly #setIndex = new Map<string, number>();
  readonly #familyIndex = new Map<string, number>();

  constructor() {
    this.monomial([]);
  }

  /** The index of a monomial, which is added with its divisors if it is new. */
  monomial(atoms: readonly number[]): number {
    const key = atoms.length === 1 ? atoms[0] : atoms.join();
    const known = this.#monomialIndex.get(key);
    if (known !== undefined) return known;
    if (atoms.length > LIMITS.polynomialDegree) {
      throw new LeastsqError("LIMIT", `A term multiplies more than ${LIMITS.polynomialDegree} values.`, {
        remedy: "Lower its degree.",
      });
    }
    const divisors = splits(atoms).map(({ kept, times, rest }) => ({
      monomial: rest.length === 0 ? -1 : this.monomial(kept),
      times,
      rest,
    }));
    const parent = atoms.length === 0 ? -1 : this.monomial(atoms.slice(0, -1));
    const index = this.monomials.length;
    divisors[0].monomial = index;
    this.monomials.push({ atoms, parent, divisors });
    this.#monomialIndex.set(key, index);
    checkWidth(this.monomials.length + this.families.length);
    return index;
  }

  /** The index of a set of factors, which is added if it is new; −1 for the empty set. */
  set(factors: readonly number[]): number {
    if (factors.length === 0) return -1;
    const known = this.#setIndex.get(factors.join());
    if (known !== undefined) return known;
    const parent = this.set(factors.slice(0, -1));
    this.#setIndex.set(factors.join(), this.sets.length);
    return this.sets.push({ factors, parent }) - 1;
  }

  /** The index of a family, which is added if it is new. */
  family(set: number, monomial: number): number {
    const known = this.#familyIndex.get(`${set},${monomial}`);
    if (known !== undefined) return known;
    this.#familyIndex.set(`${set},${monomial}`, this.families.length);
    checkWidth(this.monomials.length + this.families.length);
    return this.families.push({ set, monomial }) - 1;
  }

  /** Adds what a product of factors and atoms needs, and returns its monomial. */
  include(factors: readonly number[], atoms: readonly number[]): number {
    const monomial = this.monomial(atoms);
    for (const { kept } of splits(factors).reverse()) {
      if (kept.length === 0) continue;
      const set = this.set(kept);
      for (const divisor of this.monomials[monomial].divisors.toReversed())
        this.family(set, divisor.monomial);
    }
    return monomial;
  }

  /** Where each family's features start, then the number of features. */
  offsets(strata: Strata): number[] {
    const offsets = [this.monomials.length];
    for (const { set } of this.families) offsets.push(offsets[offsets.length - 1] + strata[set].length);
    return offsets;
  }

  /** ∏(gain × atom + offset) over a monomial's atoms, as a combination of monomials. */
  expand(monomial: number, offsets: readonly Extended[], gains?: readonly number[]): Sparse {
    const expansion: Sparse = new Map();
    for (const divisor of this.monomials[monomial].divisors) {
      let coefficient: Extended = [divisor.times, 0];
      for (const atom of divisor.rest) coefficient = multiply(coefficient, offsets[atom]);
      if (gains) {
        for (const atom of this.monomials[divisor.monomial].atoms)
          coefficient = multiply(coefficient, [gains[atom], 0]);
      }
      if (coefficient[0] !== 0) expansion.set(divisor.monomial, coefficient);
    }
    return expansion;
  }
}

/** Every way to keep some of an ascending list with repeats, the whole list first. */
function splits(items: readonly number[]): { kept: number[]; rest: number[]; times: number }[] {
  let found = [{ kept: [] as number[], rest: [] as number[], times: 1 }];
  for (const item of new Set(items)) {
    const copies = items.filter((other) => other === item);
    found = found.flatMap(({ kept, rest, times }) => {
      const ways = [];
      for (
        let left = 0, choose = 1;
        left <= copies.length;
        choose = (choose * (copies.length - left)) / ++left
      ) {
        ways.push({
          kept: [...kept, ...copies.slice(left)],
          rest: [...rest, ...copies.slice(0, left)],
          times: times * choose,
        });
      }
      return ways;
    });
    checkWidth(found.length);
  }
  return found;
}

/** The constant and the response come on top of the limit. */
export function checkWidth(features: number): void {
  if (features <= LIMITS.modelColumns + 2) return;
  throw new LeastsqError(
    "LIMIT",
    `The model needs more than ${formatCount(LIMITS.modelColumns)} columns, counting each level and each part of an interaction.`,
    { remedy: "Use fewer predictors or interactions, or group rare levels.", value: features },
  );
}

/** Finds strata by their labels. */
export function indexStrata(
  strata: readonly (readonly string[])[],
): (labels: readonly string[]) => number | undefined {
  const index = new Map(strata.map((labels, stratum) => [stratumKey(labels), stratum]));
  return (labels) => index.get(stratumKey(labels));
}

function stratumKey(labels: readonly string[]): string {
  return labels.length === 1 ? labels[0] : JSON.stringify(labels);
}

/** The order in which strata are kept, so that batches with the same levels have the same features. */
export function compareStrata(a: readonly string[], b: readonly string[]): number {
  const first = a.findIndex((label, index) => label !== b[index]);
  return first < 0 ? 0 : a[first] < b[first] ? -1 : 1;
}
