import { LeastsqError } from "../core/error.ts";
import { quote } from "../core/text.ts";
import { findField } from "../data/fields.ts";
import type { Field } from "../data/source.ts";
import { quoteName } from "../formula/expand.ts";
import { Design } from "./design.ts";
import type { DesignSpec } from "./spec.ts";

type Wanted = Omit<DesignSpec, "formula"> & { readonly formula?: string };

let last: { readonly spec: Wanted; readonly design: Design } | undefined;

/** The design for a spec. The last one is kept: many small fits, and every batch on a worker, ask for it again. */
export function designFor(spec: Wanted): Design {
  if (!last || !sameSpec(last.spec, spec)) {
    const formula = spec.formula ?? defaultFormula(spec.fields, [spec.weights, spec.cluster]);
    last = { spec, design: new Design({ ...spec, formula }) };
  }
  return last.design;
}

function sameSpec(a: Wanted, b: Wanted): boolean {
  return (
    a.formula === b.formula &&
    a.weights === b.weights &&
    a.cluster === b.cluster &&
    a.fields.length === b.fields.length &&
    a.fields.every(({ name, type, incidental, na }, index) => {
      const other = b.fields[index];
      return (
        name === other.name &&
        type === other.type &&
        incidental === other.incidental &&
        (na === other.na || JSON.stringify(na) === JSON.stringify(other.na))
      );
    })
  );
}

/** The last column on all the others. */
function defaultFormula(fields: readonly Field[], reserved: readonly (string | undefined)[]): string {
  const taken = reserved.map((name) => (name === undefined ? -1 : findField(fields, name)));
  const names = fields
    .filter((field, index) => !field.incidental && !taken.includes(index))
    .map(({ name }) => name);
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
  return `${quoteName(names[names.length - 1])} ~ ${names.length > 6 ? "." : names.slice(0, -1).map(quoteName).join(" + ")}`;
}
