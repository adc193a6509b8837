// How well a model predicts rows whose responses are known, on the scale of the formula's left side.
import { batchRowsFor } from "../accumulate/first-pass.ts";
import { LeastsqError } from "../core/error.ts";
import { isText, type Rules } from "../core/options.ts";
import { countOf } from "../core/text.ts";
import { plainField } from "../data/fields.ts";
import type { Batch, Field, Task } from "../data/source.ts";
import { pickColumn } from "../design/pick.ts";
import { planLagged } from "../design/prepare.ts";
import { Subset } from "../design/subset.ts";
import type { Fitted } from "../inference/fitted.ts";
import { type Figure, figure } from "../inference/result.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import type { Predictor } from "./predictor.ts";

export interface ScoreOptions {
  /** The condition that a row must meet. The fit's own subset does not apply. */
  readonly subset?: string;
}

export const SCORE_RULES: Rules<ScoreOptions> = { subset: isText };

export interface Score {
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  readonly rmse: Figure;
  readonly mae: Figure;
  /** 1 − Σ error² / Σ (y − ȳ)², where ȳ is the mean of these rows. It is negative if that mean predicts better. */
  readonly rSquared: Figure;
}

interface ErrorSums {
  readonly n: number;
  readonly dropped: number;
  readonly squares: number;
  readonly absolute: number;
  readonly mean: number;
  /** Σ (y − mean)². */
  readonly spread: number;
}

export interface ScoreInput extends ScoreOptions {
  readonly fields: readonly Field[];
}

/** What a batch holds: the predictor's inputs, then the response's and the frequency's, then the subset's. */
function layOut({ design }: Fitted, predictor: Predictor, { fields, subset }: ScoreInput) {
  const inputs = predictor.inputsIn(fields);
  const counts = design.frequency === undefined ? [] : design.atoms[design.frequency].inputs;
  const isCounted =
    counts.length > 0 &&
    counts.every((input) => fields.some(({ name }) => name === design.inputs[input].name));
  const known = [...design.atoms[design.response.atom].inputs, ...(isCounted ? counts : [])];
  const condition = subset === undefined ? undefined : new Subset(subset, fields);
  const columns = [
    ...predictor.request(fields, [...inputs, ...known]),
    ...(condition?.request(fields) ?? []),
  ];
  return { inputs, known, condition, columns };
}

export function scoreTask(fitted: Fitted, predictor: Predictor, input: ScoreInput): Task<ErrorSums>["run"] {
  const { inputs, known, condition } = layOut(fitted, predictor, input);
  return (whole) => {
    const selection = condition?.select(whole, whole.columns.slice(inputs.length + known.length));
    const batch = selection ? pickBatch(whole, selection.picks) : whole;
    const { fit } = predictor.predict(batch, inputs);
    const { observed, frequencies } = predictor.observe(batch, inputs, known);
    const sums = addErrors(observed, fit, frequencies);
    return { ...sums, dropped: sums.dropped + whole.length - batch.length - (selection?.excluded ?? 0) };
  };
}

function pickBatch(batch: Batch, picks: Int32Array): Batch {
  const columns = batch.columns.map((column) => pickColumn(column, picks));
  return { index: batch.index, length: picks.length, columns, locate: (row) => batch.locate(picks[row]) };
}

function addErrors(observed: Float64Array, fit: Float64Array, frequencies?: Float64Array): ErrorSums {
  let [n, dropped, squares, absolute, mean, spread] = [0, 0, 0, 0, 0, 0];
  for (let row = 0; row < observed.length; row++) {
    const error = observed[row] - fit[row];
    const times = frequencies ? frequencies[row] : 1;
    if (Number.isNaN(error + times)) dropped++;
    else if (times > 0) {
      const gap = observed[row] - mean;
      n += times;
      squares += times * error * error;
      absolute += times * Math.abs(error);
      mean += (gap * times) / n;
      spread += times * gap * (observed[row] - mean);
    }
  }
  return { n, dropped, squares, absolute, mean, spread };
}

function mergeErrors(a: ErrorSums, b: ErrorSums): ErrorSums {
  const n = a.n + b.n;
  const [gap, share] = [b.mean - a.mean, b.n / (n || 1)];
  return {
    n,
    dropped: a.dropped + b.dropped,
    squares: a.squares + b.squares,
    absolute: a.absolute + b.absolute,
    mean: a.mean + gap * share,
    spread: a.spread + b.spread + gap * gap * a.n * share,
  };
}

/** `save` gives the model in a form that another thread can load. */
export function* planScore(
  fitted: Fitted,
  predictor: Predictor,
  save: () => unknown,
  given: AnySource,
  { subset }: ScoreOptions,
): Plan<Score> {
  const { design } = fitted;
  const lags = predictor.lagsFor(given.fields, design.atoms[design.response.atom].inputs);
  const { source } = yield* planLagged(design, given, lags);
  const input = { fields: source.fields.map(plainField), subset };
  const { columns } = layOut(fitted, predictor, input);
  let sums = addErrors(new Float64Array(), new Float64Array());
  const portable = {
    name: "score",
    get input() {
      return { ...input, model: save() };
    },
  };
  yield {
    source,
    request: { columns, batchRows: batchRowsFor(design), tolerant: subset !== undefined },
    task: { run: scoreTask(fitted, predictor, input), portable },
    take(part: ErrorSums) {
      sums = mergeErrors(sums, part);
    },
  };
  return scoreOf(sums);
}

export function scoreOf({ n, dropped, squares, absolute, spread }: Omit<ErrorSums, "mean">): Score {
  if (n === 0) {
    throw new LeastsqError(
      "TOO_FEW_ROWS",
      `There are no rows to score, after ${countOf(dropped, "row")} dropped for missing values.`,
      {
        remedy: "Give rows that have the response and every predictor, and that meet any subset.",
      },
    );
  }
  return {
    n,
    dropped,
    rmse: figure(Math.sqrt(squares / n)),
    mae: figure(absolute / n),
    rSquared: figure(1 - squares / spread),
  };
}
