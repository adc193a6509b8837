import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { quoteList } from "../core/text.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { ColumnRequest, Field } from "../data/source.ts";
import { Model } from "./model.ts";

/** The fields of a file as a model sees them, and the columns to read for its predictions. */
export function matchColumns(
  model: Model,
  given: readonly Field[],
): { fields: readonly Field[]; inputs: number[]; columns: ColumnRequest[] } {
  const needed = model.columns.map(({ name }) => name);
  const used = given.filter(({ incidental }) => !incidental);
  const last = used.at(-1);
  const headerless = used.every((field, index) => field.name === (field === last ? "y" : `x${index + 1}`));
  const { spec, response } = Model.fitted(model).design;
  if (headerless && /^x\d+$/.test(response.label) && used.length !== spec.fields.length) {
    throw new LeastsqError(
      "BAD_SHAPE",
      `The input has ${used.length} unnamed columns, and the model was fitted on ${spec.fields.length}.`,
      {
        remedy: advice`Keep the response in its place, or name the columns with ${option("names")}: the model needs ${quoteList(needed)}.`,
      },
    );
  }
  // The last column is called y, but it is a predictor if the model needs one more x.
  const name = `x${used.length}`;
  const lacksResponse = headerless && needed.includes(name) && !needed.includes("y");
  const fields = given.map((field) => (lacksResponse && field === last ? { ...field, name } : field));
  try {
    const predictor = Model.predictor(model);
    const inputs = predictor.inputsIn(fields);
    return { fields, inputs, columns: predictor.request(fields, inputs) };
  } catch (error) {
    if (!(error instanceof LeastsqError && error.code === "UNKNOWN_COLUMN")) throw error;
    const naming = headerless
      ? advice` Name the columns of a file without a header with ${option("names")}.`
      : "";
    throw new LeastsqError("UNKNOWN_COLUMN", error.problem, {
      remedy: advice`The model needs ${quoteList(needed)}, and the input has ${quoteList(used.map(({ name }) => name))}.${naming}`,
      value: error.value,
    });
  }
}

/** The options to open a file with, so that its rows are read as the model's own were. */
export function predictionCellOptions(model: Model, given: CellOptions): CellOptions {
  const { design, moments } = Model.fitted(model);
  return design.cellOptions(moments.strata, given);
}
