import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { findField } from "../data/fields.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { ColumnRequest, Field } from "../data/source.ts";
import { columnsOf, expandFormula } from "../formula/expand.ts";
import type { Expression, Variable } from "../formula/terms.ts";
import { Features, type Strata } from "./features.ts";
import { keyColumns, keyTexts, reservedColumns } from "./roles.ts";
import { type DesignSpec, fieldsToKeep } from "./spec.ts";

/** A column to read. */
export interface Input extends Omit<ColumnRequest, "field"> {
  readonly name: string;
}

/** A number on each row: an input, or arithmetic on inputs. */
export interface Atom {
  readonly label: string;
  readonly expression: Expression;
  /** Set where the atom is an input as it stands. */
  readonly input?: number;
}

export interface Factor {
  readonly label: string;
  /** Its column's name, or its label if it is computed. */
  readonly name: string;
  /** The first of `inputs`, which holds its levels unless it is computed. */
  readonly input: number;
  readonly inputs: readonly number[];
  /** Set where the levels are computed. */
  readonly expression?: Expression;
  readonly reference?: string;
  /** Set for `i()`, with the levels that get no column. */
  readonly indicators?: { readonly omitted: readonly string[] };
}

/** Identifier columns whose combinations number the levels of an effect, the clusters, the groups or the units. */
export interface Key {
  readonly label: string;
  /** Inputs that are read as "key". */
  readonly inputs: readonly number[];
}

/** A variable of the formula: a factor, or one product of atoms for each of its columns. */
export type Part = { readonly label: string } & (
  | { readonly factor: number }
  | { readonly powers: readonly { readonly suffix: string; readonly atoms: readonly number[] }[] }
);

/** A formula joined to the types of a table's columns. It holds no data, not even levels. */
export class Design {
  readonly spec: DesignSpec;
  readonly inputs: Input[] = [];
  readonly atoms: Atom[] = [];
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
  readonly absorbed: readonly Key[];
  readonly clusters: readonly Key[];
  readonly by: readonly Key[];
  readonly panel?: Key;
  /** The atom of the time. */
  readonly time?: number;
  /** Inputs that hold a column's value some steps of time earlier, or later where `steps` is negative. */
  readonly lags: readonly { readonly name: string; readonly column: string; readonly steps: number }[] = [];
  readonly response: { readonly label: string; readonly atom: number; readonly monomial: number };
  /** The atom of the weights. */
  readonly weights?: number;
  /** The atom of the frequencies. */
  readonly frequency?: number;
  /** The input of the clusters. */
  readonly cluster?: number;
  readonly #fields: readonly Field[];
  readonly #fieldOf = new Map<string, Field>();
  readonly #inputIndex = new Map<string, number>();
  readonly #atomIndex = new Map<string, number>();

