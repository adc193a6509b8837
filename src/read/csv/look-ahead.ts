import { LIMITS } from "../../core/limits.ts";
import { type ColumnFormat, inferFormats } from "../../data/cells/column-format.ts";
import { NO_POINT } from "../../data/cells/numbers.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { ScannedColumn, Scanner } from "../../wasm/scanner.ts";
import { headOf } from "../bytes.ts";
import type { Input } from "../input.ts";
import { isOpen } from "../open-format.ts";
import { decodeLoosely, unquote } from "./cells.ts";
import type { Head } from "./head.ts";
import { finishLine } from "./pieces.ts";

const LOOK_AHEAD_BYTES = 2 ** 22;
/** Shared among the columns in doubt. */
const MOST_CELLS = 4000;

/** The columns' formats, after a longer look at those that the first rows left open. */
export async function settleFormats(
  scanner: Scanner,
  input: Input,
  head: Head,
  options: ReadOptions,
): Promise<readonly ColumnFormat[]> {
  const { formats, rows, delimiter, offset } = head;
  const cellsAt = (field: number) => rows.map((row) => row[field]);
  const open = [...formats.keys()].filter((field) => isOpen(formats[field], () => cellsAt(field)));
  if (open.length === 0 || rows.length * head.bytesPerRow >= (head.inputBytes ?? Infinity) - offset - 1)
    return formats;

  const top = await headOf(input, offset + LOOK_AHEAD_BYTES);
  const data = top.subarray(offset);
  const start = scanner.reserve(data.length);
  scanner.bytes.set(data, start);
  const end = start + data.length;
  // The scan leaves out an unfinished last row. Faults are left for the pass to report.
  scanner.select(
    start,
    data.length < LOOK_AHEAD_BYTES ? finishLine(scanner.bytes, start, end) : end,
    delimiter,
  );
  const { columns } = scanner.scan({
    width: formats.length,
    columns: open.map((field) => ({ field, point: formats[field].type === "number" ? NO_POINT : undefined })),
    longestLine: LIMITS.lineBytes,
    hashIsComment: formats[0].type !== "text",
    echo: false,
  });

  const samples = formats.map((_, field) => cellsAt(field));
  for (const [at, column] of columns.entries()) {
    const { codeCount, bytesOf } = column;
    const step = Math.ceil(codeCount / Math.max(20, MOST_CELLS / open.length));
    for (let code = 0; code < codeCount; code += step) {
      samples[open[at]].push(unquote(decodeLoosely(bytesOf(code))));
    }
    // Whole numbers bear on what a point means: 850 beside 1.200.
    const whole = largestWhole(column);
    if (whole > 0 && !formats[open[at]].distrustsPoints) samples[open[at]].push(String(whole));
  }
  if (open.every((field) => samples[field].length === rows.length)) return formats;
  const settled = inferFormats(
    formats.map(({ name }) => name),
    samples,
    { ...options, delimiter },
  );
  return formats.map((format, field) => {
    const isSettled =
      open.includes(field) &&
      (format.type === "empty" ||
        format.type === "text" ||
        format.compact ||
        format.type === settled[field].type);
    return isSettled ? { ...format, ...settled[field] } : format;
  });
}

/** The largest number below a thousand that the kernel read itself. */
function largestWhole({ values, list }: ScannedColumn): number {
  let largest = 0;
  for (let row = 0, next = 0; values && row < values.length; row++) {
    if (list[next] === row) next++;
    else if (values[row] > largest && values[row] < 1000) largest = values[row];
  }
  return Math.floor(largest);
}
