/**
 * The gradient step: θ := θ − α ∇J(θ), where ∇J(θ) = Xᵀ(Xθ − y) / n.
 *
 * With X = QR and z = Qᵀy, the gradient is Rᵀ(Rθ − z) / n. R and z come from the summary, so a step reads no row.
 * The whole gradient is taken before any θ moves, which makes the update simultaneous. It changes `theta` in place.
 */
export function gradientStep(theta: number[], gradient: (index: number) => number, alpha: number): number[] {
  for (let index = 0; index < theta.length; index++) theta[index] -= alpha * gradient(index);
  return theta;
}
