import { sealed } from "../core/checksum.ts";
import type { Warning } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import type { Strata } from "../design/features.ts";
import type { Extents, Frame } from "../design/frame.ts";
import type { DesignSpec } from "../design/spec.ts";
import { extendedEntry } from "../wasm/matrix.ts";
import type { Omitted } from "./moments.ts";
import type { SummaryContents } from "./summary.ts";

/** A summary as JSON. docs/saved-files.md describes it. */
export interface SavedSummary {
  readonly format: "leastsq-summary";
  readonly version: 1;
  readonly design: DesignSpec;
  readonly n: number;
  readonly omitted: Omitted;
  readonly logWeights: number;
  readonly extents: Extents;
  readonly frame: Frame;
  readonly cells: Strata;
  /** The lower triangle of the inner products, by rows, each as a high part and a low part. */
  readonly gram: readonly (readonly number[])[];
  readonly notes: readonly Warning[];
  readonly parts: readonly string[];
  /** Of everything above, to catch a file that was damaged or edited. */
  readonly checksum: string;
}

export function saveSummary(contents: SummaryContents, parts: readonly string[]): SavedSummary {
  const { design, moments, omitted, notes } = contents;
  const { gram, strata, ...rest } = moments;
  const body = structuredClone({ design: design.spec, ...rest, cells: strata, omitted, notes, parts });
  const triangle = range(gram.height).map((row) =>
    range(row + 1).flatMap((column) => extendedEntry(gram, row, column)),
  );
  return sealed({ format: "leastsq-summary", version: 1, ...body, gram: triangle } as const);
}
