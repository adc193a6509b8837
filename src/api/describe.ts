import type { Warning } from "../core/error.ts";
import { checkOptions, isText } from "../core/options.ts";
import { countOf, quote } from "../core/text.ts";
import { plainField } from "../data/fields.ts";
import type { ColumnRequest, Field, FieldType, Source } from "../data/source.ts";
import { QuantileSearch } from "../design/quantiles.ts";
import { Subset } from "../design/subset.ts";
import { type Figure, figure } from "../inference/result.ts";
import { correlationOf } from "./correlations.ts";
import { addFigures, type ColumnFigures, describeTask, type Figures } from "./describe-task.ts";

/** How many values the searches for quartiles hold between them. */
const HELD_VALUES = 2 ** 22;
/** The work of correlations grows with the square of the columns. */
const MOST_CORRELATED = 50;

export interface ColumnDescription {
  readonly name: string;
  readonly type: FieldType;
  /** Cells that hold a value. */
  readonly count: number;
  readonly missing: number;
  /** Cells that are neither, with the texts of the first few. Absent if there are none. */
  readonly unreadable?: { readonly count: number; readonly examples: readonly string[] };
  /** A currency sign, "%", "fraction" for a workbook's percent format, or "s" for times. Absent if there is none. */
  readonly unit?: string;
  /** The figures from here to `max` are for numbers and dates. Dates are in days since 1970. */
  readonly mean: Figure;
  /** The sample standard deviation, which divides by count − 1. */
  readonly deviation: Figure;
  readonly min: Figure;
  /** The quartiles are exact, and as R's `quantile` interpolates them. */
  readonly lowerQuartile: Figure;
  readonly median: Figure;
  readonly upperQuartile: Figure;
  readonly max: Figure;
  /** For text and booleans, commonest first; `null` where there are more than a model may have. */
  readonly levels?: readonly { readonly level: string; readonly count: number }[] | null;
}

/** Everything that `leastsq describe --json` prints. */
export interface Description {
  readonly rows: number;
  /** With a subset: the rows left out, because they fail its condition or lack a value that it needs. */
  readonly excluded?: number;
  readonly columns: readonly ColumnDescription[];
  /** Pearson's r among the first 50 columns of numbers or dates, each pair on the rows that have both. */
  readonly correlations: {
    readonly columns: readonly string[];
    readonly matrix: readonly (readonly Figure[])[];
  };
  /** The first rows as written. */
  readonly preview: Source["preview"];
  readonly warnings: readonly Warning[];
}

export interface DescribeOptions {
  /** Describes only the rows where this holds, such as "year < 2009". */
  readonly subset?: string;
}

/**
 * Counts, figures and levels of every column, and the correlations, in bounded memory. No cell stops it.
 * A large table is read twice, for its quartiles.
 *
 * @example
 * const { rows, columns } = await describeSource(await openSource(file));
 */
