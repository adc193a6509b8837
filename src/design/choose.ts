import { LeastsqError } from "../core/error.ts";
import { printable, quote } from "../core/text.ts";
import type { Field } from "../data/source.ts";
import { quoteName } from "../formula/expand.ts";
import { Design } from "./design.ts";
import { reservedColumns } from "./roles.ts";
import type { DesignSpec } from "./spec.ts";

export type Wanted = Omit<DesignSpec, "formula"> & { readonly formula?: string };

const SETTINGS = ["weights", "frequency", "subset", "clusters", "by", "time", "panel", "constants"] as const;

let last: { readonly spec: Wanted; readonly design: Design } | undefined;

/** The design for a spec that has all the constants that its formula needs. */
export function designFor(spec: Wanted): Design {
  const design = draftFor(spec);
  if (design.wanted.length === 0) return design;
  const problem = `The model needs ${quote(design.wanted[0].name)} before it can take any row, and the rows cannot be read for it here.`;
  throw new LeastsqError("NEEDS_ROWS", problem, {
    remedy:
      "Write the numbers out, as in I((x - 3) / 2) or ns(x, knots = c(2, 4), Boundary.knots = c(0, 9)).",
  });
}

/**
 * The design for a spec, which may still want statistics. The last one is kept: many small fits, and every batch on a
 * worker, ask for it again.
 */
export function draftFor(spec: Wanted): Design {
  if (!last || !sameSpec(last.spec, spec)) {
    const formula = spec.formula ?? defaultFormula(spec);
    last = { spec, design: new Design({ ...spec, formula }) };
  }
  return last.design;
}

function sameSpec(a: Wanted, b: Wanted): boolean {
  return (
    a.formula === b.formula &&
    SETTINGS.every((name) => sameValue(a[name], b[name])) &&
    a.fields.length === b.fields.length &&
    a.fields.every(
      ({ name, type, incidental, na, unit, decimal, dateOrder, places, firstYear, clock }, index) => {
        const other = b.fields[index];
        return (
          name === other.name &&
          type === other.type &&
          incidental === other.incidental &&
          sameValue(na, other.na) &&
          unit === other.unit &&
          decimal === other.decimal &&
          dateOrder === other.dateOrder &&
          places === other.places &&
          firstYear === other.firstYear &&
          clock === other.clock
        );
      },
    )
  );
}

function sameValue(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** The last column on all the others. */
function defaultFormula(spec: Wanted): string {
  const reserved = reservedColumns(spec);
  const fields = spec.fields.filter(({ name, incidental }) => !incidental && !reserved.has(name));
  const names = fields.map(({ name }) => name);
  if (names.length < 2) {
    const found = names.length === 0 ? "no column" : `only the column ${quote(names[0])}`;
    throw new LeastsqError(
      "BAD_SHAPE",
      `The data has ${found}, and a fit needs a predictor and a response.`,
      {
        remedy: 'Check that its columns are told apart, or give the formula "y ~ 1" to fit a mean.',
      },
    );
  }
  if (fields[fields.length - 1].type === "text") throw textResponse(fields);
  return `${quoteName(names[names.length - 1])} ~ ${names.length > 6 ? "." : names.slice(0, -1).map(quoteName).join(" + ")}`;
}

function textResponse(fields: readonly Field[]): LeastsqError {
  const numeric = fields.filter(({ type }) => type === "number").map(({ name }) => quoteName(name));
  const last = fields[fields.length - 1].name;
  const predictors = numeric.length > 1 ? numeric.slice(-3, -1) : [quoteName(last)];
  const remedy =
    numeric.length > 0
      ? `Give a formula with a numeric column on its left, such as "${printable(`${numeric.at(-1)} ~ ${predictors.join(" + ")}`)}".`
      : "No column holds numbers: check how the data was read.";
  return new LeastsqError(
    "BAD_VALUE",
    "With no formula the last column is the response, and it holds text.",
    {
      place: { column: last },
      remedy,
    },
  );
}
