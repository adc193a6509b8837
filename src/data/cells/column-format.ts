import { cleanText, looseText } from "../fields.ts";
import type { ReadOptions } from "../read-options.ts";
import type { Field } from "../source.ts";
import type { DateOrder } from "./dates.ts";
import { type Evidence, examine } from "./evidence.ts";
import type { MissingOptions } from "./missing.ts";
import type { DecimalMark } from "./numbers.ts";

export { PLACEHOLDER, typeOfCell } from "./evidence.ts";

/** A field, and how its cells are written. Plain data, so it can go to another thread. */
export interface ColumnFormat extends Field, MissingOptions {
  /** Undefined where nothing showed it: a point is then a decimal mark, and a lone comma is an error. */
  readonly decimal?: DecimalMark;
  /** Undefined where nothing showed it: a date that depends on it is then an error. */
  readonly dateOrder?: DateOrder;
  /** A cell such as 1.234 whose point may separate thousands. Reading the column as numbers is an error. */
  readonly doubtful?: string;
  /** While `decimal` is undefined, a point may separate thousands. */
  readonly distrustsPoints?: boolean;
  /** The cells lie between semicolons, as they do where the comma is the decimal mark. */
  readonly semicolons?: boolean;
  /** The cells show the unit themselves. Otherwise it is the unit of every bare number. */
  readonly signed?: boolean;
  /** Some cells are written or formatted as 1:30:00 is. */
  readonly clocks?: boolean;
  /** The user gave `clock`. */
  readonly isClockGiven?: boolean;
  /** Every number so far is written like 1.200. A whole number further down would put the point in doubt. */
  readonly allPointed?: boolean;
  /** The dates are numbers such as 20231101. */
  readonly compact?: boolean;
  /** The numbers are codes such as 007, or too long for a double. */
  readonly coded?: boolean;
  /** How many distinct texts the sample held, other than numbers. */
  readonly words?: number;
  /** The file declares the column categorical, whatever its levels look like. */
  readonly categorical?: boolean;
}

/** Values looked at to decide the format of a column in memory. */
export const SAMPLE_SIZE = 1000;

/** Adds a cell unless it is a gap. A long run of the first value, such as "NA", leaves room for what follows. */
export function addToSample(sample: unknown[], cell: unknown): void {
  if (
    sample.length >= SAMPLE_SIZE ||
    cell === null ||
    cell === undefined ||
    cell === "" ||
    Number.isNaN(cell)
  )
    return;
  if (sample.length !== SAMPLE_SIZE / 2 || cell !== sample[0] || cell !== sample.at(-1)) sample.push(cell);
}

/** The cells that decide the format of a column in memory. */
export function sampleOf(rows: number, cellAt: (row: number) => unknown): unknown[] {
  const sample: unknown[] = [];
  for (let row = 0; row < rows && sample.length < SAMPLE_SIZE; row++) addToSample(sample, cellAt(row));
  return sample;
}

/**
 * Decides each column's format from a sample of its cells: text, or JavaScript values. A column's own evidence
 * comes first, then the rest of the table's. `options.delimiter` should be the one in use, even if detected.
 */
export function inferFormats(
  names: readonly string[],
  samples: readonly ArrayLike<unknown>[],
  options: ReadOptions = {},
): ColumnFormat[] {
  const columns = samples.map((sample) => examine(sample, options));
  const shown = <Choice extends keyof Evidence["votes"]>(...choices: Choice[]) =>
    choices.filter((choice) => columns.some(({ type, votes }) => type !== "text" && votes[choice] > 0));
  const marks = shown(".", ",");
  const orders = shown("dmy", "mdy");
  const groupsWithPoints = columns.some((column) => column.groupsWithPoints);
  const { na, keep, firstYear } = options;
  const semicolons = options.delimiter === ";";

  return columns.map((column, index) => {
    const { votes, pointed, clocks, showsHours, coded, words } = column;
    const compact =
      column.compact && !options.numeric?.some((name) => looseText(name) === looseText(names[index]));
    const type = compact ? "date" : column.type;
    let decimal = options.decimal ?? winner(votes, ".", ",");
    let doubtful: string | undefined;
    const distrustsPoints = semicolons || mayGroupThousands(column);
    if (!decimal) {
      if (marks.length === 1) decimal = marks[0];
      // Semicolons come from places that write 1.234 for a thousand. Elsewhere "1,2" may be a list, and proves little.
      if (decimal ? decimal === "," && !semicolons && !groupsWithPoints : distrustsPoints) doubtful = pointed;
    }
    const dateOrder =
      options.dateOrder ??
      winner(votes, "dmy", "mdy") ??
      (orders.length === 1 ? orders[0] : column.dottedDates ? "dmy" : undefined);
    const isPadded = column.endsInZero && column.places.size === 1;
    return {
      name: cleanText(names[index]),
      type,
      unit: type === "number" ? column.unit : undefined,
      decimal,
      places: isPadded ? [...column.places][0] : undefined,
      dateOrder,
      firstYear,
      doubtful,
      distrustsPoints,
      semicolons,
      signed: column.unit !== "",
      clocks,
      clock: clocks ? (options.clock ?? (showsHours ? "h:mm" : undefined)) : options.clock,
      isClockGiven: options.clock !== undefined,
      allPointed: pointed !== undefined && column.largestWhole === 0,
      compact,
      coded,
      words,
      na,
      keep,
    };
  });
}

/**
 * Whether 1.200 could be a thousand and more in a column that shows no decimal mark. Three decimals are written on
 * every number or else without their last zeros, so 5 beside 1.200 is a sign of it, and so is 850 beside 1.234.
 */
function mayGroupThousands({ largestWhole, endsInZero, ungrouped, pointed }: Evidence): boolean {
  return (!ungrouped || pointed !== undefined) && (largestWhole >= 100 || (largestWhole > 0 && endsInZero));
}

/** A column's format when it is read like one that a model or a summary was made from. Its own evidence comes first. */
export function formatLike(own: ColumnFormat, like: Field | undefined): ColumnFormat {
  if (!like) return own;
  // Where the delimiter suggests one mark and the model knows the other, 1.500 stays in doubt.
  const borrows = !own.decimal && like.decimal === (own.semicolons ? "," : ".");
  const read = {
    decimal: borrows ? like.decimal : own.decimal,
    doubtful: borrows ? undefined : own.doubtful,
    distrustsPoints: like.decimal === "," || own.distrustsPoints,
    places: like.places ?? (like.decimal ? undefined : own.places),
    dateOrder: own.dateOrder ?? like.dateOrder,
    firstYear: own.firstYear ?? like.firstYear,
    clock: own.isClockGiven ? own.clock : (like.clock ?? own.clock),
  };
  // Usually nothing differs, and a copy of every column's format would slow a small fit.
  const isSame = Object.keys(read).every(
    (key) => read[key as keyof typeof read] === own[key as keyof typeof read],
  );
  return isSame ? own : { ...own, ...read };
}

function winner<Choice extends string>(votes: Record<Choice, number>, first: Choice, second: Choice) {
  if (votes[first] + votes[second] === 0) return undefined;
  return votes[first] >= votes[second] ? first : second;
}
