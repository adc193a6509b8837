import type { Warning } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { countOf, quote } from "../core/text.ts";
import { type DecimalMark, readNumeral } from "../data/cells/numbers.ts";
import type { ColumnRequest, Field, FieldType, LabelColumn, Source, Task } from "../data/source.ts";
import { type Figure, figure } from "../inference/result.ts";
import { measure, mergeFigures, type NumberFigures } from "./number-figures.ts";

export interface ColumnDescription {
  readonly name: string;
  readonly type: FieldType;
  /** Cells that hold a value. */
  readonly count: number;
  readonly missing: number;
  /** These four are for numbers and dates. Dates are in days since 1970. */
  readonly mean: Figure;
  /** The sample standard deviation, which divides by count − 1. */
  readonly deviation: Figure;
  readonly min: Figure;
  readonly max: Figure;
  /** For text and booleans, commonest first; `null` where there are more than a model may have. */
  readonly levels?: readonly { readonly level: string; readonly count: number }[] | null;
}

/** Everything that `leastsq describe --json` prints. */
export interface Description {
  readonly rows: number;
  readonly columns: readonly ColumnDescription[];
  /** The first rows as written. */
  readonly preview: Source["preview"];
  readonly warnings: readonly Warning[];
}

export interface DescribeInput {
  readonly types: readonly FieldType[];
  readonly decimal: DecimalMark;
}

interface Tally {
  readonly count: number;
  /** Given up once there are too many, so a column of identifiers takes no memory. */
  readonly levels: Map<string, number> | null;
}

/** A column whose first rows were empty has both, since its type is known only at the end. */
interface ColumnFigures {
  numbers?: NumberFigures;
  tally?: Tally;
}

interface Figures {
  readonly rows: number;
  readonly columns: readonly ColumnFigures[];
}

/**
 * Counts, means, deviations, ranges and levels of every column, from one pass in constant memory.
 *
 * @example
 * const { rows, columns } = await describeSource(await openSource(file));
 */
export async function describeSource(source: Source): Promise<Description> {
  const { fields, preview } = source;
  const request = { columns: fields.map(requestColumn), batchRows: 1024 };
  const task = describeTask({
    types: fields.map(({ type }) => type),
    decimal: source.dialect?.decimal ?? ".",
  });
  const totals = fields.map((): ColumnFigures => ({}));
  let rows = 0;
  for await (const part of source.run(request, task)) {
    rows += part.rows;
    part.columns.forEach(({ numbers, tally }, index) => {
      const total = totals[index];
      if (numbers) total.numbers = total.numbers ? mergeFigures(total.numbers, numbers) : numbers;
      if (tally) total.tally = total.tally ? addTally(total.tally, tally) : tally;
    });
  }
  return {
    rows,
    columns: fields.map((field, index) => describeColumn(field, totals[index], rows)),
    preview,
    warnings: [...source.warnings(), ...fields.flatMap((field, index) => warn(field, totals[index]))],
  };
}

export function describeTask(input: DescribeInput): Task<Figures> {
  const { types, decimal } = input;
  return {
    portable: { name: "describe", input },
    run: ({ columns, length }) => ({
      rows: length,
      columns: columns.map((column, index) => {
        if (!("codes" in column)) return { numbers: measure(column, length) };
        const numbers = types[index] === "empty" ? measure(numbersAmong(column, decimal), length) : undefined;
        return { numbers, tally: tallyLevels(column, length) };
      }),
    }),
  };
}

function requestColumn({ type }: Field, field: number): ColumnRequest {
  return {
    field,
    type: type === "empty" ? "text" : type,
    as: type === "number" || type === "date" ? "number" : "label",
  };
}

function numbersAmong({ codes, labels }: LabelColumn, decimal: DecimalMark): Float64Array {
  const numbers = labels.map((label) => readNumeral(label)?.[decimal] ?? NaN);
  return Float64Array.from(codes, (code) => (code < 0 ? NaN : numbers[code]));
}

function tallyLevels({ codes, labels }: LabelColumn, length: number): Tally {
  const counts = new Int32Array(labels.length);
  let count = 0;
  let distinct = 0;
  for (let row = 0; row < length; row++) {
    if (codes[row] < 0) continue;
    count++;
    if (counts[codes[row]]++ === 0) distinct++;
  }
  if (distinct > LIMITS.levels) return { count, levels: null };
  const levels = new Map<string, number>();
  counts.forEach((uses, code) => {
    if (uses > 0) levels.set(labels[code], uses);
  });
  return { count, levels };
}

function addTally(total: Tally, part: Tally): Tally {
  const count = total.count + part.count;
  const { levels } = total;
  if (levels === null || part.levels === null) return { count, levels: null };
  for (const [level, uses] of part.levels) levels.set(level, (levels.get(level) ?? 0) + uses);
  return { count, levels: levels.size > LIMITS.levels ? null : levels };
}

function describeColumn(field: Field, { numbers, tally }: ColumnFigures, rows: number): ColumnDescription {
  const numeric = numbers ? numbers.count + numbers.infinite : 0;
  const count = tally?.count ?? numeric;
  const type = field.type !== "empty" || count === 0 ? field.type : numeric === count ? "number" : "text";
  const counts = { name: field.name, type, count, missing: rows - count };
  const blank = { ...counts, mean: null, deviation: null, min: null, max: null };
  if (tally && (type === "text" || type === "boolean")) {
    const levels = tally.levels && Array.from(tally.levels, ([level, count]) => ({ level, count }));
    return {
      ...blank,
      levels: levels?.sort((a, b) => b.count - a.count || (a.level < b.level ? -1 : 1)) ?? null,
    };
  }
  if (!numbers?.count) return blank;
  return {
    ...counts,
    mean: figure(numbers.origin + numbers.offset),
    deviation: figure(numbers.norm / Math.sqrt(numbers.count - 1)),
    min: figure(numbers.min),
    max: figure(numbers.max),
  };
}

function warn({ name }: Field, { numbers }: ColumnFigures): Warning[] {
  if (!numbers?.infinite) return [];
  const values = countOf(numbers.infinite, "infinite value");
  const message = `Column ${quote(name)} has ${values}, left out of its figures. A fit refuses infinities.`;
  return [{ code: "INFINITE_VALUES", message }];
}
