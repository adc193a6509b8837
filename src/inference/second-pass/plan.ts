import { isSmall, requestFor } from "../../accumulate/first-pass.ts";
import { LeastsqError } from "../../core/error.ts";
import { countOf } from "../../core/text.ts";
import type { AnySource, Plan } from "../../run/pass.ts";
import type { Fitted } from "../fitted.ts";
import type { Accumulator } from "./accumulator.ts";
import { type SecondPassResult, secondPassTask } from "./task.ts";

/** Everything that needs the rows again once the coefficients are known shares one reading of them. */
export class SecondPass {
  readonly #accumulators: Accumulator<unknown>[] = [];
  readonly #totals = new Map<Accumulator<unknown>, unknown>();

  constructor(
    readonly fitted: Fitted,
    readonly source: AnySource,
  ) {}

  /** Returns a function that gives the total, once the pass has run. */
  include<Total>(accumulator: Accumulator<Total>): () => Total {
    this.#accumulators.push(accumulator);
    return () => this.#totals.get(accumulator) as Total;
  }

  /** `everyRow` keeps empty rows in their places, for output that lines up with the input. */
  *run(everyRow: boolean): Plan<void> {
    for (let waiting = this.#accumulators; waiting.length > 0; ) {
      yield* this.#read(waiting, everyRow);
      for (const accumulator of waiting) this.#totals.set(accumulator, accumulator.finish());
      waiting = waiting.filter((accumulator) => this.#totals.get(accumulator) === undefined);
    }
  }

  *#read(accumulators: readonly Accumulator<unknown>[], everyRow: boolean): Plan<void> {
    const { design, moments, absorption } = this.fitted;
    const { frame, strata, n } = moments;
    const orders = accumulators.map(({ order }) => order);
    const request = requestFor(design, this.source.fields);
    // Once effects are taken out, every indicator is a full column.
    const batchRows = absorption
      ? Math.min(request.batchRows, Math.ceil(2 ** 21 / moments.gram.width))
      : request.batchRows;
    let read = 0;
    let used = 0;
    yield {
      source: this.source,
      request: { ...request, batchRows, everyRow },
      task: secondPassTask(
        { spec: design.spec, frame, strata, precise: isSmall(design, n), solved: absorption?.solved, orders },
        design,
      ),
      take(result: SecondPassResult) {
        const waits = accumulators.map((accumulator, index) =>
          accumulator.add(result.parts[index] as never, read),
        );
        read += result.length;
        used += result.used;
        return Promise.all(waits);
      },
    };
    if (used === n) return;
    throw new LeastsqError(
      "SOURCE_CHANGED",
      `The data had ${countOf(n, "usable row")} and now has ${used}.`,
      {
        remedy: "Leave it unchanged until the fit has finished.",
      },
    );
  }
}
