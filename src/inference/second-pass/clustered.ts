// Clustered errors, with fixest's default small-sample rules. For one way they are also those of sandwich's vcovCL.
import { type ClusterScores, clusterScores } from "../../accumulate/cluster-scores.ts";
import { type ClusterMeats, ClusterTotals } from "../../accumulate/cluster-totals.ts";
import type { Problem } from "../../estimate/problem.ts";
import { addMatrices, type ExtendedMatrix } from "../../wasm/matrix.ts";
import type { Covariance } from "../covariance.ts";
import type { Equation } from "../equation.ts";
import { isIndefinite, repairMeat } from "../repair.ts";
import { orthogonalMeat, rootOf } from "../sandwich.ts";
import type { Accumulator } from "./accumulator.ts";
import { type BatchView, type Residual, residualOf } from "./batch-view.ts";

interface ClusterOrder {
  readonly kind: "clustered";
  readonly residual: Residual;
}

export function clusterAccumulator(
  problem: Problem,
  { solution }: Equation,
  se: "hc0" | "hc1",
): Accumulator<Covariance, ClusterScores> {
  const { n } = problem.moments;
  const totals = new ClusterTotals(problem.design, n);
  const order: ClusterOrder = { kind: "clustered", residual: residualOf(problem, solution) };
  return {
    order,
    add: (part) => totals.add(part),
    finish() {
      const found = totals.finish();
      if (!found) return undefined;
      const { counts, meats, nested } = found;
      // By inclusion and exclusion: for two ways, M = M₁ + M₂ − M₁₂.
      const total = meats.map(({ sign, meat }) => (sign > 0 ? meat : negated(meat))).reduce(addMatrices);
      return clusteredCovariance(problem, solution, se, orthogonalMeat(problem, solution, total), {
        counts,
        nested,
      });
    },
  };
}

/** `meat` is that of the orthogonal columns. */
export function clusteredCovariance(
  problem: Problem,
  solution: Equation["solution"],
  se: "hc0" | "hc1",
  meat: ExtendedMatrix,
  { counts, nested }: Pick<ClusterMeats, "counts" | "nested">,
): Covariance {
  const { n } = problem.moments;
  const repaired = counts.length > 1 && isIndefinite(meat);
  const fewest = Math.min(...counts);
  const parameters = solution.kept.length + countedEffects(problem, nested);
  const correction = (fewest / (fewest - 1)) * (se === "hc1" ? (n - 1) / (n - parameters) : 1);
  const root = rootOf(solution, repaired ? repairMeat(solution, meat) : meat, correction);
  return { kind: "clustered", se, root, counts, repaired };
}

/** The effects that count as parameters. Those of a key that is nested in the clusters do not, but for the constant. */
export function countedEffects({ within }: Problem, nested: readonly boolean[]): number {
  if (!within) return 0;
  const spared = within.levels.reduce((total, count, key) => total + (nested[key] ? count - 1 : 0), 0);
  return nested.every(Boolean) ? 1 : Math.max(1, within.rank - spared);
}

export function negated(matrix: ExtendedMatrix): ExtendedMatrix {
  return { ...matrix, values: matrix.values.map((value) => -value) };
}

export function clusterPart(view: BatchView, { residual }: ClusterOrder): ClusterScores {
  const scores = view.scores(residual);
  return clusterScores(view.arena, view.design, view.block(), view.rows.keys, scores);
}
