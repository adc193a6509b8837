// Errors that allow each row its own variance, with the small-sample corrections of sandwich's vcovHC.
import { productsOf } from "../../accumulate/products.ts";
import { advice, option } from "../../core/advice.ts";
import { LeastsqError, type Place } from "../../core/error.ts";
import type { Problem } from "../../estimate/problem.ts";
import { addMatrices, type ExtendedMatrix } from "../../wasm/matrix.ts";
import type { Covariance, Heteroskedastic } from "../covariance.ts";
import type { Equation } from "../equation.ts";
import { FULL_LEVERAGE } from "../row-figures.ts";
import { featureLoadings, type Projection } from "../row-math.ts";
import { orthogonalMeat, rootOf } from "../sandwich.ts";
import type { Accumulator } from "./accumulator.ts";
import { type BatchView, type Residual, residualOf } from "./batch-view.ts";

interface RobustOrder {
  readonly kind: "robust";
  readonly se: Heteroskedastic;
  readonly residual: Residual;
  /** Gives the leverages h. HC2 divides each squared score by 1 − h, and HC3 by (1 − h)². */
  readonly loadings?: Projection;
}

export function robustAccumulator(
  problem: Problem,
  equation: Equation,
  se: Heteroskedastic,
): Accumulator<Covariance, ExtendedMatrix> {
  const { solution } = equation;
  const loadings = se === "hc2" || se === "hc3" ? featureLoadings(problem, solution) : undefined;
  const order: RobustOrder = { kind: "robust", se, residual: residualOf(problem, solution), loadings };
  let meat: ExtendedMatrix;
  return {
    order,
    add(part) {
      meat = meat ? addMatrices(meat, part) : part;
    },
    finish: () => robustCovariance(problem, equation, se, orthogonalMeat(problem, solution, meat)),
  };
}

/** `meat` is that of the orthogonal columns. */
export function robustCovariance(
  problem: Problem,
  { solution, dfResidual }: Equation,
  se: Heteroskedastic,
  meat: ExtendedMatrix,
): Covariance {
  const correction = se === "hc1" ? problem.moments.n / dfResidual : 1;
  return { kind: "robust", se, root: rootOf(solution, meat, correction) };
}

/** Rows in a database have no `place`. */
export function fullLeverage(se: Heteroskedastic, place?: Place): LeastsqError {
  const problem = `${place ? "This" : "A"} row has a leverage of 1, so ${se.toUpperCase()} errors are undefined.`;
  return new LeastsqError("UNSUPPORTED", problem, {
    place,
    remedy: advice`Use ${option("se", "hc1")}, or remove the row or the level that only it has.`,
  });
}

/** The meat Σ (w·e)² x xᵀ is the features' inner products with the squared scores as weights. */
export function robustPart(view: BatchView, { se, residual, loadings }: RobustOrder): ExtendedMatrix {
  const { arena, rows, frequencies } = view;
  const scores = view.scores(residual);
  const leverage = loadings && view.leverage(loadings);
  const address = arena.reserve(rows.count);
  const squares = arena.view(address, rows.count);
  for (let row = 0; row < squares.length; row++) {
    squares[row] = scores[row] * scores[row];
    if (frequencies) squares[row] /= frequencies[row];
    if (!leverage) continue;
    if (leverage[row] >= FULL_LEVERAGE) throw fullLeverage(se, rows.locate(row));
    const free = 1 - leverage[row];
    squares[row] /= se === "hc2" ? free : free * free;
  }
  return productsOf(arena, view.block(), address, view.setup.precise, false);
}
