// Time in a database. The step of time is judged from a few rows, by the rules that files follow. The engine then
// numbers each row's period within its unit, and checks that every row keeps to that step.
import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import { range } from "../core/numbers.ts";
import type { Design } from "../design/design.ts";
import type { TimeStep } from "../design/time/step.ts";
import { Timeline } from "../design/time/timeline.ts";
import type { Dialect } from "./dialects.ts";
import { type KeyReading, readKeys } from "./keys.ts";
import type { Relation } from "./relation.ts";
import { allOf, anyOf, joinSql, only, over, type Sql, sql } from "./statement.ts";

const FIRST_ROWS = 2_000;

/** Rows with a time, in units. */
export interface Series {
  readonly rows: Relation;
  readonly time: Sql;
  readonly units: readonly Sql[];
  readonly readings: readonly KeyReading[];
}

export interface Ticks {
  readonly step: TimeStep;
  /** For its messages. */
  readonly timeline: Timeline;
  /** The places where a unit skips a step, and the fewest steps between two rows; NaN if no unit has two. */
  readonly gaps: number;
  readonly nearest: number;
}

/** The atom of the time. `purpose` is what needs it. */
export function timeOf({ time }: Design, purpose: string): number {
  if (time !== undefined) return time;
  throw new LeastsqError("BAD_OPTION", `A table's rows have no order, and ${purpose} need one.`, {
    remedy: advice`Name the column of times with ${option("time")}.`,
  });
}

function positionOf({ number }: Dialect, time: Sql, { weekStart }: TimeStep): Sql {
  if (weekStart === undefined) return time;
  const day = sql`floor(${time} - ${number(weekStart)} + ${number(0.5)})`;
  const week = sql`floor(${day} / 7)`;
  const weekday = sql`(${day} - 7 * ${week})`;
  return sql`(5 * ${week} + CASE WHEN ${weekday} < 5 THEN ${weekday} ELSE 4 + (${weekday} - 4) / 3 END)`;
}

/** The whole steps from its unit's first time to each row's, and how far the row is off that grid. */
export function tickOf(
  dialect: Dialect,
  { time, units }: Pick<Series, "time" | "units">,
  step: TimeStep,
): { tick: Sql; drift: Sql } {
  const { number } = dialect;
  const position = positionOf(dialect, time, step);
  const distance = sql`(${position} - ${over(sql`min(${position})`, units)})`;
  const steps = sql`floor(${distance} / ${number(step.size)} + ${number(0.5)})`;
  return {
    tick: only(isPlaced(time, units), sql`CAST(${steps} AS bigint)`),
    drift: sql`abs(${distance} - ${steps} * ${number(step.size)})`,
  };
}

function isPlaced(time: Sql, units: readonly Sql[]): Sql {
  return allOf([time, ...units].map((value) => sql`${value} IS NOT NULL`));
}

/** `known` is the step that a fit found, where these are new rows. */
export async function queryTicks(design: Design, series: Series, known?: TimeStep): Promise<Ticks> {
  const { time, units, readings } = series;
  const rows = series.rows.where(isPlaced(time, units));
  const { dialect } = rows.table;
  const sentUnits = units.map((unit, at) => readings[at].send(unit));
  const sample = await rows.select(
    [dialect.send(time), ...sentUnits],
    sql`ORDER BY ${joinSql([...units, time], ", ")} LIMIT ${String(FIRST_ROWS)}`,
  );
  const judge = (seen: readonly unknown[][]) => {
    const roles = {
      time: design.inputs.find(({ name }) => name === design.spec.time),
      panel: design.panel?.inputs.map((input) => design.inputs[input].name) ?? [],
    };
    const timeline = new Timeline(roles, 0);
    const keys = readKeys(
      seen,
      readings,
      range(units.length).map((unit) => unit + 1),
    );
    timeline.add(
      new Float64Array(seen.length * timeline.records.width),
      keys,
      Float64Array.from(seen, ([cell]) => dialect.receive(cell)),
    );
    return timeline;
  };

  for (let timeline = judge(sample), step = known ?? timeline.findStep(); ; ) {
    const { tick, drift } = tickOf(dialect, series, step);
    const before = (value: Sql) => over(sql`lag(${value})`, units, sql`ORDER BY ${time}`);
    const gap = sql`(${tick} - ${before(tick)})`;
    const strays = [sql`${gap} = 0`, sql`${drift} > ${dialect.number(step.slack)}`];
    if (!known && step.slack === 0 && sample.length > 0) {
      // Whole numbers keep to one grid in all the units.
      const steps = sql`((${time} - ${dialect.number(dialect.receive(sample[0][0]))}) / ${dialect.number(step.size)})`;
      strays.push(sql`${steps} <> floor(${steps})`);
    }
    const counts = [anyOf(strays), sql`${gap} > 1`].map((condition) => sql`count(${only(condition, "1")})`);
    const [strayCount, gaps, nearest] = await rows.total([...counts, sql`min(${gap})`]);
    if (Number(strayCount) === 0)
      return { step, timeline, gaps: Number(gaps), nearest: Number(nearest ?? Number.NaN) };

    // A row that breaks the step joins the sample, with the one before it, and the step is judged again.
    const times = [over(sql`min(${time})`, units), sql`coalesce(${before(time)}, ${time})`, time];
    const [[apart, first, earlier, later, ...unit]] = await rows.select(
      [gap, ...times.map(dialect.send), ...sentUnits],
      sql`WHERE ${anyOf(strays)} LIMIT 1`,
    );
    sample.push(...[first, earlier, later].map((cell) => [cell, ...unit]));
    timeline = judge(sample);
    const finer = known ?? timeline.findStep();
    if (JSON.stringify(finer) !== JSON.stringify(step)) step = finer;
    else if (apart !== null && Number(apart) === 0)
      throw judge([[later, ...unit]]).repeated(0, dialect.receive(earlier), dialect.receive(later));
    else throw uneven(design);
  }
}

function uneven({ spec }: Design): LeastsqError {
  return new LeastsqError("BAD_VALUE", "The times are not whole steps apart.", {
    place: { column: spec.time },
    remedy: "Number the periods in a column of a view.",
  });
}
