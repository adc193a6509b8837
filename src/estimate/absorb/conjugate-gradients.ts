import { LeastsqError } from "../../core/error.ts";
import { formatCount } from "../../core/text.ts";
import type { Address } from "../../wasm/arena.ts";
import { buildPreconditioner, type Preconditioner } from "./preconditioner.ts";
import { BUNDLE, reserve, type System } from "./system.ts";

export const MOST_ITERATIONS = 20_000;
/** Below this many combinations, decomposing every effect at once costs next to nothing. */
const SMALL_GRAPH = 20_000;
/** In a larger graph, an effect with fewer levels than this adds only a few iterations. */
const FEW_LEVELS = 64;
/** The diagonal is given up when the squared error falls by less than `SLOW` in `WINDOW` iterations. */
const WINDOW = 3;
const SLOW = 100;
/** Plain doubles cannot be trusted to cut a squared error further than this in one run. */
const MOST_GAIN = 1e-27;

/** Preconditioned conjugate gradients on the effects other than the major, for a bundle's columns side by side. */
export class ConjugateGradients {
  /** The right-hand side, which a run uses up. */
  readonly residual: Address;
  /** A vector that is free between runs. */
  readonly spare: Address;
  iterations = 0;
  readonly #system: System;
  readonly #most: number;
  readonly #direction: Address;
  readonly #solution: Address;
  readonly #scalars: Address;
  #precondition: Preconditioner;
  #isDiagonal: boolean;

  constructor(system: System, most: number) {
    const vector = () => reserve(system.arena, BUNDLE * system.rest);
    this.#system = system;
    this.#most = most;
    [this.residual, this.spare, this.#direction, this.#solution] = [vector(), vector(), vector(), vector()];
    this.#scalars = system.arena.reserve(BUNDLE);
    this.#isDiagonal = system.graph.count > SMALL_GRAPH;
    this.#precondition = buildPreconditioner(system, this.#isDiagonal ? Infinity : 0);
  }

  /** rᵀM⁺r for each column, which estimates Σ w (error in a row's effects)². It leaves M⁺r in `spare`. */
  squaredErrors(): number[] {
    this.#copy(this.spare, this.residual);
    this.#precondition(this.spare);
    return this.#dot(this.residual, this.spare);
  }

  /**
   * Solves for the residual, and adds the solution to `effects`. `goal` gives the squared error at which a column may
   * stop, from how far its sum of squares has fallen in this run.
   *
   * The equations are singular, and rounding leaves a part of the residual that no step can remove. Chasing it would
   * add huge constants to the effects, so a column stops once its direction p has pᵀCp below `flattest` × pᵀMp.
   */
  improve(effects: Address, flattest: number, goal: (column: number, fall: number) => number): void {
    const { arena, majors } = this.#system;
    const [direction, solution, { residual, spare }] = [this.#direction, this.#solution, this];
    let errors = this.squaredErrors();
    let earlier = errors;
    const first = errors;
    const least = [...errors];
    let squaredLengths = errors;
    const falls = errors.map(() => 0);
    const isActive = errors.map(() => true);
    this.#copy(direction, spare);
    this.#clear(solution);
    for (let iteration = 1; ; iteration++) {
      errors.forEach((error, column) => {
        least[column] = Math.min(least[column], error);
        // An error that rises again from far down has met that rounding.
        const isStuck = least[column] < 1e-16 * first[column] && error > 100 * least[column];
        isActive[column] &&=
          !isStuck && error > Math.max(goal(column, falls[column]), MOST_GAIN * first[column]);
      });
      if (!isActive.includes(true)) break;
      if (++this.iterations > this.#most) throw notConverged(this.#most);

      this.#clear(spare);
      arena.kernel.multiply(spare, direction, majors);
      const steps = this.#dot(direction, spare).map((curvature, column) => {
        isActive[column] &&= curvature > flattest * squaredLengths[column];
        return isActive[column] ? errors[column] / curvature : 0;
      });
      this.#addScaled(solution, solution, direction, steps);
      this.#addScaled(
        residual,
        residual,
        spare,
        steps.map((step) => -step),
      );
      for (const [column, step] of steps.entries()) falls[column] += step * errors[column];

      const before = errors;
      errors = this.squaredErrors();
      const isChecked = this.#isDiagonal && iteration % WINDOW === 0;
      const restarts = isChecked && errors.some((error, at) => isActive[at] && SLOW * error > earlier[at]);
      if (isChecked) earlier = errors;
      if (restarts) {
        this.#isDiagonal = false;
        this.#precondition = buildPreconditioner(this.#system, FEW_LEVELS);
        errors = this.squaredErrors();
        least.fill(Infinity);
      }
      const kept = errors.map((error, column) =>
        isActive[column] && !restarts ? error / before[column] : 0,
      );
      this.#addScaled(direction, spare, direction, kept);
      squaredLengths = squaredLengths.map((square, column) => errors[column] + kept[column] ** 2 * square);
    }
    this.#addScaled(effects, effects, solution, new Array(BUNDLE).fill(1));
  }

  #dot(a: Address, b: Address): number[] {
    const { arena, rest } = this.#system;
    arena.kernel.dot(this.#scalars, a, b, rest);
    return [...arena.view(this.#scalars, BUNDLE)];
  }

  #addScaled(out: Address, a: Address, b: Address, multipliers: readonly number[]): void {
    const { arena, rest } = this.#system;
    arena.doubles.set(multipliers, this.#scalars / 8);
    arena.kernel.addScaled(out, a, b, this.#scalars, rest);
  }

  #copy(target: Address, source: Address): void {
    const { arena, rest } = this.#system;
    arena.doubles.copyWithin(target / 8, source / 8, source / 8 + BUNDLE * rest);
  }

  #clear(vector: Address): void {
    this.#system.arena.view(vector, BUNDLE * this.#system.rest).fill(0);
  }
}

export function notConverged(iterations: number): LeastsqError {
  return new LeastsqError(
    "NOT_CONVERGED",
    `The absorbed effects were not found to full accuracy in ${formatCount(iterations)} iterations.`,
    {
      remedy:
        "Their levels are barely connected, or the weights are very uneven. Absorb fewer or coarser effects.",
    },
  );
}
