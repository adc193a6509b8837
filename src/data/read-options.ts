import { isFlag, isListOf, isOneOf, isText, isWhole, type Rules } from "../core/options.ts";

/** What the text in cells means. Everything is inferred where it is not given. */
export interface CellOptions {
  readonly decimal?: "." | ",";
  /** More spellings of a missing value. A number matches however it is written. */
  readonly na?: readonly (string | number)[];
  /** Text that is an ordinary level although it looks like a missing value ("NA") or a totals row ("Total"). */
  readonly keep?: readonly string[];
  /** The order of day, month and year in dates such as 03/04/2020. */
  readonly dateOrder?: "dmy" | "mdy" | "ymd";
  /** The first of the hundred years that two-digit years stand for. */
  readonly firstYear?: number;
  /** Whether 18:30 is hours and minutes, or minutes and seconds. */
  readonly clock?: "h:mm" | "m:ss";
  /** Columns whose eight-digit values, such as 20231101, are numbers and not dates. */
  readonly numeric?: readonly string[];
}

/**
 * How to read a file. Everything is inferred where it is not given.
 *
 * @example
 * await fitFile("sensors.csv", "benzene ~ temperature", { decimal: ",", na: ["-200"] });
 */
export interface ReadOptions extends CellOptions {
  /** One name for each column. They replace the header, if there is one. */
  readonly names?: readonly string[];
  /** Whether the table's first row holds names. */
  readonly header?: boolean;
  /** How many lines of text, or rows of a sheet, to pass over before looking for the table. */
  readonly skip?: number;
  readonly delimiter?: string;
  readonly encoding?: string;
  /** A workbook's sheet, by name or by position from 1. */
  readonly sheet?: string | number;
}

const isString = (item: unknown) => typeof item === "string";

export const CELL_RULES: Rules<CellOptions> = {
  decimal: ['"." or ","', (value) => value === "." || value === ","],
  na: /* @__PURE__ */ isListOf(
    "a list of texts or numbers",
    (item) => isString(item) || Number.isFinite(item),
  ),
  keep: /* @__PURE__ */ isListOf("a list of texts", isString),
  dateOrder: /* @__PURE__ */ isOneOf("dmy", "mdy", "ymd"),
  firstYear: /* @__PURE__ */ isWhole(1, 9900),
  clock: /* @__PURE__ */ isOneOf("h:mm", "m:ss"),
  numeric: /* @__PURE__ */ isListOf("a list of column names", isString),
};

export const READ_RULES: Rules<ReadOptions> = {
  ...CELL_RULES,
  names: /* @__PURE__ */ isListOf(
    "a list of names",
    (item) => typeof item === "string" && item.trim() !== "",
  ),
  header: isFlag,
  skip: /* @__PURE__ */ isWhole(0, 2 ** 31),
  delimiter: isText,
  encoding: isText,
  sheet: ["a name, or a position from 1", (value) => isString(value) || isWhole(1, 2 ** 31)[1](value)],
};
