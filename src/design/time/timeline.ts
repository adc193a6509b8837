import { advice, option } from "../../core/advice.ts";
import { LeastsqError, type Warning, warning } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { countOf, formatCount, quote, quoteList } from "../../core/text.ts";
import { formatDate } from "../../data/cells/dates.ts";
import { withRoom } from "../../data/keys/arrays.ts";
import { KeyIndex, type KeyPart } from "../../data/keys.ts";
import type { Field, Store } from "../../data/source.ts";
import { SortedSpool } from "../../run/spool.ts";
import {
  describeStep,
  greatestDivisor,
  type Neighbours,
  stepOfDates,
  stepOfFractions,
  type TimeStep,
  UNIT_STEP,
} from "./step.ts";

/** A record starts with its unit's number and its time. The caller's values follow. */
export const UNIT = 0;
export const TIME = 1;
export const PAYLOAD = 2;

export interface TimeRoles {
  /** Without one, the rows of a unit are one step apart, in the order they come. */
  readonly time?: Pick<Field, "name" | "type">;
  /** The columns that tell the units apart; none for a single series. */
  readonly panel: readonly string[];
  readonly createStore?: () => Store;
}

/** Puts rows in order of time within their units, and finds the step of time. */
export class Timeline {
  readonly records: SortedSpool;
  /** Rows added. */
  count = 0;
  /** Where there is no time, the rows of the longest unit. */
  longest = 0;
  readonly #roles: TimeRoles;
  readonly #units?: KeyIndex;
  #lengths = new Float64Array(1);
  #firstTime = Number.NaN;
  /** The greatest common divisor of the differences between times; NaN once a time is not whole. */
  #divisor = 0;

  constructor(roles: TimeRoles, payload: number) {
    const { panel, createStore } = roles;
    this.#roles = roles;
    this.records = new SortedSpool(PAYLOAD + payload, createStore);
    const exceeded = () =>
      new LeastsqError("LIMIT", `The panel has more than ${formatCount(LIMITS.clusters)} units.`, {
        place: { column: panel[0] },
        remedy: "Check that this column names the units, or fit a sample of them.",
      });
    if (panel.length > 0) this.#units = new KeyIndex(panel.length, { most: LIMITS.clusters, exceeded });
  }

  /** Fills in the records' units and times, none of which may be missing, and keeps the array. */
  add(records: Float64Array, key: KeyPart, times: Float64Array | undefined): void {
    const { width } = this.records;
    const rows = records.length / width;
    const units = this.#units?.add(key) ?? new Int32Array(rows);
    const stamps = times ?? this.#number(units);
    for (let row = 0; row < rows; row++) {
      records[row * width + UNIT] = units[row];
      records[row * width + TIME] = stamps[row];
    }
    if (times) this.#divide(times);
    this.count += rows;
    this.records.add(records);
  }

  /** Whole numbers step by the greatest common divisor of their differences, as in fixest. */
  findStep(): TimeStep {
    const { time } = this.#roles;
    if (!time) return UNIT_STEP;
    if (time.type !== "date" && this.#divisor >= 0) return { size: this.#divisor || 1, slack: 0 };
    const step = (time.type === "date" ? stepOfDates : stepOfFractions)(this.#neighbours);
    if (step) return step;
    throw this.#uneven("The times are not evenly spaced, so one step of time has no length.");
  }

  /** The error for two neighbours that are less than a step apart. `where` names the other row. */
  repeated(unit: number, earlier: number, later: number, where = "", place = {}): LeastsqError {
    const { time } = this.#roles;
    const spell = time?.type === "date" ? formatDate : String;
    const fault =
      earlier === later
        ? `The time ${spell(later)} occurs twice`
        : `The times ${spell(earlier)} and ${spell(later)} fall in one step of time`;
    const within = this.#units ? ` in the unit ${quoteList(this.#units.labels(unit))}` : "";
    return new LeastsqError("BAD_VALUE", `${fault}${within}${where}.`, {
      place: { ...place, column: time?.name },
      value: later,
      remedy: this.#units
        ? "Keep one row for each unit and time."
        : advice`Keep one row for each time, or name the column of units with ${option("panel")}.`,
    });
  }

  /** The error for times so scattered that no row is within `reach` steps of another. */
  scattered(step: TimeStep, reach: number): LeastsqError {
    return this.#uneven(
      `One step of time is ${this.#describe(step)}, and no two rows of a unit are within ${countOf(reach, "step")}.`,
    );
  }

  /** What a reader would not assume: an unusual step, and `gaps` places where a unit skips some steps. */
  warnings(step: TimeStep, gaps: number, consequence: string): Warning[] {
    const { time } = this.#roles;
    if (!time) return [];
    const steps = `${quote(time.name)} advances in steps of ${this.#describe(step)}`;
    const notes: Warning[] = [];
    if (step.weekStart !== undefined) {
      notes.push(
        warning("TIME_STEP", `${steps}: no row is on a weekend, so each week follows on from the last.`),
      );
    } else if (step.slack === 0 && step.size !== 1) {
      notes.push(warning("TIME_STEP", `${steps}, so that is the length of one lag.`));
    }
    if (gaps > 0)
      notes.push(warning("TIME_GAPS", `${steps} and has ${countOf(gaps, "gap")}. ${consequence}`));
    return notes;
  }

  #describe(step: TimeStep): string {
    return describeStep(step, this.#roles.time?.type === "date");
  }

  #uneven(problem: string): LeastsqError {
    return new LeastsqError("BAD_VALUE", problem, {
      place: { column: this.#roles.time?.name },
      remedy: advice`Number the periods in a column, or sort the rows and leave out ${option("time")}.`,
    });
  }

  #number(units: Int32Array): Float64Array {
    const lengths = withRoom(this.#lengths, this.#units?.count ?? 1);
    this.#lengths = lengths;
    const times = new Float64Array(units.length);
    for (let row = 0; row < units.length; row++) {
      times[row] = ++lengths[units[row]];
      if (times[row] > this.longest) this.longest = times[row];
    }
    return times;
  }

  #divide(times: Float64Array): void {
    if (this.count === 0) this.#firstTime = times[0];
    let divisor = this.#divisor;
    for (let row = 0; row < times.length && divisor >= 0; row++) {
      if (!Number.isInteger(times[row])) divisor = Number.NaN;
      else if (divisor !== 1) divisor = greatestDivisor(Math.abs(times[row] - this.#firstTime), divisor);
    }
    this.#divisor = divisor;
  }

  /** Repeated times are passed over here. They are refused once the step is known. */
  readonly #neighbours: Neighbours = (visit) => {
    const { width } = this.records;
    let unit = -1;
    let time = 0;
    let opensUnit = true;
    for (const block of this.records.blocks()) {
      for (let at = 0; at < block.length; at += width) {
        if (block[at + UNIT] !== unit) opensUnit = true;
        else if (block[at + TIME] > time) {
          if (!visit(time, block[at + TIME], opensUnit)) return false;
          opensUnit = false;
        }
        unit = block[at + UNIT];
        time = block[at + TIME];
      }
    }
    return true;
  };
}
