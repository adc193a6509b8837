import { binary } from "./generated/scan.ts";
import { instantiate } from "./instantiate.ts";
import type { LineForm } from "./line-form.ts";

type Variable = { readonly value: number };

/** The exports of kernel/scan. Every position is an address in `memory`. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  reserveText(capacity: number): number;
  setText(start: number, end: number, delimiter: number): void;
  listLineEnds(out: number, from: number, to: number): number;
  copyJsonValues(
    out: number,
    outEnd: number,
    start: number,
    end: number,
    form: number,
    keyCount: number,
  ): number;
  sawWideByte(): boolean;
  split(from: number, to: number): number;
  readonly separators: Variable;
  readonly recordEnds: Variable;
  readonly lastCell: Variable;
  countLines(from: number, to: number): number;
  beginBatch(width: number, wanted: number, longestLine: number, hashIsComment: boolean, echo: boolean): void;
  addColumn(field: number, point: number): number;
  readBlock(): boolean;
  reportColumn(column: number): number;
  listDoubtful(entries: number, count: number, digitsOnly: boolean, out: number): number;
  fault(): number;
  faultAt(): number;
  doubtfulComments(): number;
  readonly rowCount: Variable;
  readonly lineCount: Variable;
  readonly rowStarts: Variable;
  readonly rowEnds: Variable;
  readonly cursor: Variable;
}

export const ISO_DATES = "d";
/** Only whole numbers that `String` would write the same way are read. They may have quotes, or end in ".0". */
export const INTEGER_KEYS = "i";
/** The column is only coded, and a text is the same with and without plain quotes around it. */
export const TEXT_KEYS = "k";

export interface ScanRequest {
  /** Cells in a row. */
  readonly width: number;
  /** A column with a decimal `point` is read as numbers, or with `ISO_DATES` as days. Any other is only coded. */
  readonly columns: readonly { readonly field: number; readonly point?: string }[];
  readonly longestLine: number;
  /** Whether "# …" is a comment even when it is as wide as a row. */
  readonly hashIsComment: boolean;
  readonly echo: boolean;
}

export interface ScannedColumn {
  /** Of a column of numbers. At each row in `list` the cell is no plain number, and the value is its code. */
  readonly values?: Float64Array;
  /** Rows, as above, or without `values` the code of every row. */
  readonly list: Int32Array;
  /** The code of each row in `list`, or without `values` of every row. */
  readonly codes: Int32Array;
  /** The text of each code, followed by a zero byte. */
  readonly texts: Uint8Array;
  readonly codeCount: number;
  /** The codes whose text might not be its own label, being empty, padded, not ASCII or like a missing value. */
  doubtfulCodes(digitsOnly: boolean): Int32Array;
  bytesOf(code: number): Uint8Array;
  /** The range in which a code first appears. */
  cellOf(code: number): [start: number, end: number];
}

const FAULTS = [undefined, "ragged", "long line", "runaway quote"] as const;

/** The rows of a text. Its arrays are views, valid until the scanner gets other text. */
export interface Scan {
  readonly columns: readonly ScannedColumn[];
  readonly starts: Int32Array;
  /** With `echo`: where each row's last cell ends, or −1 if the row is unsafe to copy. */
  readonly ends?: Int32Array;
  /** Where the complete records end, and how many line breaks they hold. */
  readonly end: number;
  readonly lines: number;
  /** If that is not the end of the text: the cell whose quote is still open. */
  readonly openCell: number;
  readonly doubtfulComments: number;
  /** What stopped the scan, with the start of the record or the quote at fault. */
  readonly fault?: { readonly kind: NonNullable<(typeof FAULTS)[number]>; readonly at: number };
}

/** Capacities are rounded up to this, so that one text after another touches the same pages. */
const CAPACITY_STEP = 1 << 17;

let spare: Scanner | undefined;

/** Lends a scanner. One is kept for the next caller, since each reserves much address space. */
export async function withScanner<Result>(use: (scanner: Scanner) => Promise<Result>): Promise<Result> {
  const scanner = spare ?? new Scanner();
  spare = undefined;
  try {
    return await use(scanner);
  } finally {
    spare = scanner;
  }
}

/** Splits delimited UTF-8 text and reads its numbers. Positions are indices into `bytes`. */
export class Scanner {
  readonly #kernel = instantiate<Kernel>(binary);

