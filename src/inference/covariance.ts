import type { Warning } from "../core/error.ts";

/** The kinds of standard errors that sandwich's vcovHC has. */
export type Heteroskedastic = "hc0" | "hc1" | "hc2" | "hc3";

export type CovarianceRequest =
  | { readonly kind: "classical" }
  | { readonly kind: "robust"; readonly se: Heteroskedastic }
  | { readonly kind: "clustered"; readonly se: "hc0" | "hc1" }
  | { readonly kind: "newey-west"; readonly lags?: number };

/** The rows of an upper-triangular S, such that SᵀS is the covariance of the projections Qᵀy. */
export type Root = readonly (readonly number[])[];

/** How a model's errors were found. Classical errors need no root: theirs is σ times the identity. */
export type Covariance =
  | { readonly kind: "classical" }
  | { readonly kind: "robust"; readonly se: Heteroskedastic; readonly root: Root }
  | {
      readonly kind: "clustered";
      readonly se: "hc0" | "hc1";
      readonly root: Root;
      /** The clusters of each way. */
      readonly counts: readonly number[];
      /** Clusters in several ways gave a negative variance in some direction, which was raised to 0. */
      readonly repaired: boolean;
    }
  | {
      readonly kind: "newey-west";
      readonly root: Root;
      readonly lags: number;
      /** The distinct times of a panel. A single series has none. */
      readonly periods?: number;
      /** What was noticed about the steps and gaps of time. */
      readonly notes: readonly Warning[];
    };

export const CLASSICAL = { kind: "classical" } as const;

export type StandardErrors = "classical" | Heteroskedastic | "newey-west";

export function standardErrorsOf(covariance: Covariance): StandardErrors {
  return "se" in covariance ? covariance.se : covariance.kind;
}

/** The degrees of freedom of t and F. */
export function testDf({ covariance, dfResidual }: { covariance: Covariance; dfResidual: number }): number {
  if (covariance.kind === "clustered") return Math.min(...covariance.counts) - 1;
  return covariance.kind === "newey-west" && covariance.periods ? covariance.periods - 1 : dfResidual;
}
