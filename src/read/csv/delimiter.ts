import { LeastsqError } from "../../core/error.ts";
import { quote } from "../../core/text.ts";
import { typeOfCell } from "../../data/cells/column-format.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { cellsOf, SPACES } from "./cells.ts";
import { oneColumnOrMore } from "./faults.ts";

/** Where all else is equal the first wins: commas and spaces also occur within cells. */
const CANDIDATES = ["\t", ";", "|", ","];
const RECORDS_COUNTED = 150;
const RECORDS_READ = 4;
const CELLS_READ = 20;
const HASH = 35;

/** How the top of a file looks under one delimiter. */
interface Trial {
  readonly delimiter: string;
  /** The share of records that have the commonest number of cells, other than one. */
  readonly agreement: number;
  /** The first record is one cell, and the second is several that are no names. */
  readonly isTitled: boolean;
  /** The cells of the last few records. */
  readonly cells: readonly string[];
}

/** The delimiter as the scanner takes it: one ASCII character that cannot be part of a number. */
export function checkDelimiter(given: string): string {
  const delimiter = given === "\\t" || given === "tab" ? "\t" : given;
  if (delimiter.length === 1 && delimiter < "\x80" && !/[\w\0\r\n".+-]/.test(delimiter)) return delimiter;
  throw new LeastsqError("BAD_OPTION", `The delimiter is ${quote(given)}.`, {
    remedy:
      'It must be one ASCII character that is no quote and no part of a word or number, such as ";" or "\\t".',
    value: given,
  });
}

/** Chooses the delimiter of `text`. `split` gives its first records under one, as edges within `bytes`. */
export function sniffDelimiter(
  text: Uint8Array,
  bytes: Uint8Array,
  split: (delimiter: string, most: number) => Uint32Array[],
  options: ReadOptions,
  file: string,
): string {
  const attempt = (delimiter: string) => judge(bytes, split(delimiter, RECORDS_COUNTED), delimiter);
  const trials = CANDIDATES.filter((delimiter) => text.includes(delimiter.charCodeAt(0))).map(attempt);
  // Most files hold just one candidate, as often on every line.
  if (trials.length === 1 && trials[0].agreement === 1 && !text.includes(32) && !options.decimal)
    return trials[0].delimiter;
  const best = trials
    .filter(({ agreement }) => agreement >= 0.2)
    .sort((a, b) => b.agreement - a.agreement || countMiscut(a) - countMiscut(b))
    .at(0);
  if (best?.delimiter === "," && (options.decimal === "," || best.isTitled)) {
    const whole = attempt(";");
    if (isOneNumberALine(whole)) {
      if (options.decimal === ",") return ";";
      throw oneColumnOrMore(whole.cells.at(-1), file);
    }
  }
  if (best && best.agreement > 0.5 && countMiscut(best) === 0) return best.delimiter;

  const spaced = attempt(SPACES);
  // Words with spaces between them are more likely one column of text.
  const isTable =
    spaced.agreement >= 0.2 && spaced.cells.some((cell) => typeOfCell(cell, options) === "number");
  if (!best) return isTable ? SPACES : ",";
  const isCleaner = spaced.agreement >= best.agreement && countMiscut(spaced) < countMiscut(best);
  return isTable && (isCleaner || spaced.agreement > 2 * best.agreement) ? SPACES : best.delimiter;
}

function judge(bytes: Uint8Array, all: readonly Uint32Array[], delimiter: string): Trial {
  const plain = all.filter((edges) => bytes[edges[0] + 1] !== HASH);
  const records = plain.length > 1 ? plain : all;
  const counts = new Map<number, number>();
  for (const edges of records) {
    // Spaces at the end of a line leave a blank cell.
    const isPadded = delimiter === SPACES && bytes[edges[edges.length - 1] - 1] <= 32;
    const width = edges.length - (isPadded ? 2 : 1);
    if (width > 1) counts.set(width, (counts.get(width) ?? 0) + 1);
  }
  return {
    delimiter,
    agreement: Math.max(0, ...counts.values()) / Math.max(1, records.length),
    isTitled:
      records[0]?.length === 2 &&
      records[1]?.length > 2 &&
      !/\p{L}{2}|^\D*$/u.test(cellsOf(bytes, records[1], delimiter).join("")),
    cells: records
      .slice(-RECORDS_READ)
      .flatMap((edges) => cellsOf(bytes, edges.subarray(0, CELLS_READ + 1), delimiter)),
  };
}

/** Cells that look like numbers run together, or like half of a quoted cell. */
function countMiscut({ cells }: Trial): number {
  const isMiscut = (cell: string) =>
    /(?:^|[,;|\t ])"/.test(cell) ||
    (/^[-+\d.eE?,;|\s]*$/.test(cell) && /[,;|\s]/.test(cell) && typeOfCell(cell, {}) === "text");
  return cells.filter((cell) => isMiscut(cell.trim())).length;
}

function isOneNumberALine({ agreement, cells }: Trial): boolean {
  return agreement === 0 && cells.slice(1).every((cell) => typeOfCell(cell, {}) !== "text");
}
