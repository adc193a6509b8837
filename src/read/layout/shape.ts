/** A "value" is a number, a date or a boolean. */
export type Kind = "blank" | "missing" | "value" | "word";

/** A row near the top of a file that is not blank. */
export interface Line {
  readonly index: number;
  /** Trimmed. */
  readonly cells: readonly string[];
  readonly kinds: readonly Kind[];
  /** It starts with a comment mark, though it may yet be data: colours and ranks start with "#" too. */
  readonly isMarked: boolean;
  /** A space follows each delimiter, as in a sentence. */
  readonly isSpaced: boolean;
}

export const hasValue = (line: Line) => line.kinds.includes("value");

/** No cell of data starts with a mark that stands alone. */
const isSurelyComment = (line: Line) => line.isMarked && /^(?:[#%]+|\/\/)(?: |$)/.test(line.cells[0]);

/** What the body of a table looks like, against which its top lines are judged. */
export class Shape {
  /** The columns that hold anything. */
  readonly filled: number[] = [];
  /** The columns that hold mostly values. */
  readonly valued: number[] = [];
  /** Cells in a typical row. */
  readonly length: number;

  constructor(all: readonly Line[]) {
    const plain = all.filter((line) => !line.isMarked);
    const lines = plain.some(hasValue) ? plain : all.filter((line) => !isSurelyComment(line));
    const below = lines.slice(Math.max(0, lines.findIndex(hasValue)));
    // The lower half is clear of any metadata that holds numbers.
    const body = below.length > 8 ? below.slice(below.length >> 1) : below;
    this.length = body.map((line) => line.cells.length).sort((a, b) => a - b)[body.length >> 1] ?? 0;
    for (let column = 0; column < this.length; column++) {
      const counts = { blank: 0, missing: 0, value: 0, word: 0 };
      for (const line of body) counts[line.kinds[column] ?? "blank"]++;
      if (counts.blank < body.length) this.filled.push(column);
      if (counts.value > 0 && counts.value >= counts.word) this.valued.push(column);
    }
  }

  /** The columns of values in which the line has this kind of cell. */
  where(line: Line, kind: Kind): number[] {
    return this.valued.filter((column) => line.kinds[column] === kind);
  }

  /** Whether the line has a word where values belong. */
  hasNames(line: Line): boolean {
    return this.valued.some((column) => line.kinds[column] === "word");
  }

  /** How many of the table's columns the line fills. */
  cover(line: Line): number {
    return this.filled.filter((column) => line.cells[column]).length;
  }

  /** The same for a line of names, whose first column often has none: it is blank or, from R, left out. */
  coverAsNames(line: Line): number {
    const isShort = line.cells.length === this.length - 1 && line.cells.length > 1;
    return this.cover(line) + Number(isShort || isIndexed(line));
  }

  isComment(line: Line): boolean {
    return (
      line.isMarked && (isSurelyComment(line) || line.cells.length !== this.length || !this.isData(line))
    );
  }

  /** Whether the line fills most columns, with some value in its place. */
  isData(line: Line): boolean {
    if (
      line.cells.length !== this.length &&
      line.kinds.includes("word") &&
      this.cover(line) < this.filled.length
    )
      return false;
    return this.where(line, "value").length > 0 && this.cover(line) * 2 > this.filled.length;
  }

  /** Whether a line with gaps still fits the columns, and is no title. */
  couldBeData(line: Line): boolean {
    if (!line.kinds.includes("word")) return true;
    return !this.hasNames(line) && line.cells.length === this.length && this.cover(line) > 1;
  }
}

/** Whether the line starts as a header over unnamed row numbers does. */
export function isIndexed({ cells }: Line): boolean {
  return cells[0] === "" && Boolean(cells[1]);
}
