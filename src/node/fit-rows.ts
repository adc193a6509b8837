import { fitRowsWith, type RowArguments } from "../api/fit-rows.ts";
import type { Model } from "../model/model.ts";
import { createFileSpool } from "./platform.ts";

/**
 * As `fitRows` from "leastsq". If the fit reads the rows twice, the columns that it uses go to a private temporary
 * file, so any cursor or stream will do.
 *
 * @example
 * await fitRows(cursor, "price ~ area", { se: "hc3" });
 */
export function fitRows(...given: RowArguments): Promise<Model> {
  return fitRowsWith(given, createFileSpool);
}
