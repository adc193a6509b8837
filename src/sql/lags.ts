// Lags are taken before anything else looks at the rows. They become further columns of the table.
import type { Warning } from "../core/error.ts";
import type { Design } from "../design/design.ts";
import { knownStep } from "../design/prepare.ts";
import { LAG_IN_GAP } from "../design/time/lags.ts";
import type { TimeStep } from "../design/time/step.ts";
import { keyReading } from "./keys.ts";
import { Relation } from "./relation.ts";
import { inline, only, over, sql } from "./statement.ts";
import { fieldOf, type OpenTable, tableField } from "./table.ts";
import { queryTicks, tickOf, timeOf } from "./ticks.ts";

/** The table with the design's lags, and with only the other columns that it names. */
export async function withLags(
  table: OpenTable,
  design: Design,
): Promise<{ table: OpenTable; step?: TimeStep; warnings: Warning[] }> {
  const { lags, spec, panel, inputs } = design;
  if (lags.length === 0) return { table, warnings: [] };
  const { dialect } = table;
  const timeField = fieldOf(table, design.atoms[timeOf(design, "lags")].label);
  const readings = (panel?.inputs ?? []).map((input) =>
    keyReading(dialect, fieldOf(table, inputs[input].name)),
  );
  const sources = lags.map(({ column }) => fieldOf(table, column));
  const kept = table.fields.filter(
    (field) => sources.includes(field) || spec.fields.some(({ name }) => name === field.name),
  );
  const { rows, columns } = Relation.of(table, [
    ...kept.map(({ column }) => column),
    timeField.number,
    ...readings.map(({ value }) => value),
  ]);
  const [time, ...units] = columns.slice(kept.length);
  const known = knownStep(design);
  const { step, timeline, gaps, nearest } = await queryTicks(design, { rows, time, units, readings }, known);
  const reach = Math.max(...lags.map(({ steps }) => Math.abs(steps)));
  if (!known && reach > 0 && nearest > reach) throw timeline.scattered(step, reach);

  const { tick } = tickOf(dialect, { time, units }, step);
  const lagged = lags.map(({ steps }, lag) => {
    const edge = `${Math.abs(steps)} ${steps > 0 ? "PRECEDING" : "FOLLOWING"}`;
    const value = sql`first_value(${columns[kept.indexOf(sources[lag])]})`;
    return only(
      sql`${tick} IS NOT NULL`,
      over(value, units, sql`ORDER BY ${tick} RANGE BETWEEN ${edge} AND ${edge}`),
    );
  });
  const found = rows.derive([...columns.slice(0, kept.length), ...lagged]);
  const fields = [
    ...kept,
    ...sources.map((source, lag) => ({ ...source, name: lags[lag].name, incidental: true })),
  ].map(({ name, declared, incidental }, at) => ({
    ...tableField(dialect, name, inline(found.columns[at]), declared),
    incidental,
  }));
  return {
    table: { ...table, relation: `(${found.rows.text}) t`, conditions: [], fields },
    step,
    warnings: timeline.warnings(step, gaps, LAG_IN_GAP),
  };
}
