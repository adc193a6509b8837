import type { Sparse } from "../core/extended.ts";
import type { Frame } from "../design/frame.ts";
import { translateAtoms } from "./arithmetic.ts";
import type { Dialect } from "./dialects.ts";
import type { Scan } from "./scan.ts";
import { joinSql, type Sql, sql } from "./statement.ts";
import type { Survey } from "./survey.ts";

/** PostgreSQL stops at a product that underflows. Adding and subtracting this turns tiny values into 0 first. */
const TINY = 2 ** -300;

/** One number a row, already multiplied by the root of the row's weight. */
export interface Column {
  /** Left out where it is 1. */
  readonly value?: Sql;
  /** At least the root of its sum of squares. */
  readonly length: number;
}

/** The design's monomials. The roots of the weights are divided by `unit`, a power of two, to keep them in range. */
export function monomialColumns(
  scan: Scan,
  { extents, fingerprint }: Survey,
  { shift, scale }: Frame,
): { columns: Column[]; unit: number } {
  const { design, dialect, weight } = scan;
  const { number } = dialect;
  const atoms = translateAtoms(design, dialect, scan.inputs).map((atom, index) => {
    const shifted = flush(dialect, sql`${atom} - ${number(shift[index])}`, TINY * scale[index]);
    return scale[index] === 1 ? shifted : sql`(${shifted} * ${number(1 / scale[index])})`;
  });
  const meanWeight = design.weights === undefined ? 1 : extents.mean[design.weights];
  const unit = 2 ** Math.round(Math.log2(meanWeight) / 2);
  const columns: Column[] = [
    {
      value: weight && flush(dialect, sql`sqrt(${weight}) * ${number(1 / unit)}`),
      length: (Math.sqrt(meanWeight) / unit) * Math.sqrt(fingerprint.n),
    },
  ];
  for (const { parent, atoms: factors } of design.features.monomials.slice(1)) {
    const atom = factors[factors.length - 1];
    const { value, length } = columns[parent];
    const reach = Math.max(extents.max[atom] - shift[atom], shift[atom] - extents.min[atom]) / scale[atom];
    columns.push({
      value: value ? flush(dialect, sql`${value} * ${atoms[atom]}`) : atoms[atom],
      length: length * reach,
    });
  }
  return { columns, unit };
}

/** A linear combination of columns, whose coefficients are doubles. */
export function combineColumns(
  dialect: Dialect,
  columns: readonly Column[],
  combination: Sparse,
  length: number,
): Column {
  const terms = Array.from(combination, ([index, [coefficient]]) => {
    const { value } = columns[index];
    return value ? sql`${dialect.number(coefficient)} * ${value}` : dialect.number(coefficient);
  });
  return { value: flush(dialect, joinSql(terms, " + ")), length };
}

export function flush({ number }: Dialect, value: Sql, tiny = TINY): Sql {
  return sql`(${value} + ${number(tiny)} - ${number(tiny)})`;
}