export async function describeSource(source: Source, options: DescribeOptions = {}): Promise<Description> {
  checkOptions(options, { subset: isText });
  const { fields, preview } = source;
  const { subset } = options;
  const conditions = subset === undefined ? [] : new Subset(subset, fields).request(fields);
  const numeric = [...fields.keys()].filter((field) => isNumeric(fields[field]));
  const paired = numeric.filter((field) => !fields[field].incidental).slice(0, MOST_CORRELATED);
  const isSearched = (field: Field) => isNumeric(field) || field.type === "empty";
  const size = {
    capacity: Math.floor(HELD_VALUES / fields.filter(isSearched).length),
    rows: source.estimatedRows,
  };
  const searches = fields.map((field) =>
    isSearched(field) ? new QuantileSearch([0.25, 0.5, 0.75], size) : undefined,
  );

  const pass = async (wanted: readonly number[], isFirst: boolean) => {
    const task = describeTask({
      fields: fields.map(plainField),
      decimal: source.dialect?.decimal ?? ".",
      columns: wanted.map((field) => ({ field, windows: searches[field]?.windows ?? [] })),
      subset,
      paired: isFirst ? paired : undefined,
    });
    const columns = [...wanted.map((field) => requestColumn(fields[field], field)), ...conditions];
    let total: Figures | undefined;
    for await (const { figures, sifted } of source.run(
      { columns, batchRows: 1024, tolerant: true, again: true },
      task,
    )) {
      if (figures) total = total ? addFigures(total, figures) : figures;
      for (const [at, field] of wanted.entries()) searches[field]?.add(sifted[at]);
    }
    for (const field of wanted) searches[field]?.endPass();
    return total;
  };
  const { rows = 0, excluded = 0, columns = [], pairs = [] } = (await pass([...fields.keys()], true)) ?? {};
  const warnings = [...source.warnings(), ...fields.flatMap((field, at) => warn(field, columns[at]))];
  const unfinished = () => [...fields.keys()].filter((field) => searches[field]?.done === false);
  while (unfinished().length > 0) await pass(unfinished(), false);

  const correlation = (first: number, second: number): Figure => {
    if (first < second) return correlation(second, first);
    if (first === second) return columns[paired[first]]?.numbers?.norm ? 1 : null;
    const pair = pairs[(first * (first - 1)) / 2 + second];
    return pair ? figure(correlationOf(pair)) : null;
  };
  return {
    rows,
    ...(subset !== undefined && { excluded }),
    columns: fields.map((field, at) => describeColumn(field, columns[at] ?? {}, rows, searches[at])),
    correlations: {
      columns: paired.map((field) => fields[field].name),
      matrix: paired.map((_, first) => paired.map((_, second) => correlation(first, second))),
    },
    preview,
    warnings,
  };
}

function isNumeric({ type }: Field): boolean {
  return type === "number" || type === "date";
}

function requestColumn(like: Field, field: number): ColumnRequest {
  const { type } = like;
  return { field, type: type === "empty" ? "text" : type, as: isNumeric(like) ? "number" : "label" };
}

function describeColumn(
  field: Field,
  { numbers, tally, unreadable }: ColumnFigures,
  rows: number,
  search?: QuantileSearch,
): ColumnDescription {
  const numeric = numbers ? numbers.count + numbers.infinite : 0;
  const count = tally?.count ?? numeric;
  const type = field.type !== "empty" || count === 0 ? field.type : numeric === count ? "number" : "text";
  const counts = {
    name: field.name,
    type,
    count,
    missing: rows - count - (unreadable?.count ?? 0),
    ...(unreadable && { unreadable: { count: unreadable.count, examples: unreadable.examples } }),
    ...(field.unit && { unit: field.unit }),
  };
  const blank = {
    ...counts,
    mean: null,
    deviation: null,
    min: null,
    lowerQuartile: null,
    median: null,
    upperQuartile: null,
    max: null,
  };
  if (tally && (type === "text" || type === "boolean")) {
    const levels = tally.levels && Array.from(tally.levels, ([level, count]) => ({ level, count }));
    return {
      ...blank,
      levels: levels?.sort((a, b) => b.count - a.count || (a.level < b.level ? -1 : 1)) ?? null,
    };
  }
  if (!numbers?.count || !search) return blank;
  const [lowerQuartile, median, upperQuartile] = search.quantiles().map(figure);
  return {
    ...counts,
    mean: figure(numbers.origin + numbers.offset),
    deviation: figure(numbers.norm / Math.sqrt(numbers.count - 1)),
    min: figure(numbers.min),
    lowerQuartile,
    median,
    upperQuartile,
    max: figure(numbers.max),
  };
}

function warn({ name }: Field, { numbers, unreadable }: ColumnFigures = {}): Warning[] {
  const warnings: Warning[] = [];
  if (unreadable) {
    const { count, reason } = unreadable;
    const message = `Column ${quote(name)} has ${countOf(count, "cell")} that a fit would refuse. ${reason.message}`;
    warnings.push({ ...reason, code: "UNREADABLE_CELLS", message });
  }
  if (numbers?.infinite) {
    const values = countOf(numbers.infinite, "infinite value");
    const message = `Column ${quote(name)} has ${values}, left out of its figures. A fit refuses infinities.`;
    warnings.push({ code: "INFINITE_VALUES", message });
  }
  return warnings;
}
