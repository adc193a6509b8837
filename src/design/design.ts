import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { countOf } from "../core/text.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { ColumnRequest, Field } from "../data/source.ts";
import { expandFormula } from "../formula/expand.ts";
import { binary, type Expression } from "../formula/expression.ts";
import type { Labelled, Statistic } from "../formula/terms.ts";
import { type Atom, Atoms } from "./atoms.ts";
import { checkWidth, Features, type Strata } from "./features.ts";
import type { Extents } from "./frame.ts";
import { type Input, Inputs, type Lag } from "./inputs.ts";
import { type Factor, type Part, productsOf, toPart } from "./parts.ts";
import { conditionOf, keyColumns, keyTexts, reservedColumns, valueOfRole } from "./roles.ts";
import { type DesignSpec, fieldsToKeep } from "./spec.ts";

export type { Atom, Factor, Input, Part };

/** Identifier columns whose combinations number the levels of an effect, the clusters, the groups or the units. */
export interface Key {
  readonly label: string;
  /** Inputs that are read as "key". */
  readonly inputs: readonly number[];
}

/** A formula joined to the types of a table's columns. It holds no data, not even levels. */
export class Design {
  readonly spec: DesignSpec;
  readonly inputs: readonly Input[];
  readonly atoms: readonly Atom[];
  readonly factors: Factor[] = [];
  readonly features = new Features();
  /** False with absorbed effects, which span the constant. */
  readonly intercept: boolean;
  /** All the regressors, the endogenous ones first. */
  readonly terms: readonly (readonly Part[])[];
  /** Indices into `terms`. */
  readonly endogenous: readonly number[];
  /** The excluded instruments. */
  readonly instruments: readonly (readonly Part[])[];
  readonly response: { readonly label: string; readonly atom: number; readonly monomial: number };
  /** The atom of the weights, times the frequencies if there are any. */
  readonly weights?: number;
  /** The atom of the frequencies. */
  readonly frequency?: number;
  /** The condition that a fitted row meets. */
  readonly subset?: Expression;
  readonly absorbed: readonly Key[];
  readonly clusters: readonly Key[];
  readonly by: readonly Key[];
  readonly panel?: Key;
  /** The atom of the time. */
  readonly time?: number;
  readonly lags: readonly Lag[];
  /** What must be found in the data before the design can be used. `prepareDesign` finds it. */
  readonly wanted: readonly Statistic[];
  readonly #inputs: Inputs;
  readonly #atoms: Atoms;
  /** The atoms that find the range of each column that may be missing in a fitted row. */
  readonly #bounds = new Map<string, readonly number[]>();

