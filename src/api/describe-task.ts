import type { Warning } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { type DecimalMark, readNumeral } from "../data/cells/numbers.ts";
import type { Batch, CellFault, Field, LabelColumn, Task } from "../data/source.ts";
import { pickColumn } from "../design/pick.ts";
import { type Sifted, sift, type Window } from "../design/sift.ts";
import { Subset } from "../design/subset.ts";
import { measurePairs, mergePairs, type PairFigures } from "./correlations.ts";
import { measure, mergeFigures, type NumberFigures } from "./number-figures.ts";

const MOST_EXAMPLES = 3;

export interface DescribeInput {
  readonly fields: readonly Field[];
  readonly decimal: DecimalMark;
  /** Its columns are requested after the others. */
  readonly subset?: string;
  /** The fields that are read, in the order requested, each with what the search for its quartiles wants. */
  readonly columns: readonly { readonly field: number; readonly windows: readonly Window[] }[];
  /** The columns to correlate. Absent after the first pass, when only quartiles are still wanted. */
  readonly paired?: readonly number[];
}

interface Tally {
  readonly count: number;
  /** Given up once there are too many, so a column of identifiers takes no memory. */
  readonly levels: Map<string, number> | null;
}

/** The cells of a column that could not be read. */
interface Unreadable {
  readonly count: number;
  readonly examples: readonly string[];
  /** What a fit would say of the first. */
  readonly reason: Pick<Warning, "message" | "options">;
}

/** A column whose first rows were empty has numbers and a tally, since its type is known only at the end. */
export interface ColumnFigures {
  readonly numbers?: NumberFigures;
  readonly tally?: Tally;
  readonly unreadable?: Unreadable;
}

export interface Figures {
  readonly rows: number;
  readonly excluded: number;
  readonly columns: readonly ColumnFigures[];
  readonly pairs: readonly PairFigures[];
}

interface BatchFigures {
  readonly figures?: Figures;
  readonly sifted: readonly Sifted[];
}

export function describeTask(input: DescribeInput): Task<BatchFigures> {
  const { fields, decimal, paired } = input;
  const subset = input.subset === undefined ? undefined : new Subset(input.subset, fields);
  const run = (batch: Batch): BatchFigures => {
    const { length, columns, faults = [] } = subset ? rowsIn(subset, batch, input.columns.length) : batch;
    const values = columns.map((column, at) => {
      if (!("codes" in column)) return column;
      return fields[input.columns[at].field].type === "empty" ? numbersAmong(column, decimal) : undefined;
    });
    const sifted = values.map((numbers, at) => (numbers ? sift(numbers, input.columns[at].windows) : []));
    if (!paired) return { sifted };
    const faultsByColumn = columns.map((): CellFault[] => []);
    for (const fault of faults) faultsByColumn[fault.column].push(fault);
    const figures = columns.map((column, at) => ({
      numbers: values[at] && measure(values[at], length),
      tally: "codes" in column ? tallyLevels(column, length) : undefined,
      unreadable: countFaults(faultsByColumn[at]),
    }));
    const pairs = measurePairs(
      paired.map((at) => values[at] as Float64Array),
      paired.map((at) => figures[at].numbers as NumberFigures),
    );
    return { sifted, figures: { rows: length, excluded: batch.length - length, columns: figures, pairs } };
  };
  return { portable: { name: "describe", input }, run };
}

/** The first `width` columns on the rows of a subset. A cell that cannot be read meets no condition. */
function rowsIn(subset: Subset, batch: Batch, width: number): Pick<Batch, "length" | "columns" | "faults"> {
  const { picks, truths } = subset.select({ ...batch, faults: undefined }, batch.columns.slice(width));
  return {
    length: picks.length,
    columns: batch.columns.slice(0, width).map((column) => pickColumn(column, picks)),
    faults: batch.faults?.filter(({ row, column }) => column < width && truths[row] === 1),
  };
}

/** The figures of two runs of rows. The first's are used up. */
export function addFigures(first: Figures, second: Figures): Figures {
  const add = <Part>(one: Part | undefined, other: Part | undefined, merge: (a: Part, b: Part) => Part) =>
    one && other ? merge(one, other) : (one ?? other);
  return {
    rows: first.rows + second.rows,
    excluded: first.excluded + second.excluded,
    columns: first.columns.map(({ numbers, tally, unreadable }, at) => ({
      numbers: add(numbers, second.columns[at].numbers, mergeFigures),
      tally: add(tally, second.columns[at].tally, addTally),
      unreadable: add(unreadable, second.columns[at].unreadable, addUnreadable),
    })),
    pairs: first.pairs.map((pair, at) => mergePairs(pair, second.pairs[at])),
  };
}

function countFaults(faults: readonly CellFault[]): Unreadable | undefined {
  if (faults.length === 0) return undefined;
  const { problem, remedy, options } = faults[0].error({});
  const examples = [...new Set(faults.map(({ text }) => text))].slice(0, MOST_EXAMPLES);
  return { count: faults.length, examples, reason: { message: `${problem} ${remedy}`, options } };
}

function addUnreadable(first: Unreadable, second: Unreadable): Unreadable {
  const examples = [...new Set([...first.examples, ...second.examples])].slice(0, MOST_EXAMPLES);
  return { count: first.count + second.count, examples, reason: first.reason };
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
