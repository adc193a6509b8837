import { LeastsqError } from "../../core/error.ts";
import { checkOptions, isListOf, isOneOf, isWhole, type Rule, type Rules } from "../../core/options.ts";
import { countOf } from "../../core/text.ts";
import type { Model } from "../../model/model.ts";
import { type Contents, tableContents } from "./contents.ts";
import { toCsv } from "./csv.ts";
import { toHtml } from "./html.ts";
import { toLatex } from "./latex.ts";
import { layOut } from "./layout.ts";
import { toMarkdown } from "./markdown.ts";
import { toText } from "./text.ts";

export type TableFormat = "text" | "markdown" | "latex" | "html" | "csv";

export interface TableOptions {
  /** The default is "text". */
  readonly format?: TableFormat;
  /** One for each model. The default is (1), (2) and so on. */
  readonly headings?: readonly string[];
  /** Show only these, in this order. Each is a coefficient, or a whole term such as a factor. */
  readonly keep?: string | readonly string[];
  readonly drop?: string | readonly string[];
  /** New names for coefficients, variables, responses, absorbed effects and clusters. */
  readonly rename?: Readonly<Record<string, string>>;
  /** Significant digits. The default is 4, or all of them in CSV. */
  readonly digits?: number;
  /** Marks p-values below 0.05, 0.01 and 0.001, or below the given levels. */
  readonly stars?: boolean | readonly number[];
}

const WRITERS: Record<TableFormat, (contents: Contents) => string> = {
  text: (contents) => toText(layOut(contents)),
  markdown: (contents) => toMarkdown(layOut(contents)),
  latex: (contents) => toLatex(layOut(contents)),
  html: (contents) => toHtml(layOut(contents)),
  csv: toCsv,
};

const USUAL_LEVELS = [0.05, 0.01, 0.001];

function tableRules(): Rules<TableOptions> {
  const isName = (value: unknown) => typeof value === "string";
  const terms: Rule = ["a term's name, or a list of names", (value) => [value].flat().every(isName)];
  const [, areLevels] = isListOf("", (level) => typeof level === "number" && level > 0 && level < 1);
  return {
    format: isOneOf(...Object.keys(WRITERS)),
    headings: isListOf("a list of texts", isName),
    keep: terms,
    drop: terms,
    rename: [
      'an object of new names, as in { area: "Floor area" }',
      (value) =>
        Object.prototype.toString.call(value) === "[object Object]" &&
        Object.values(value as object).every(isName),
    ],
    digits: isWhole(1, 17),
    stars: [
      "true, false or a list of p-values between 0 and 1",
      (value) => typeof value === "boolean" || areLevels(value),
    ],
  };
}

/** Refuses what can be seen to be wrong before the `count` models are fitted. */
export function checkTableOptions(options: TableOptions, count: number): void {
  checkOptions(options, tableRules());
  const given = options.headings?.length ?? count;
  if (given === count) return;
  throw new LeastsqError(
    "BAD_OPTION",
    `The table has ${countOf(count, "model")} and ${countOf(given, "heading")}.`,
    {
      remedy: "Give one heading for each model.",
    },
  );
}

/**
 * Models side by side, with standard errors in parentheses, as text, Markdown, LaTeX, HTML or CSV.
 *
 * @example
 * modelTable(fitMany(houses, ["price ~ area", "price ~ area + district"]), { format: "latex", stars: true });
 */
export function modelTable(given: Model | readonly Model[], options: TableOptions = {}): string {
  const models = [given].flat();
  if (models.length === 0) {
    throw new LeastsqError("BAD_USAGE", "The list of models is empty.", { remedy: "Pass at least one." });
  }
  checkTableOptions(options, models.length);
  const { format = "text", headings, keep, drop = [], rename = {}, digits, stars } = options;
  const contents = tableContents(models, {
    headings,
    digits,
    keep: keep === undefined ? undefined : [keep].flat(),
    drop: [drop].flat(),
    rename: new Map(Object.entries(rename)),
    levels: stars === true ? USUAL_LEVELS : [...new Set(stars || [])].sort((a, b) => b - a),
  });
  return WRITERS[format](contents);
}
