import type { Warning } from "../../core/error.ts";
import { countOf, printable } from "../../core/text.ts";
import { mergeNotes, type Notes, noteWarnings } from "../../data/cells/notes.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import { PREVIEW_ROWS, type ReadRequest, type Source, type Task } from "../../data/source.ts";
import { type Job, THIS_THREAD, type Threads } from "../../run/threads.ts";
import { withScanner } from "../../wasm/scanner.ts";
import { converter } from "../encoding.ts";
import type { Input, RangeInput } from "../input.ts";
import { TotalsFinder } from "../layout/totals.ts";
import { SPACES } from "./cells.ts";
import { type Head, readHead } from "./head.ts";
import { settleFormats } from "./look-ahead.ts";
import { type Attempt, type Carry, type DelimitedSetup, PieceReader } from "./piece-reader.ts";
import { cutRange, cutStream, type Piece } from "./pieces.ts";
import type { ScanSetup } from "./setup.ts";

const LEAST_PIECE_BYTES = 2 ** 20;
/** Each batch has a fixed cost, but narrow rows swell when they become doubles: so aim at a number of rows. */
const USUAL_PIECE_ROWS = 2 ** 15;
const USUAL_PIECE_BYTES = 3 * 2 ** 20;
/** That cost grows with the columns: from this many on, pieces are twice the size. */
const MANY_COLUMNS = 64;
const MOST_PIECE_BYTES = 2 ** 26;
/** Less than this is read before a worker would be ready. */
const BYTES_WORTH_A_WORKER = 2 ** 24;
const JOB = "delimited";

interface DelimitedOptions extends ReadOptions {
  readonly threads?: Threads;
  /** The top did not show the encoding. */
  readonly beginsAsAscii?: boolean;
  /** Fixes the size of pieces, and uses the threads however small the input is. For tests of the boundaries. */
  readonly pieceBytes?: number;
}

/** Opens CSV and its relatives. Closing the source closes the input, but not the threads. */
export async function openDelimited(input: Input, options: DelimitedOptions = {}): Promise<Source> {
  // Workers boot while this thread looks at the head.
  if (input.kind === "range" && isWorthThreads(input, options)) await options.threads?.prepare?.(JOB);
  return withScanner(async (scanner) => {
    const head = await readHead(scanner, input, options);
    const formats = await settleFormats(scanner, input, head, { ...options, na: head.na });
    return new DelimitedSource(input, { ...head, formats }, options);
  });
}

function isWorthThreads({ handle, size }: RangeInput, { pieceBytes }: DelimitedOptions): boolean {
  return handle !== undefined && (size >= BYTES_WORTH_A_WORKER || pieceBytes !== undefined);
}

class DelimitedSource implements Source {
  readonly fields: Head["formats"];
  readonly estimatedRows: number;
  readonly preview: Source["preview"];
  readonly dialect: Source["dialect"];
  readonly #input: Input;
  readonly #head: Head;
  readonly #options: DelimitedOptions;
  /** What the latest pass noticed. */
  #notes: Notes = new Map();
  #passWarnings: () => Warning[] = () => [];
  /** Of text that began as ASCII, once it has proved not to be UTF-8. */
  #lateEncoding: string | undefined;

  constructor(input: Input, head: Head, options: DelimitedOptions) {
    const { formats, delimiter, rows } = head;
    const inputBytes = input.kind === "range" ? input.size : (head.inputBytes ?? Infinity);
    const decimal = options.decimal ?? formats.find(({ type }) => type === "number")?.decimal ?? ".";
    this.fields = formats;
    this.estimatedRows = Math.round((inputBytes - head.offset) / head.bytesPerRow);
    this.preview = rows.slice(0, PREVIEW_ROWS).map((row) => formats.map((_, field) => row[field] ?? ""));
    this.dialect = delimiter === SPACES ? undefined : { delimiter, decimal };
    this.#input = input;
    this.#head = head;
    this.#options = options;
  }

