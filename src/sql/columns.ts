import type { Sparse } from "../core/extended.ts";
import type { Design } from "../design/design.ts";
import type { Extents, Frame } from "../design/frame.ts";
import type { Dialect } from "./dialects.ts";
import type { Scan } from "./scan.ts";
import { joinSql, type Sql, sql } from "./statement.ts";
import type { Column } from "./sums.ts";

/** PostgreSQL stops at a product that underflows. Adding and subtracting this turns tiny values into 0 first. */
const TINY = 2 ** -300;

/** The design's monomials. The roots of the weights are divided by `unit`, a power of two, to keep them in range. */
export function weightedColumns(
  scan: Scan,
  rows: number,
  extents: Extents,
  frame: Frame,
): { columns: Column[]; unit: number } {
  const { design, dialect, weight } = scan;
  const meanWeight = design.weights === undefined ? 1 : extents.mean[design.weights];
  const unit = 2 ** Math.round(Math.log2(meanWeight) / 2);
  const root = {
    value: weight && flush(dialect, sql`sqrt(${weight}) * ${dialect.number(1 / unit)}`),
    length: (Math.sqrt(meanWeight) / unit) * Math.sqrt(rows),
  };
  return { columns: monomialColumns(scan, extents, frame, root), unit };
}

/** The design's monomials, each times `root`. */
export function monomialColumns(
  scan: Scan,
  { min, max }: Extents,
  { shift, scale }: Frame,
  root: Column,
): Column[] {
  const { design, dialect } = scan;
  const { number } = dialect;
  const atoms = scan.atoms().map((atom, index) => {
    const shifted = flush(dialect, sql`${atom} - ${number(shift[index])}`, TINY * scale[index]);
    return {
      value: scale[index] === 1 ? shifted : sql`(${shifted} * ${number(1 / scale[index])})`,
      reach: Math.max(max[index] - shift[index], shift[index] - min[index]) / scale[index],
    };
  });
  return multiplyOut(design, dialect, root, atoms);
}

/** The monomials of some shifted atoms, each of which is at most `reach` in size. */
export function multiplyOut(
  { features }: Design,
  dialect: Dialect,
  root: Column,
  atoms: readonly { readonly value: Sql; readonly reach: number }[],
): Column[] {
  const columns = [root];
  for (const { parent, atoms: own } of features.monomials.slice(1)) {
    const atom = atoms[own[own.length - 1]];
    const { value, length } = columns[parent];
    columns.push({
      value: value ? flush(dialect, sql`${value} * ${atom.value}`) : atom.value,
      length: length * atom.reach,
    });
  }
  return columns;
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
