import type { Task } from "../../data/source.ts";
import { designFor } from "../../design/choose.ts";
import { withinRows } from "../../estimate/absorb/within-rows.ts";
import { withKernel } from "../../wasm/algebra.ts";
import { BatchView, type ViewSetup } from "./batch-view.ts";
import { clusterPart } from "./clustered.ts";
import { featureSumsPart } from "./feature-sums.ts";
import { figuresPart, samplePart } from "./figures.ts";
import { neweyWestPart } from "./newey-west.ts";
import { residualSumsPart } from "./residual-tests.ts";
import { robustPart } from "./robust.ts";

const PART_MAKERS: Record<string, (view: BatchView, order: never) => unknown> = {
  robust: robustPart,
  clustered: clusterPart,
  "newey-west": neweyWestPart,
  "residual-tests": residualSumsPart,
  "feature-sums": featureSumsPart,
  figures: figuresPart,
  sample: samplePart,
};

export interface SecondPassInput extends ViewSetup {
  readonly orders: readonly { readonly kind: string }[];
}

export interface SecondPassResult {
  /** Rows read, and rows used. */
  readonly length: number;
  readonly used: number;
  /** One for each order. */
  readonly parts: readonly unknown[];
}

export function secondPassTask(
  input: SecondPassInput,
  design = designFor(input.spec),
): Task<SecondPassResult> {
  const takeOutEffects = input.solved && withinRows(design, input.solved, input.frame, input.strata);
  return {
    portable: { name: "second-pass", input },
    run: (batch) =>
      withKernel((arena) => {
        const view = new BatchView(arena, design, input, batch, takeOutEffects);
        return {
          length: batch.length,
          used: view.frequencies?.reduce((total, frequency) => total + frequency, 0) ?? view.rows.count,
          parts: input.orders.map((order) => PART_MAKERS[order.kind](view, order as never)),
        };
      }),
  };
}
