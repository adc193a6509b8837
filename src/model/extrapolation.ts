import { type Warning, warning } from "../core/error.ts";
import { formatNumber, quote } from "../core/text.ts";
import { formatDate } from "../data/cells/dates.ts";
import type { SyncSource } from "../data/source.ts";
import type { Fitted } from "../inference/fitted.ts";
import type { ModelColumn } from "../inference/result.ts";

/** A warning for each numeric column in which some row lies outside the fitted range. */
export function extrapolationWarnings(
  { design }: Fitted,
  columns: readonly ModelColumn[],
  source: SyncSource,
): Warning[] {
  const ranges = columns.flatMap((column) =>
    column.type !== "levels" && source.fields.some(({ name }) => name === column.name) ? [column] : [],
  );
  const inputs = ranges.map(({ name, type }) => ({ name, type, as: "number" as const }));
  const request = { columns: design.request(source.fields, inputs), batchRows: 4096 };
  const outside = (values: Float64Array, index: number) =>
    values.find((value) => value < ranges[index].min || value > ranges[index].max);
  const found = [...source.run(request, { run: (batch) => (batch.columns as Float64Array[]).map(outside) })];
  return ranges.flatMap(({ name, type, min, max }, index) => {
    const value = found.find((values) => values[index] !== undefined)?.[index];
    if (value === undefined) return [];
    const [given, least, most] = [value, min, max].map((number) =>
      type === "date" ? formatDate(number) : formatNumber(number, 9),
    );
    const message = `${quote(name)} is ${given}, outside the fitted range of ${least} to ${most}. The model may not hold there.`;
    return [warning("OUTSIDE_RANGE", message)];
  });
}
