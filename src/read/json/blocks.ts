import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { withScanner } from "../../wasm/scanner.ts";
import { joinBytes } from "../bytes.ts";

/** Whole lines. JSON has no line break inside a string, so any line end is a safe cut. */
export interface Block {
  readonly index: number;
  readonly firstLine: number;
  readonly lineCount: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** Long lines end a block early, to bound memory. */
export const MOST_BYTES = 4 * 2 ** 20;

const SEARCHED_BYTES = 2 ** 20;

/** Cuts text into blocks of `lines` lines. The cuts do not depend on how the pieces fall. */
export async function* cutBlocks(
  pieces: AsyncIterable<Uint8Array>,
  lines: number,
  file: string,
): AsyncGenerator<Block> {
  const cutter = new Cutter(lines, file);
  for await (const piece of pieces) {
    for (let from = 0; from < piece.length; from += SEARCHED_BYTES) {
      const part = piece.subarray(from, from + SEARCHED_BYTES);
      yield* cutter.add(part, await withScanner(async (scanner) => scanner.lineEnds(part)));
    }
  }
  yield* cutter.finish();
}

class Cutter {
  private held: Uint8Array[] = [];
  private index = 0;
  private firstLine = 1;
  private line = 1;
  /** These two count from the start of the piece in hand, so they may be negative. */
  private blockStart = 0;
  private lineStart = 0;

  constructor(
    private readonly lines: number,
    private readonly file: string,
  ) {}

  /** The blocks that end in a piece, whose lines end at `ends`. */
  add(piece: Uint8Array, ends: Int32Array): Block[] {
    const blocks: Block[] = [];
    const rest = (end?: number) => piece.subarray(Math.max(0, this.blockStart), end);
    // No later line of a piece can be too long.
    this.checkLine(ends[0] ?? piece.length);
    for (let at = this.nextCut(ends, 0); at < ends.length; at = this.nextCut(ends, at + 1)) {
      blocks.push(this.take(rest(ends[at])));
      this.blockStart = ends[at];
    }
    this.held.push(new Uint8Array(rest()));
    this.blockStart -= piece.length;
    this.lineStart = (ends.at(-1) ?? this.lineStart) - piece.length;
    return blocks;
  }

  finish(): Block[] {
    if (this.lineStart < 0) this.line++;
    return this.line > this.firstLine ? [this.take(new Uint8Array())] : [];
  }

  /** Counts lines up to the one that ends the block. */
  private nextCut(ends: Int32Array, from: number): number {
    let at = from;
    for (; at < ends.length; at++) {
      if (++this.line - this.firstLine >= this.lines || ends[at] - this.blockStart >= MOST_BYTES) break;
    }
    return at;
  }

  private take(last: Uint8Array): Block {
    const { firstLine, held } = this;
    [this.firstLine, this.held] = [this.line, []];
    return {
      index: this.index++,
      firstLine,
      lineCount: this.line - firstLine,
      bytes: joinBytes([...held, last]),
    };
  }

  private checkLine(end: number): void {
    if (end - this.lineStart <= LIMITS.lineBytes) return;
    throw new LeastsqError("LIMIT", `The line is longer than ${LIMITS.lineBytes / 2 ** 20} MB.`, {
      remedy: "Put each row on a line of its own.",
      place: { file: this.file, line: this.line },
    });
  }
}
