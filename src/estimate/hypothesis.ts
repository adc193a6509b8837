// The hypothesis: h(x) = θ₀ + θ₁x₁ + … + θₙxₙ = θᵀx, the model's prediction for a row.
//
// The terms of that sum can be large and cancel, as in a cubic of years. So it is taken over the shifted features
// instead: the residual y − h(x) is known as a combination of them, and h(x) = y − residual.
import { addMultiple, type Sparse } from "../core/extended.ts";
import type { DesignColumn } from "../design/contrasts.ts";

/** The coefficient of each feature in h(x), in units of the response's `unit`. */
export function hypothesis(response: DesignColumn, residual: Sparse): Sparse {
  const coefficients = new Map(response.vector);
  addMultiple(coefficients, residual, [-1, 0]);
  return coefficients;
}