  constructor(spec: DesignSpec) {
    const { formula, fields, weights, cluster } = spec;
    this.#fields = fields;
    const nameOf = (name: string) => this.#field(name).name;
    const [weightName, clusterName, time] = [weights, cluster, spec.time].map((name) =>
      name === undefined ? undefined : nameOf(name),
    );
    const reserved = reservedColumns(spec);
    const terms = expandFormula(formula, {
      dot: fields
        .filter(({ name, incidental }) => !incidental && !reserved.has(name))
        .map(({ name }) => name),
      resolve: nameOf,
    });
    this.intercept = terms.intercept && terms.absorbed.length === 0;
    const parts = terms.variables.map((variable) => this.#part(variable));
    const partsOf = (term: readonly number[]) => term.map((variable) => parts[variable]);
    this.terms = [...terms.endogenous, ...terms.terms].map(partsOf);
    this.endogenous = terms.endogenous.map((_, index) => index);
    this.instruments = terms.instruments.map(partsOf);
    for (const term of [...this.terms, ...this.instruments]) this.#include(term);
    const { label, expression } = terms.response;
    // The response has an atom of its own, so that a pass can put other values in its place.
    const atom = this.#atom(expression, label, "response");
    this.response = { label, atom, monomial: this.features.monomial([atom]) };
    if (weightName !== undefined) this.weights = this.#columnAtom(weightName);
    this.absorbed = terms.absorbed.map((columns) => this.#key(columns));
    // The roles that a summary can drop come last, so that every other atom and input keeps its place without them.
    if (time !== undefined) this.time = this.#columnAtom(time);
    const keyOf = (text: string) => this.#key(keyColumns(fields, text));
    if (spec.panel !== undefined) this.panel = keyOf(spec.panel);
    this.clusters = distinctKeys((spec.clusters ?? []).flatMap((text) => keyTexts(fields, text)).map(keyOf));
    this.by = distinctKeys((spec.by ?? []).map(keyOf));
    if (clusterName !== undefined) {
      // Spelling out numbers as labels would take longer than the fit.
      const numeric = this.#field(clusterName).type === "number";
      if (numeric) this.#columnAtom(clusterName);
      this.cluster = this.#input(clusterName, numeric ? "number" : "label");
    }
    this.spec = {
      formula,
      fields: fieldsToKeep(fields, new Set(this.#fieldOf.values()), terms.usesDot),
      ...(weightName !== undefined && { weights: weightName }),
      ...(clusterName !== undefined && { cluster: clusterName }),
      ...(time !== undefined && { time }),
      ...(this.panel && { panel: this.panel.label }),
      ...(this.clusters.length > 0 && { clusters: this.clusters.map(({ label }) => label) }),
      ...(this.by.length > 0 && { by: this.by.map(({ label }) => label) }),
    };
  }

  /**
   * The design without the roles that a summary has no use for: clusters, groups, and time and panel unless there are
   * lags. Its features are the same, and its atoms and inputs are the first ones of this design.
   */
  forSummary(): Design {
    const { cluster, clusters, by, time, panel, ...rest } = this.spec;
    const kept = this.lags.length > 0 ? { ...rest, time, panel } : rest;
    const [before, after] = [this.spec, kept].map(reservedColumns);
    if (!(cluster ?? clusters ?? by ?? time ?? panel)) return this;
    // They are marked as incidental so that `.` still leaves them out.
    const fields = rest.fields.map((field) =>
      before.has(field.name) && !after.has(field.name) ? { ...field, incidental: true } : field,
    );
    return new Design({ ...kept, fields });
  }

  /** Where a table has these inputs. They are read as the types that the design was built on. */
  request(fields: readonly Field[], inputs: readonly Input[] = this.inputs): ColumnRequest[] {
    return inputs.map(({ name, type, as }) => ({
      field: findField(fields, name),
      type,
      as,
      like: this.#fieldOf.get(name),
    }));
  }

  /** So that new rows are read as the fitted ones were: −200 stays missing, and a level "NA" stays a level. */
  cellOptions(strata: Strata, { decimal, dateOrder, na = [], keep = [] }: CellOptions): CellOptions {
    const missing = [...new Set([...this.spec.fields.flatMap((field) => field.na ?? []), ...na])];
    const levels = new Set([...strata.flat(2), ...keep]);
    return { decimal, dateOrder, na: missing.length > 0 ? missing : undefined, keep: [...levels] };
  }

  /** The atom that holds a column which some expression uses. */
  atomOf(column: string): number {
    return this.#atomIndex.get(`column ${column}`) ?? -1;
  }

  /** The inputs that an expression of this design reads. */
  inputsOf(expression: Expression): number[] {
    return columnsOf(expression).map((name) => this.#input(name, "number"));
  }

  /** The columns of the data that a variable reads. */
  columnsOf(part: Part): string[] {
    if ("factor" in part) return [this.inputs[this.factors[part.factor].input].name];
    return part.powers[0].atoms.flatMap((atom) => columnsOf(this.atoms[atom].expression));
  }

  #field(name: string): Field {
    const field = this.#fields[findField(this.#fields, name)];
    this.#fieldOf.set(field.name, field);
    return field;
  }

  #input(name: string, as: Input["as"]): number {
    const known = this.#inputIndex.get(`${as} ${name}`);
    if (known !== undefined) return known;
    const { type } = this.#field(name);
    if (as === "number" && type === "text") {
      throw new LeastsqError("BAD_VALUE", "This column holds text, but the model needs numbers from it.", {
        place: { column: name },
        remedy: 'Name a numeric column in its place, as in the formula "price ~ area + district".',
      });
    }
    const fallback = as === "number" ? "number" : "text";
    this.#inputIndex.set(`${as} ${name}`, this.inputs.length);
    return this.inputs.push({ name, as, type: type === "empty" ? fallback : type }) - 1;
  }

  #key(columns: readonly string[]): Key {
    return { label: columns.join("^"), inputs: columns.map((name) => this.#input(name, "key")) };
  }

  #columnAtom(name: string): number {
    return this.#atom({ kind: "column", name }, name, `column ${name}`);
  }

  #atom(expression: Expression, label: string, key: string): number {
    const known = this.#atomIndex.get(key);
    if (known !== undefined) return known;
    const input = expression.kind === "column" ? this.#input(expression.name, "number") : undefined;
    if (input === undefined) for (const name of columnsOf(expression)) this.#columnAtom(name);
    this.#atomIndex.set(key, this.atoms.length);
    return this.atoms.push({ label, expression, input }) - 1;
  }

  /** Whole powers and products are kept apart, so that they are taken after shifting and lose no digits. */
  #product(expression: Expression, label: string, most: number): number[] {
    if (expression.kind === "column") return [this.#columnAtom(expression.name)];
    const degree = degreeOf(expression);
    if (expression.kind !== "binary" || degree === 1 || degree > most) {
      return [this.#atom(expression, label, JSON.stringify(expression))];
    }
    const left = this.#product(expression.left, label, most);
    if (expression.operator === "^") return repeat(left, degree / left.length);
    return [...left, ...this.#product(expression.right, label, most)];
  }

  #part(variable: Variable): Part {
    const { label } = variable;
    if (variable.kind === "factor") return this.#factor(label, variable.column, variable.reference);
    const { expression } = variable;
    if (variable.kind === "poly") {
      const atoms = this.#product(expression, label, 1);
      const powers = Array.from({ length: variable.degree }, (_, index) => ({
        suffix: variable.degree === 1 ? "" : String(index + 1),
        atoms: repeat(atoms, index + 1),
      }));
      return { label, powers };
    }
    if (expression.kind === "column" && ["text", "boolean"].includes(this.#field(expression.name).type)) {
      return this.#factor(label, expression.name);
    }
    return {
      label,
      powers: [{ suffix: "", atoms: this.#product(expression, label, LIMITS.polynomialDegree) }],
    };
  }

  #factor(label: string, column: string, reference?: string): Part {
    const input = this.#input(column, "label");
    return {
      label,
      factor: this.factors.push({ label, name: column, input, inputs: [input], reference }) - 1,
    };
  }

  /** The highest powers of a term cover its other columns, which divide them. */
  #include(term: readonly Part[]): void {
    const factors = term.flatMap((part) => ("factor" in part ? [part.factor] : []));
    const atoms = term.flatMap((part) => ("powers" in part ? part.powers[part.powers.length - 1].atoms : []));
    this.features.include(factors.sort(ascending), atoms.sort(ascending));
  }
}

function distinctKeys(keys: readonly Key[]): Key[] {
  const columns = keys.map(({ inputs }) => inputs.toSorted(ascending).join());
  return keys.filter((_, index) => columns.indexOf(columns[index]) === index);
}

export function ascending(a: number, b: number): number {
  return a - b;
}

function repeat(atoms: readonly number[], times: number): number[] {
  return Array.from({ length: times }, () => atoms).flat();
}

/** How many values an expression multiplies; 1 for anything but a product or a whole power. */
function degreeOf(expression: Expression): number {
  if (expression.kind !== "binary" || columnsOf(expression.left).length === 0) return 1;
  const { operator, left, right } = expression;
  if (operator === "*" && columnsOf(right).length > 0) return degreeOf(left) + degreeOf(right);
  const wholePower =
    operator === "^" && right.kind === "number" && Number.isInteger(right.value) && right.value > 1;
  return wholePower ? degreeOf(left) * right.value : 1;
}
