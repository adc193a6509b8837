import type { Echo, Field, Source, SyncSource, Task } from "../data/source.ts";
import { planLagged } from "../design/prepare.ts";
import { Model } from "../model/model.ts";
import { matchColumns } from "../model/prediction-columns.ts";
import type { IntervalOptions } from "../model/predictor.ts";
import { loadModel } from "../model/saved/load-model.ts";
import { carryOut } from "../run/pass.ts";
import { csvLine, csvNumber } from "./csv-line.ts";

export interface LineOptions extends IntervalOptions {
  readonly json?: boolean;
}

interface TaskOptions extends LineOptions {
  /** The inputs of the model that the first columns of a batch hold. */
  readonly inputs: readonly number[];
  /** The input's, which the output keeps so that the same program opens both. */
  readonly dialect?: Source["dialect"];
}

const NEWLINE = 0x0a;
/** The longest text of a double, -0.0000012345678901234567, with quotes and a delimiter. */
const NUMBER_BYTES = 28;

/** A source's predictions as delimited text or JSON, piece by piece, in constant memory. */
export async function* predictionText(
  model: Model,
  given: Source | SyncSource,
  options: LineOptions,
): AsyncIterable<Uint8Array> {
  const { json } = options;
  const lags = Model.predictor(model).lagsFor(given.fields);
  const { source } = await carryOut(planLagged(Model.fitted(model).design, given, lags));
  const { fields, inputs, columns } = matchColumns(model, source.fields);
  const settings = { ...options, inputs, dialect: "dialect" in given ? given.dialect : undefined };
  const request = { columns, batchRows: 1024, echo: !json, everyRow: true };
  const encoder = new TextEncoder();
  const opening = encoder.encode(json ? "[" : headerLine(fields.slice(0, given.fields.length), settings));
  // The opening waits for the first rows, so a small file with a fault prints nothing at all.
  let opened = false;
  for await (const piece of source.run(request, predictionTask(model, settings))) {
    if (piece.length === 0) continue;
    if (!opened) yield opening;
    yield json && !opened ? piece.subarray(1) : piece;
    opened = true;
  }
  if (!opened) yield opening;
  if (json) yield encoder.encode("\n]\n");
}

/** An added column never takes the name of one of the input's. */
function headerLine(fields: readonly Field[], { interval, dialect }: TaskOptions): string {
  const names = fields.map(({ name }) => name);
  const added = interval ? ["fit", "lower", "upper"] : ["fit"];
  let suffix = "";
  for (let copy = 2; added.some((name) => names.includes(name + suffix)); copy++) suffix = `_${copy}`;
  return `${csvLine([...names, ...added.map((name) => name + suffix)], dialect?.delimiter)}\n`;
}

/**
 * Turns a batch into UTF-8 output, so that formatting, the larger part of the work, runs on every thread. CSV has
 * one line for each row. JSON has ",\n" and an object for each row; the caller drops the first comma.
 */
function predictionTask(model: Model, options: TaskOptions): Task<Uint8Array> {
  const { interval, level, scale, json, dialect } = options;
  return {
    portable: {
      name: "prediction-lines",
      // Saving a wide model takes time, so it waits until a thread asks.
      get input() {
        return { model: model.toJSON(), options };
      },
    },
    run(batch) {
      const { fit, lower, upper } = Model.predictor(model).predict(batch, options.inputs, {
        interval,
        level,
        scale,
      });
      const figures = lower && upper ? [fit, lower, upper] : [fit];
      return json
        ? jsonItems(figures, batch.length)
        : csvLines(figures, batch.echo as Echo, batch.length, dialect);
    },
  };
}

export function rebuildPredictionTask(input: unknown): Task<Uint8Array> {
  const { model, options } = input as { model: unknown; options: TaskOptions };
  return predictionTask(loadModel(model), options);
}

function jsonItems([fit, lower, upper]: readonly Float64Array[], length: number): Uint8Array {
  const number = (value: number) => (Number.isFinite(value) ? String(value) : "null");
  let text = "";
  for (let row = 0; row < length; row++) {
    const bounds = lower ? `, "lower": ${number(lower[row])}, "upper": ${number(upper[row])}` : "";
    text += `,\n  { "fit": ${number(fit[row])}${bounds} }`;
  }
  return new TextEncoder().encode(text);
}

function csvLines(
  figures: readonly Float64Array[],
  echo: Echo,
  length: number,
  dialect: Source["dialect"],
): Uint8Array {
  const { delimiter = ",", decimal = "." } = dialect ?? {};
  const { lines } = echo;
  const encoder = new TextEncoder();
  const rewritten: string[] = [];
  let room = length * (figures.length * NUMBER_BYTES + 1);
  for (let row = 0; row < length; row++) {
    if (lines && lines.ends[row] >= 0) room += lines.ends[row] - lines.starts[row];
    else room += 3 * rewritten[rewritten.push(csvLine(echo.cells(row), delimiter)) - 1].length;
  }
  const output = new Uint8Array(room);
  let end = 0;
  let next = 0;
  for (let row = 0; row < length; row++) {
    if (lines && lines.ends[row] >= 0) {
      output.set(lines.bytes.subarray(lines.starts[row], lines.ends[row]), end);
      end += lines.ends[row] - lines.starts[row];
    } else end += encoder.encodeInto(rewritten[next++], output.subarray(end)).written;
    for (const figure of figures) {
      let text = csvNumber(figure[row]);
      if (decimal !== ".") text = csvLine([text.replace(".", decimal)], delimiter);
      output[end++] = delimiter.charCodeAt(0);
      for (let index = 0; index < text.length; index++) output[end++] = text.charCodeAt(index);
    }
    output[end++] = NEWLINE;
  }
  return output.subarray(0, end);
}