  warnings(): Warning[] {
    return [...this.#head.warnings, ...this.#passWarnings(), ...noteWarnings(this.#notes)];
  }

  close(): Promise<void> {
    return this.#input.close();
  }

  async *run<Result>(request: ReadRequest, task: Task<Result>): AsyncIterable<Result> {
    const input = this.#input;
    const setup = this.#setup(request);
    const { offset, size } = setup.cutting;
    const reader = new PieceReader(setup, task, input.kind === "range" ? input.read.bind(input) : undefined);
    const pieces =
      input.kind === "range"
        ? cutRange(input.size, setup.cutting)
        : cutStream(input.pieces(request.again === true), setup.cutting);
    const totals = new TotalsFinder(setup.wording);
    let carry: Carry = { rest: new Uint8Array(), line: this.#head.line, totals };
    let turn = 0;
    let readInTurn = -1;
    let comments = 0;
    let footer: Warning[] = [];
    this.#notes = new Map();
    this.#passWarnings = () => [
      ...totals.warnings(this.#head.doubt),
      ...footer,
      ...(comments > 0 ? [commentsWarning(input.name, comments)] : []),
    ];
    const job: Job<Piece, Attempt<Result>> = {
      work: async (piece) => {
        if (piece.index !== turn) return { piece, outcome: await reader.guess(piece) };
        readInTurn = turn;
        return { piece, outcome: await this.#readInTurn(reader, piece, carry) };
      },
      portable: this.#portable(setup, task),
      transfer: ({ bytes }) => (bytes ? [bytes.buffer] : []),
      signal: input.signal,
    };

    for await (const { piece, outcome: guess } of (this.#options.threads ?? THIS_THREAD).map(job, pieces)) {
      // A piece read ahead of its turn was read right only if it is UTF-8, nothing is carried into it,
      // and it holds no total.
      const holds =
        readInTurn === turn ||
        (guess?.outline &&
          carry.rest.length === 0 &&
          !this.#lateEncoding &&
          totals.clears(guess.outline, piece.isLast));
      const outcome = (holds && guess) || (await this.#readInTurn(reader, piece, carry));
      carry = { rest: outcome.rest, line: carry.line + outcome.lines, totals };
      turn++;
      if (input.kind === "range") input.onProgress?.(Math.min(offset + turn * size, input.size));
      mergeNotes(this.#notes, outcome.notes);
      comments += outcome.doubtfulComments;
      if (outcome.footer) footer = [outcome.footer];
      yield outcome.result;
    }
  }

  /** Text that began as ASCII shows its encoding in the first piece that cannot be read as UTF-8. */
  async #readInTurn<Result>(reader: PieceReader<Result>, piece: Piece, carry: Carry) {
    try {
      return await reader.read(piece, carry, this.#lateEncoding);
    } catch (error) {
      // Levels already read as UTF-8 would be spelt another way from here on.
      const levels = [...this.#notes.values()].flatMap(({ labels }) => [...labels]);
      if (!this.#options.beginsAsAscii || this.#lateEncoding || /\P{ASCII}/u.test(levels.join())) throw error;
      const encoding = await reader.findEncoding(piece, carry);
      if (!encoding || encoding.startsWith("utf")) throw error;
      this.#lateEncoding = encoding;
      return reader.read(
        piece,
        { ...carry, rest: converter(encoding, this.#input.name)(carry.rest) },
        encoding,
      );
    }
  }

  #setup(request: ReadRequest): ScanSetup {
    const { offset, delimiter, formats, wording, bytesPerRow } = this.#head;
    const { pieceBytes } = this.#options;
    const usualBytes = USUAL_PIECE_BYTES * (request.columns.length < MANY_COLUMNS ? 1 : 2);
    // An echoed batch's result is as large as its text.
    const usual = request.echo ? 0 : Math.min(USUAL_PIECE_ROWS * bytesPerRow, usualBytes);
    const wanted = Math.ceil(Math.max(usual, request.batchRows * bytesPerRow));
    const size = pieceBytes ?? Math.min(Math.max(wanted, LEAST_PIECE_BYTES), MOST_PIECE_BYTES);
    return {
      name: this.#input.name,
      inputBytes: this.#input.kind === "range" ? this.#input.size : Infinity,
      cutting: { offset, size },
      beginsAsAscii: this.#options.beginsAsAscii === true,
      delimiter,
      formats,
      request,
      wording,
    };
  }

  #portable(scan: ScanSetup, task: Task<unknown>): Job<Piece, unknown>["portable"] {
    const input = this.#input;
    const { threads = THIS_THREAD, pieceBytes } = this.#options;
    if (!task.portable || threads.count === 1 || this.#lateEncoding) return undefined;
    const setup: DelimitedSetup = { scan, task: task.portable };
    if (input.kind === "stream") {
      return {
        name: JOB,
        setup,
        after: pieceBytes ? 0 : Math.floor(BYTES_WORTH_A_WORKER / 2 / scan.cutting.size),
      };
    }
    return isWorthThreads(input, this.#options)
      ? {
          name: JOB,
          setup: { ...setup, handle: input.handle },
          heavy: scan.cutting.size >= BYTES_WORTH_A_WORKER,
        }
      : undefined;
  }
}

function commentsWarning(name: string, count: number): Warning {
  const message = `${printable(name)}: Skipped ${countOf(count, "line")} within the table as comments: each starts with # and is not as wide as a row.`;
  return { code: "ROWS_SKIPPED", message };
}