  constructor(spec: DesignSpec, isWeighted = true) {
    const { formula, fields, constants } = spec;
    const reserved = reservedColumns(spec);
    const dot = fields
      .filter(({ name, incidental }) => !incidental && !reserved.has(name))
      .map(({ name }) => name);
    const inputs = new Inputs(fields, dot, constants);
    const atoms = new Atoms(inputs);
    [this.#inputs, this.#atoms, this.inputs, this.atoms, this.lags] = [
      inputs,
      atoms,
      inputs.list,
      atoms.list,
      inputs.lags,
    ];

    const terms = expandFormula(formula, inputs);
    this.intercept = terms.intercept && terms.absorbed.length === 0;
    const parts = terms.variables.map((variable) => toPart(variable, atoms, this.factors));
    const partsOf = (term: readonly number[]) => term.map((variable) => parts[variable]);
    this.terms = [...terms.endogenous, ...terms.terms].map(partsOf);
    this.endogenous = terms.endogenous.map((_, index) => index);
    this.instruments = terms.instruments.map(partsOf);
    for (const term of [...this.terms, ...this.instruments]) this.#include(term);
    this.#checkInstruments();
    for (const { name, as } of [...inputs.list])
      if (as === "number" && atoms.find(name) < 0) this.#bounds.set(name, atoms.bounds(name));
    const { label, expression } = terms.response;
    // The response has an atom of its own, so that a pass can put other values in its place.
    const atom = atoms.add(expression, label, true);
    this.response = { label, atom, monomial: this.features.monomial([atom]) };

    const weights = valueOfRole(inputs, spec.weights, "weights");
    const frequency = valueOfRole(inputs, spec.frequency, "frequency");
    for (const role of [frequency, weights]) if (role) inputs.addAll(role.expression);
    if (isWeighted) [this.weights, this.frequency] = this.#weigh(weights, frequency);
    this.absorbed = terms.absorbed.map((columns) => this.#key(columns));
    this.subset = spec.subset === undefined ? undefined : conditionOf(inputs, spec.subset);
    if (this.subset) inputs.addAll(this.subset);
    if (frequency && this.lags.length > 0) {
      throw new LeastsqError(
        "BAD_OPTION",
        "A row that stands for several has no one place in time to lag from.",
        {
          remedy: advice`Leave out ${option("frequency")}, or give the counts as ${option("weights")}.`,
        },
      );
    }

    // The roles that a summary can drop come last, so that every other atom and input keeps its place without them.
    const time = spec.time === undefined ? undefined : inputs.resolve(spec.time);
    if (time !== undefined && inputs.typeOf(time) === "text") {
      throw new LeastsqError("BAD_VALUE", "This column holds text, so it cannot order the rows in time.", {
        place: { column: time },
        remedy: "Write times as numbers, or as whole dates such as 2020-04-01 for a month or a quarter.",
      });
    }
    if (time !== undefined) this.time = atoms.column(time);
    const keyOf = (text: string) => this.#key(keyColumns(fields, text));
    if (spec.panel !== undefined) this.panel = keyOf(spec.panel);
    this.clusters = distinctKeys((spec.clusters ?? []).flatMap((text) => keyTexts(fields, text)).map(keyOf));
    this.by = distinctKeys((spec.by ?? []).map(keyOf));

    this.wanted = [...inputs.wanted.values()];
    const labelsOf = (keys: readonly Key[]) => (keys.length > 0 ? keys.map((key) => key.label) : undefined);
    const roles = {
      weights: weights?.label,
      frequency: frequency?.label,
      subset: spec.subset,
      clusters: labelsOf(this.clusters),
      by: labelsOf(this.by),
      time,
      panel: this.panel?.label,
      constants,
    };
    this.spec = {
      formula,
      fields: fieldsToKeep(fields, new Set(inputs.named.values()), terms.usesDot),
      ...Object.fromEntries(Object.entries(roles).filter(([, value]) => value !== undefined)),
    };
  }

  /**
   * The design without the roles that a summary has no use for: clusters, groups, and time and panel unless there are
   * lags. Its features are the same, and its atoms and inputs are the first ones of this design.
   */
  forSummary(): Design {
    const { clusters, by, time, panel, ...rest } = this.spec;
    if (!(clusters ?? by ?? time ?? panel)) return this;
    const kept = this.lags.length > 0 ? { ...rest, time, panel } : rest;
    const [before, after] = [this.spec, kept].map(reservedColumns);
    // They are marked as incidental so that `.` still leaves them out.
    const fields = rest.fields.map((field) =>
      before.has(field.name) && !after.has(field.name) ? { ...field, incidental: true } : field,
    );
    return new Design({ ...kept, fields });
  }

  /** The design for new rows, on which weights and frequencies have no say. Its features and inputs are the same. */
  forPrediction(): Design {
    return this.weights === undefined ? this : new Design(this.spec, false);
  }

  /** Where a table has these inputs. They are read as the types that the design was built on. */
  request(fields: readonly Field[], inputs: readonly Input[] = this.inputs): ColumnRequest[] {
    const requests = this.#inputs.request(fields, inputs);
    if (inputs !== this.inputs) return requests;
    for (const { input, guessed } of this.factors)
      if (guessed) requests[input] = { ...requests[input], guessed };
    return requests;
  }

  /** So that new rows are read as the fitted ones were: −200 stays missing, and a level "NA" stays a level. */
  cellOptions(
    strata: Strata,
    { decimal, dateOrder, firstYear, clock, numeric, na = [], keep = [] }: CellOptions,
  ): CellOptions {
    const missing = [...new Set([...this.spec.fields.flatMap((field) => field.na ?? []), ...na])];
    const levels = new Set([...strata.flat(2), ...keep]);
    return {
      decimal,
      dateOrder,
      firstYear,
      clock,
      numeric,
      na: missing.length > 0 ? missing : undefined,
      keep: [...levels],
    };
  }

  /** The atom that holds a numeric column, or −1. A column that may be missing in a fitted row has none. */
  atomOf(column: string): number {
    return this.#atoms.find(column);
  }

  /** Where a numeric column of the formula lies. It is unbounded if no row had a value. */
  rangeOf(column: string, extents: Extents): { min: number; max: number } {
    const [least, greatest = least] = this.#bounds.get(column) ?? [this.atomOf(column)];
    const [min, max] = [extents.min[least], extents.max[greatest]];
    return min <= max ? { min, max } : { min: -Infinity, max: Infinity };
  }

  /** Whether a row is dropped wherever this input is missing. */
  requires(input: number): boolean {
    return this.#atoms.required.has(input);
  }

  /** The inputs that an expression of this design reads. */
  inputsOf(expression: Expression): number[] {
    return this.#inputs.addAll(expression);
  }

  /** The columns of the data that a variable reads. */
  columnsOf(part: Part): string[] {
    const numeric = productsOf(part)[0].flatMap((atom) => this.atoms[atom].inputs);
    const inputs = "factor" in part ? [...this.factors[part.factor].inputs, ...numeric] : numeric;
    return inputs.map((input) => this.inputs[input].name);
  }

  #key(columns: readonly string[]): Key {
    const inputs = columns.map((name) => this.#inputs.add(name, "key"));
    for (const input of inputs) this.#atoms.required.add(input);
    return { label: columns.join("^"), inputs };
  }

  #weigh(weights?: Labelled, frequency?: Labelled): (number | undefined)[] {
    const counts = frequency && this.#atoms.add(frequency.expression, frequency.label);
    if (!weights) return [counts, counts];
    const product = frequency ? binary("*", weights.expression, frequency.expression) : weights.expression;
    return [this.#atoms.add(product, weights.label), counts];
  }

  /** Adds the features of a term. A polynomial's highest power covers the others, which divide it. */
  #include(term: readonly Part[]): void {
    const factors = term.flatMap((part) => ("factor" in part ? [part.factor] : [])).sort(ascending);
    let products: (readonly number[])[] = [[]];
    for (const part of term) {
      const own = productsOf(part);
      const highest = own[own.length - 1].length > own[0].length ? own.slice(-1) : own;
      checkWidth(products.length * highest.length);
      products = highest.flatMap((atoms) => products.map((product) => [...product, ...atoms]));
    }
    for (const product of products) this.features.include(factors, product.toSorted(ascending));
  }

  /** Refuses before any row is read, unless a factor among the instruments may yet have enough levels. */
  #checkInstruments(): void {
    if (this.instruments.flat().some((part) => "factor" in part)) return;
    const width = (terms: Design["terms"]) =>
      terms.reduce(
        (total, term) => total + term.reduce((count, part) => count * productsOf(part).length, 1),
        0,
      );
    checkIdentified(width(this.terms.slice(0, this.endogenous.length)), width(this.instruments));
  }
}

export function checkIdentified(endogenous: number, instruments: number): void {
  if (instruments >= endogenous) return;
  const problem = `There are ${endogenous} endogenous columns and only ${countOf(instruments, "instrument")}, so their effects cannot be told apart.`;
  throw new LeastsqError("BAD_FORMULA", problem, {
    remedy: "Give at least one instrument for each, as in y ~ x | p + q ~ z1 + z2.",
  });
}

function distinctKeys(keys: readonly Key[]): Key[] {
  const columns = keys.map(({ inputs }) => inputs.toSorted(ascending).join());
  return keys.filter((_, index) => columns.indexOf(columns[index]) === index);
}

export function ascending(a: number, b: number): number {
  return a - b;
}
