import { allRows, fadingRows, lastRows, type Memory } from "../accumulate/windows-live.ts";
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { checkOptions, isNumber, isText, pickOptions, type Rules } from "../core/options.ts";
import { quote } from "../core/text.ts";
import type { ColumnFormat } from "../data/cells/column-format.ts";
import { noteWarnings } from "../data/cells/notes.ts";
import { findField } from "../data/fields.ts";
import { tableSource } from "../data/memory.ts";
import type { Row } from "../data/object-rows.ts";
import { CELL_RULES, type CellOptions } from "../data/read-options.ts";
import { keysOf } from "../data/row-keys.ts";
import type { Batch } from "../data/source.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import type { Model } from "../model/model.ts";
import { fitContents } from "./estimate.ts";
import { RowBlock } from "./online-block.ts";
import { ROLLING_RULES, requireOrdinary } from "./rolling.ts";
import { settle } from "./settings.ts";

export interface OnlineOptions extends CellOptions {
  /** Fits only the last so many rows, counting any that a missing value leaves out. */
  readonly window?: number;
  /** Each new row multiplies the weight of every earlier one by this. */
  readonly forget?: number;
  /** The property that holds a row's weight. */
  readonly weights?: string;
}

const ONLINE_RULES: Rules<OnlineOptions> = {
  ...CELL_RULES,
  window: ROLLING_RULES.window,
  forget: isNumber("a number above 0 and below 1", (value) => value > 0 && value < 1),
  weights: isText,
};

/** The column of weights that forgetting fills in. */
const FADING: ColumnFormat = { name: "(forgetting)", type: "number" };

/** A regression that follows a stream of rows. */
export interface OnlineFit {
  /** Copies the row's values. A cell that cannot be read is an error, and its row is not added. */
  add(row: object): void;
  /** The fit of the rows that count now. Later rows do not change it. */
  model(): Model;
}

/**
 * Starts a fit that takes one row at a time: of all rows so far, of the last `window`, or with old rows fading by
 * `forget`. The first complete row decides the columns' types.
 *
 * @example
 * const live = online("latency ~ load", { window: 500 });
 * socket.on("sample", (row) => live.add(row));
 * live.model().predict([{ load: 0.9 }]);
 */
export function online(formula: string, options: OnlineOptions = {}): OnlineFit {
  if (typeof formula !== "string") {
    throw new LeastsqError("BAD_FORMULA", `The formula is ${quote(formula)}.`, {
      remedy: 'Start with the formula, as in online("y ~ x"), and then add the rows.',
    });
  }
  checkOptions(options, ONLINE_RULES);
  const other = (["window", "weights"] as const).find((name) => options[name] !== undefined);
  if (options.forget !== undefined && other) {
    throw new LeastsqError("BAD_OPTION", advice`Forgetting does not go with ${option(other)}.`, {
      remedy: "Give one of the two.",
    });
  }
  const settings = settle({});
  const given = { ...options };
  let state: State | undefined;
  let skipped = 0;
  return {
    add(row) {
      if (typeof row !== "object" || row === null || Array.isArray(row)) {
        throw new LeastsqError("BAD_SHAPE", `The row is ${quote(row)}, not an object.`, {
          remedy: "Add one object at a time, such as { x: 1, y: 2 }.",
        });
      }
      state ??= start(formula, given, row as Row, skipped);
      if (state) push(state, row as Row);
      else skipped++;
    },
    model() {
      if (!state) {
        throw new LeastsqError("TOO_FEW_ROWS", "No complete row has been added.", {
          remedy: "Add some rows first.",
        });
      }
      const { design, block, memory } = state;
      const totals = withoutRefused(block, (batch) => memory.total(batch));
      return fitContents({ design, ...totals, notes: noteWarnings(block.notes) }, settings);
    },
  };
}

interface State {
  readonly design: Design;
  readonly block: RowBlock;
  readonly memory: Memory;
}

/** Nothing, if the row lacks a value and so cannot show every column's type. */
function start(formula: string, options: OnlineOptions, row: Row, skipped: number): State | undefined {
  const { window, forget } = options;
  const fields = [...tableSource([row], pickOptions<CellOptions>(options, CELL_RULES)).fields];
  if (forget) fields.push(FADING);
  const design = designFor({ fields, formula, weights: forget ? FADING.name : options.weights });
  requireOrdinary(design, "Online fits");
  if (design.lags.length > 0) {
    throw new LeastsqError("UNSUPPORTED", `An online fit cannot take ${design.lags[0].name}.`, {
      remedy: "Add each row with the earlier value as a property of its own.",
    });
  }
  if (design.inputs.some(({ name }) => fields[findField(fields, name)].type === "empty")) return undefined;
  const block = new RowBlock(fields, [...keysOf([row]), FADING.name], design.request(fields));
  const memory = forget ? fadingRows(design, forget) : window ? lastRows(design, window) : allRows(design);
  const state = { design, block, memory };
  for (let gap = 0; gap < skipped; gap++) push(state, {});
  return state;
}

function push({ block, memory }: State, row: Row): void {
  block.add(row);
  if (!block.isFull) return;
  withoutRefused(block, (batch) => {
    memory.add(batch);
    block.clear();
  });
}

/**
 * Transforms and weights are checked a block at a time. A row that fails is made missing, and the first such error is
 * thrown once the work is done, so that a caller who catches it can go on.
 */
function withoutRefused<Result>(block: RowBlock, work: (batch: Batch) => Result): Result {
  let refusal: unknown;
  for (;;) {
    let result: Result;
    try {
      result = work(block.batch());
    } catch (error) {
      if (!(error instanceof LeastsqError && block.blank(error.place.row))) throw error;
      refusal ??= error;
      continue;
    }
    if (refusal) throw refusal;
    return result;
  }
}
