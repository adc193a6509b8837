// Every option that the page offers. The controls, the request and the wording of messages all come from here.
import { type GroupOptions, quoteName } from "leastsq";
import type { ReadOptions } from "leastsq/formats";
import { readNumber } from "../shared/numbers.ts";

type Choice = string | number | boolean | undefined;

export interface Field {
  readonly label: string;
  /** The id of the element that holds the control. */
  readonly holder: string;
  /** A "lines" field has an item on each line. A "columns" field has a list for its entry. */
  readonly kind: "text" | "lines" | "flag" | "choice" | "column" | "columns";
  /** The value of each choice, by its text. The first is the default. */
  readonly choices?: Readonly<Record<string, Choice>>;
  readonly placeholder?: string;
  /** Whether a "column" field offers only columns of numbers. */
  readonly isNumeric?: boolean;
  /** Turns text into the option's value. The library judges that value. */
  readonly parse?: (text: string) => unknown;
  /** The field is hidden, and has no effect, unless this holds. */
  readonly applies?: (entries: Readonly<Record<string, unknown>>) => boolean;
}

function numberOrText(text: string): number | string {
  return Number.isNaN(readNumber(text)) ? text : readNumber(text);
}

/** A table of groups has no room for tests or effects. */
function isOneFit({ by = [] }: Readonly<Record<string, unknown>>): boolean {
  return (by as readonly string[]).length === 0;
}

const reading = { holder: "reading-fields" } as const;
const basic = { holder: "model-fields" } as const;
const more = { holder: "more-fields" } as const;
const number = { kind: "text", parse: numberOrText } as const;
const lines = { kind: "lines", placeholder: "One a line" } as const;
const automatic = (choices: Record<string, Choice>) =>
  ({ ...reading, kind: "choice", choices: { Automatic: undefined, ...choices } }) as const;

export const READING_FIELDS: Record<keyof ReadOptions, Field> = {
  header: { label: "First row", ...automatic({ "Column names": true, Data: false }) },
  skip: { label: "Lines to skip", ...reading, ...number, placeholder: "Automatic" },
  delimiter: {
    label: "Delimiter",
    ...automatic({ Comma: ",", Semicolon: ";", Tab: "\t", Spaces: " ", "Vertical bar": "|", Colon: ":" }),
  },
  decimal: { label: "Decimal mark", ...automatic({ "Point: 1.5": ".", "Comma: 1,5": "," }) },
  dateOrder: {
    label: "Date order",
    ...automatic({ "Day first": "dmy", "Month first": "mdy", "Year first": "ymd" }),
  },
  firstYear: { label: "Two-digit years start at", ...reading, ...number, placeholder: "Such as 1930" },
  clock: { label: "Times such as 18:30", ...automatic({ "h:mm": "h:mm", "m:ss": "m:ss" }) },
  numeric: { label: "Numbers, not dates", ...reading, ...lines, placeholder: "Columns, one a line" },
  encoding: { label: "Encoding", ...reading, kind: "text", placeholder: "Automatic" },
  sheet: { label: "Sheet", ...reading, kind: "text", placeholder: "Name or position" },
  names: {
    label: "Column names",
    ...reading,
    kind: "text",
    placeholder: "a, b, c",
    parse: (text) => text.split(",").map((name) => name.trim()),
  },
  na: { label: "Text that means missing", ...reading, ...lines },
  keep: { label: "Text that is a real level", ...reading, ...lines },
};

/** Each has the name of the library's option, but for `penalty` and `lambda`, which together make one. */
export const MODEL_FIELDS = {
  weights: { label: "Weights", ...basic, kind: "column", isNumeric: true },
  se: {
    label: "Standard errors",
    ...basic,
    kind: "choice",
    choices: {
      Default: undefined,
      Classical: "classical",
      "Robust HC0": "hc0",
      "Robust HC1": "hc1",
      "Robust HC2": "hc2",
      "Robust HC3": "hc3",
      "Newey–West": "newey-west",
    },
  },
  level: {
    label: "Confidence level",
    ...basic,
    kind: "choice",
    choices: { "95%": undefined, "80%": 0.8, "90%": 0.9, "99%": 0.99 },
  },
  lags: {
    label: "Lags",
    ...basic,
    ...number,
    placeholder: "Automatic",
    applies: ({ se }) => se === "Newey–West",
  },
  subset: { label: "Only rows where", ...more, kind: "text", placeholder: "year < 2009" },
  cluster: { label: "Cluster by", ...more, kind: "columns" },
  by: { label: "One fit for each", ...more, kind: "columns" },
  test: {
    label: "Hypotheses to test",
    ...more,
    kind: "lines",
    placeholder: "a = b, one a line",
    applies: isOneFit,
  },
  effects: { label: "Average effects", ...more, kind: "flag", applies: isOneFit },
  time: { label: "Time", ...more, kind: "column" },
  panel: { label: "Panel unit", ...more, kind: "column" },
  frequency: { label: "Frequencies", ...more, kind: "column", isNumeric: true },
  cv: { label: "Cross-validation folds", ...more, ...number, placeholder: "Such as 10" },
  penalty: {
    label: "Penalty",
    ...more,
    kind: "choice",
    choices: { None: undefined, Ridge: "ridge", Lasso: "lasso" },
  },
  lambda: {
    label: "Strength λ",
    ...more,
    ...number,
    placeholder: "cv, 1se or 0.1",
    applies: ({ penalty }) => Boolean(penalty),
  },
  l1Ratio: {
    label: "L1 ratio",
    ...more,
    ...number,
    placeholder: "1",
    applies: ({ penalty }) => penalty === "Lasso",
  },
} satisfies Partial<Record<keyof GroupOptions | "penalty" | "lambda", Field>>;

export const FIELDS: Record<OptionName, Field> = { ...READING_FIELDS, ...MODEL_FIELDS };

export type OptionName = keyof typeof READING_FIELDS | keyof typeof MODEL_FIELDS;
export type FieldName = OptionName | "formula";

/** What each field holds. A choice is held as its text. Until it is edited, the formula follows the columns. */
export type Entries = { readonly formula?: string } & {
  readonly [Name in OptionName]?: string | readonly string[];
};

/** The options that `fields` give, without those that are left at their defaults. */
export function optionsFrom(
  fields: Readonly<Record<string, Field>>,
  entries: Entries,
): Record<string, unknown> {
  const options = Object.entries(fields).map(([name, field]) => {
    const entry = entries[name as OptionName];
    const isGiven = entry !== undefined && entry.length > 0 && field.applies?.(entries) !== false;
    return [name, isGiven ? optionFrom(name, field, entry) : undefined];
  });
  return Object.fromEntries(options.filter(([, value]) => value !== undefined));
}

function optionFrom(
  name: string,
  { kind, choices, parse }: Field,
  entry: string | readonly string[],
): unknown {
  if (typeof entry !== "string") {
    if (entry.length === 1) return entry[0];
    return name === "cluster" ? entry.map(quoteName).join(" + ") : entry;
  }
  if (kind === "column") return entry;
  if (kind === "flag") return true;
  if (choices) return choices[entry];
  const text = entry.trim();
  if (text === "") return undefined;
  if (kind === "lines") return text.split(/\s*\n\s*/);
  return parse ? parse(text) : text;
}
