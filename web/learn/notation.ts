import { formatNumber } from "leastsq";

export function thetaName(index: number): string {
  return `θ${String(index).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)])}`;
}

/** A figure that fits a narrow column. */
export function brief(value: number): string {
  const text = formatNumber(value, 5);
  return Math.abs(value) >= 1e7 || text.length > 9 ? value.toExponential(3).replace("+", "") : text;
}
