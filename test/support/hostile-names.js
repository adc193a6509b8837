import { fit } from "../../src/index.ts";
import { seeded } from "./random.js";

/** Names that some format would take for markup. Only the first has control characters. */
export const HOSTILE = [
  "\x1b[31mred\nline",
  "a_b & 50% #1 $x^2$ {~}",
  "\\input{missing} \\\\ ^^41",
  '[3em] a--b ,,c `d\' "e"',
  "*bold* | __x__ ~~y~~",
  "<script>alert(1)</script> &amp;",
  "![x](http://example.com) www.example.com",
  "=cmd|' /C calc'!A0",
  "@SUM(1,2)",
  "Größe Łódź año",
  "β Δx ≥ 1",
  "面积 цена 🏠",
];

/** A fit of synthetic rows, and the `rename` that gives its terms those names. */
export function hostileModel(names = HOSTILE) {
  const { normal } = seeded(1);
  const column = (scale) => Array.from({ length: 1500 }, () => scale * normal());
  const data = Object.fromEntries(names.map((_, at) => [`x${at}`, column(10 ** at)]));
  const y = column(1).map((noise, row) => noise + data.x0[row] - 1e-6 * (data.x6?.[row] ?? 0));
  const rename = Object.fromEntries(names.map((name, at) => [`x${at}`, name]));
  return { model: fit({ ...data, y }, "y ~ ."), data: { ...data, y }, rename };
}
