import { LeastsqError } from "../core/error.ts";

/** From the pool to a worker. `id` names the run of a job. */
export type Order =
  | { readonly kind: "load"; readonly name: string }
  | ({ readonly id: number } & (
      | { readonly kind: "start"; readonly name: string; readonly setup: unknown }
      | { readonly kind: "item"; readonly item: unknown }
      | { readonly kind: "end" }
    ));

/** From a worker: "ready" once, then one reply for each item, in order. */
export type Reply = { readonly id: number } & (
  | { readonly kind: "ready" }
  | { readonly kind: "result"; readonly result: unknown }
  | { readonly kind: "error"; readonly error: PackedError }
);

/** Cloning keeps only the message and stack of an error, so ours travels in parts. */
type PackedError =
  Pick<LeastsqError, "code" | "problem" | "remedy" | "options" | "place" | "value"> | { other: unknown };

export function packError(error: unknown): PackedError {
  if (!(error instanceof LeastsqError)) return { other: error };
  const { code, problem, remedy, options, place, value } = error;
  return { code, problem, remedy, options, place, value };
}

export function unpackError(packed: PackedError): unknown {
  if ("other" in packed) return packed.other;
  const { code, problem, remedy, options, place, value } = packed;
  return new LeastsqError(code, problem, { remedy: { text: remedy, options }, place, value });
}
