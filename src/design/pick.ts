import type { Column, LabelColumn } from "../data/source.ts";

/** Some rows of a column. */
export function pickColumn<Kind extends Column>(column: Kind, picks: Int32Array): Kind;
export function pickColumn(column: Column, picks: Int32Array): Column {
  if ("codes" in column) return pickLabels(column, picks);
  const picked = new Float64Array(picks.length);
  for (let row = 0; row < picks.length; row++) picked[row] = column[picks[row]];
  return picked;
}

function pickLabels(column: LabelColumn, picks: Int32Array): LabelColumn {
  const codes = pickIntegers(column.codes, picks);
  if (!column.utf8) return { codes, labels: column.labels };
  // Such a column makes its labels only when they are read.
  return {
    codes,
    utf8: column.utf8,
    get labels() {
      return column.labels;
    },
  };
}

export function pickIntegers(values: Int32Array, picks: Int32Array): Int32Array {
  const picked = new Int32Array(picks.length);
  for (let row = 0; row < picks.length; row++) picked[row] = values[picks[row]];
  return picked;
}