  /** Memory may grow in `reserve` and `scan`, which empties earlier views. */
  get bytes(): Uint8Array {
    return new Uint8Array(this.#kernel.memory.buffer);
  }

  /** Forgets all earlier text, and gives the position of room for `length` bytes and one more. */
  reserve(length: number): number {
    return this.#kernel.reserveText(Math.ceil((length + 1) / CAPACITY_STEP) * CAPACITY_STEP);
  }

  /**
   * Chooses the text, which starts a record and is empty or ends with a line break. The byte before it and some
   * after it are overwritten. A space as the delimiter means runs of spaces and tabs.
   */
  select(start: number, end: number, delimiter: string): void {
    this.#kernel.setText(start, end, delimiter.charCodeAt(0));
  }

  /** The position after each line feed in `text`. */
  lineEnds(text: Uint8Array): Int32Array {
    const start = this.reserve(text.length);
    this.bytes.set(text, start);
    const out = this.#kernel.separators.value;
    const count = this.#kernel.listLineEnds(out, start, start + text.length);
    return new Int32Array(this.#kernel.memory.buffer, out, count).slice();
  }

  /** Chooses the wanted values of JSON Lines as the text, if every line has the form. */
  selectJsonValues(lines: Uint8Array, form: LineForm): { isAscii: boolean } | undefined {
    // The form comes first; then the values, which absent keys can make longer than the lines; then the lines.
    const room = 2 * lines.length + form.keyCount;
    const formAt = this.reserve(form.bytes.length + room + lines.length + 64);
    const out = formAt + form.bytes.length + 16;
    const start = out + room + 32;
    this.bytes.set(form.bytes, formAt);
    this.bytes.set(lines, start);
    const end = this.#kernel.copyJsonValues(
      out,
      out + room,
      start,
      start + lines.length,
      formAt,
      form.keyCount,
    );
    if (end === 0) return undefined;
    this.select(out, end, ",");
    return { isAscii: !this.#kernel.sawWideByte() };
  }

  /**
   * The first complete records from `from` to about `to`, without empty lines. Each is a list of edges: cell i lies
   * strictly between edges i and i + 1.
   */
  records(from: number, to: number, most: number): Uint32Array[] {
    const kernel = this.#kernel;
    const count = kernel.split(from, to);
    const words = new Uint32Array(kernel.memory.buffer);
    const ends = kernel.recordEnds.value >>> 2;
    const records: Uint32Array[] = [];
    let first = kernel.separators.value >>> 2;
    for (let record = 0; record < count && records.length < most; record++) {
      const last = words[ends + record] >>> 2;
      if (words[last] > words[first] + 1) records.push(words.slice(first, last + 1));
      first = last;
    }
    return records;
  }

  countLines(from: number, to: number): number {
    return this.#kernel.countLines(from, to);
  }

  /** Reads the chosen text. */
  scan({ width, columns, longestLine, hashIsComment, echo }: ScanRequest): Scan {
    const kernel = this.#kernel;
    kernel.beginBatch(width, columns.length, longestLine, hashIsComment, echo);
    const handles = columns.map(({ field, point }) => kernel.addColumn(field, point?.charCodeAt(0) ?? 0));
    while (kernel.readBlock());
    const reports = handles.map((handle) => {
      const report = kernel.reportColumn(handle);
      return new Uint32Array(kernel.memory.buffer, report, 7).slice();
    });

    const { buffer } = kernel.memory;
    const rows = kernel.rowCount.value;
    const kind = FAULTS[kernel.fault()];
    return {
      columns: reports.map((report) => scannedColumn(kernel, report)),
      starts: new Int32Array(buffer, kernel.rowStarts.value, rows),
      ends: echo ? new Int32Array(buffer, kernel.rowEnds.value, rows) : undefined,
      end: kernel.cursor.value,
      lines: kernel.lineCount.value,
      openCell: kernel.lastCell.value,
      doubtfulComments: kernel.doubtfulComments(),
      fault: kind && { kind, at: kernel.faultAt() },
    };
  }
}

function scannedColumn(kernel: Kernel, report: Uint32Array): ScannedColumn {
  const [valuesAt, listAt, oddCount, codeCount, entries, texts, textBytes] = report;
  const { buffer } = kernel.memory;
  const rows = kernel.rowCount.value;
  const values = valuesAt ? new Float64Array(buffer, valuesAt, rows) : undefined;
  const list = new Int32Array(buffer, listAt, values ? oddCount : rows);
  const codes = values ? new Int32Array(oddCount) : list;
  if (values) for (let index = 0; index < oddCount; index++) codes[index] = values[list[index]];
  const entry = (code: number) => new Uint32Array(buffer, entries + 16 * code, 2);
  return {
    values,
    list,
    codes,
    texts: new Uint8Array(buffer, texts, textBytes),
    codeCount,
    doubtfulCodes(digitsOnly) {
      // The separators are no longer needed, and have room for a number for each byte of the text.
      const out = kernel.separators.value;
      return new Int32Array(buffer, out, kernel.listDoubtful(entries, codeCount, digitsOnly, out)).slice();
    },
    bytesOf(code) {
      const [start, length] = entry(code);
      return new Uint8Array(buffer, start, length);
    },
    cellOf(code) {
      const [start, length] = entry(code);
      return [start, start + length];
    },
  };
}
