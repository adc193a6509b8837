import type { LevelSums } from "../../accumulate/levels/level-sums.ts";
import type { Moments } from "../../accumulate/moments.ts";
import { LeastsqError } from "../../core/error.ts";

import { sum } from "../../core/numbers.ts";
import { countOf } from "../../core/text.ts";
import type { KeyPart } from "../../data/keys.ts";
import type { Design } from "../../design/design.ts";
import { withLevelKernel } from "../../wasm/absorb.ts";
import { type ExtendedMatrix, submatrix } from "../../wasm/matrix.ts";

import { MOST_ITERATIONS } from "./conjugate-gradients.ts";
import { type Connection, connectPairs, effectsToSolve, linkEffects } from "./connections.ts";
import { type JointDependence, jointDependence } from "./joint-dependence.ts";
import { remainingStrata, withoutSingletons } from "./kept-moments.ts";
import { findSingletons } from "./singletons.ts";
import { type SolvedSystem, solveSystem } from "./solve.ts";
import { BUNDLE, buildSystem, type System, weightAt } from "./system.ts";

/** One effect, for every feature. Plain data, which can go to another thread. */
export interface SolvedEffect {
  /** Row i is level i, whether or not it was dropped. */
  readonly keys: KeyPart;
  /** Each level's total weight, or 0 if it had only singletons. */
  readonly weights: Float64Array;
  /** How many levels had only singletons. */
  readonly lost: number;
  /** For each level, its effect on each feature after the constant. Left out if another effect spans this one. */
  readonly values?: Float64Array;
}

export interface Absorbed {
  /** Without the singleton rows, and without any stratum that only they had. */
  readonly moments: Moments;
  /** The products of the features of `moments` after absorbing. The constant's are zeros. */
  readonly within: ExtendedMatrix;
  /** For each feature, the length below which what is left of it may be only the solver's error or rounding. */
  readonly floors: readonly number[];
  readonly singletons: number;
  /** For each effect, the levels that have rows left. */
  readonly levels: readonly number[];
  /** The degrees of freedom that the effects take, the constant included. */
  readonly df: number;
  readonly slack?: JointDependence["slack"];
  readonly solved: readonly SolvedEffect[];
  readonly connections: readonly Connection[];
  readonly iterations: number;
}

/** Takes the absorbed effects out of the features. There must be rows. */
export function absorb(
  design: Design,
  moments: Moments,
  sums: LevelSums,
  mostIterations = MOST_ITERATIONS,
): Absorbed {
  const singletons = findSingletons(sums);
  const { levels } = singletons;
  if (levels[0] === 0) throw onlySingletons(design, moments.n, singletons.effects);
  const connections = connectPairs(sums.combinations, singletons);
  const unspanned = effectsToSolve(connections, levels);
  const usualRank = sum(levels) - sum(linkEffects(connections).map(({ connection }) => connection.count));
  const joint = jointDependence(sums.combinations, singletons, usualRank);
  return withLevelKernel((arena) => {
    const system = buildSystem(arena, design, moments, sums, singletons, unspanned);
    const remaining = withoutSingletons(design, moments, sums, singletons, system);
    const solution = solveSystem(system, remaining.gram, moments.gram, mostIterations);

    const { strata, kept } = remainingStrata(design, moments, remaining.gram);
    const narrow = (gram: ExtendedMatrix) => (kept.length < gram.width ? submatrix(gram, kept) : gram);

    return {
      moments: { ...remaining, strata, gram: narrow(remaining.gram) },
      within: narrow(solution.within),
      floors: kept.map((feature) => solution.errors[feature]),
      singletons: singletons.combinations.length,
      levels,
      df: joint?.rank ?? usualRank,
      slack: joint?.slack,
      solved: sums.effects.map(({ keys }, effect) => {
        const [places, rows] = [system.places[effect], singletons.rows[effect]];
        return {
          keys,
          weights: keptWeights(system, places, rows),
          lost: places.length - levels[effect],
          values: unspanned.includes(effect) ? takeEffects(system, solution, places, kept) : undefined,
        };
      }),
      connections,
      iterations: solution.iterations,
    };
  });
}

function keptWeights(system: System, places: Int32Array, rows: Float64Array): Float64Array {
  const weights = new Float64Array(places.length);
  for (let level = 0; level < places.length; level++)
    if (rows[level] > 0) weights[level] = weightAt(system, places[level]);
  return weights;
}

function takeEffects(
  { arena, majors, rest }: System,
  { effects }: SolvedSystem,
  places: Int32Array,
  features: readonly number[],
): Float64Array {
  const { doubles } = arena;
  const starts = features
    .slice(1)
    .map((feature) => effects[Math.floor((feature - 1) / BUNDLE)] / 8 + ((feature - 1) % BUNDLE));
  const values = new Float64Array(places.length * starts.length);
  for (let level = 0; level < places.length; level++) {
    if (places[level] >= majors + rest) continue;
    for (let column = 0; column < starts.length; column++)
      values[level * starts.length + column] = doubles[starts[column] + BUNDLE * places[level]];
  }
  return values;
}

function onlySingletons({ absorbed }: Design, n: number, effects: readonly number[]): LeastsqError {
  const counts = absorbed.map((_, effect) => effects.filter((alone) => alone === effect).length);
  return new LeastsqError(
    "TOO_FEW_ROWS",
    `The absorbed effects fit all ${countOf(n, "row")} exactly, as each is alone in a level, so none is left to fit.`,
    {
      place: { column: absorbed[counts.indexOf(Math.max(...counts))].label },
      remedy: "Absorb a column whose values repeat.",
    },
  );
}
