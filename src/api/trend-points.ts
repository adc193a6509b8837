import { LeastsqError } from "../core/error.ts";
import { isList } from "../core/options.ts";
import { quote, suggest } from "../core/text.ts";
import { type ColumnFormat, inferFormats, sampleOf } from "../data/cells/column-format.ts";
import { DAY } from "../data/cells/dates.ts";
import { HeldSource } from "../data/held-source.ts";
import type { SyncSource } from "../data/source.ts";

/** Where a point keeps a value: under a key, at a position, or as a function finds it. */
export type Accessor<Point> = string | number | ((point: Point, index: number) => unknown);

type Reader = (point: never, index: number) => unknown;
type Cells = Readonly<Record<string | number, unknown>>;

/** Points as a table with the columns x and y. Each batch is copied as it is needed. */
export function pointSource<Point>(
  points: readonly Point[],
  x?: Accessor<Point>,
  y?: Accessor<Point>,
): SyncSource {
  if (!Array.isArray(points)) {
    throw new LeastsqError("BAD_SHAPE", `The points are ${quote(points)}, not an array.`, {
      remedy: "Pass pairs such as [[1, 2], [2, 5]], or one object for each point.",
    });
  }
  const defaults = isList(points[0]) ? [0, 1] : ["x", "y"];
  const accessors = [x ?? defaults[0], y ?? defaults[1]];
  const readers = accessors.map((accessor) => readerOf(points, accessor));
  const cellAt = (field: number, row: number) => {
    if (typeof points[row] === "object" && points[row] !== null)
      return readers[field](points[row] as never, row);
    throw new LeastsqError("BAD_SHAPE", `The point is ${quote(points[row])}, not a pair or an object.`, {
      place: { row: row + 1 },
      remedy: "Give each point as [x, y], or as an object that has both.",
    });
  };
  const formats = ["x", "y"].map((name, field) => formatOf(name, points.length, (row) => cellAt(field, row)));
  const isDate = formats[0].type === "date";
  const arePairs = !isDate && accessors[0] === 0 && accessors[1] === 1;
  return new HeldSource(formats, points.length, (requests) => {
    let buffers: Float64Array[] | undefined;
    return (from, length) => {
      buffers ??= [new Float64Array(length), new Float64Array(length)];
      const [xs, ys] = buffers.map((buffer) => buffer.subarray(0, length));
      const copied = arePairs
        ? copyPairs(points, from, xs, ys)
        : copyPoints(points, from, xs, ys, readers, isDate);
      return requests.map(({ field }) =>
        copied ? [xs, ys][field] : Array.from({ length }, (_, row) => cellAt(field, from + row)),
      );
    };
  });
}

function readerOf<Point>(points: readonly Point[], accessor: Accessor<Point>): Reader {
  if (typeof accessor === "function") return accessor;
  const [first] = points;
  if (typeof first === "object" && first !== null && !points.some((point) => accessor in Object(point))) {
    throw new LeastsqError("UNKNOWN_COLUMN", `No point has the key ${quote(accessor)}.`, {
      remedy: `${suggest(String(accessor), Object.keys(first))} The options x and y name the two keys.`,
      value: accessor,
    });
  }
  return (point: Cells) => point[accessor];
}

/** Dates stay dates. Anything else must be a number, so that stray text is an error and never a level. */
function formatOf(name: string, rows: number, cellAt: (row: number) => unknown): ColumnFormat {
  if (rows === 0 || typeof cellAt(0) === "number") return { name, type: "number" };
  const [format] = inferFormats([name], [sampleOf(rows, cellAt)], {});
  return format.type === "number" || (format.type === "date" && name === "x")
    ? format
    : { name, type: "number" };
}

/** Returns whether every cell was a number. If not, the batch must be read cell by cell. */
function copyPairs(points: readonly unknown[], from: number, xs: Float64Array, ys: Float64Array): boolean {
  for (let row = 0; row < xs.length; row++) {
    const pair = points[from + row] as Cells | undefined | null;
    if (pair === undefined || pair === null) return false;
    const x = pair[0];
    const y = pair[1];
    if (typeof x !== "number" || typeof y !== "number") return false;
    xs[row] = x;
    ys[row] = y;
  }
  return true;
}

function copyPoints(
  points: readonly unknown[],
  from: number,
  xs: Float64Array,
  ys: Float64Array,
  [readX, readY]: readonly Reader[],
  isDate: boolean,
): boolean {
  for (let row = 0; row < xs.length; row++) {
    const point = points[from + row] as never;
    if (typeof point !== "object" || point === null) return false;
    const cell = readX(point, from + row);
    const x = isDate ? cell instanceof Date && cell.getTime() / DAY : cell;
    const y = readY(point, from + row);
    if (typeof x !== "number" || typeof y !== "number") return false;
    xs[row] = x;
    ys[row] = y;
  }
  return true;
}
