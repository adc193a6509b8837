import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatCount } from "../../core/text.ts";
import { DAY, readDate } from "../../data/cells/dates.ts";
import { Quantity } from "../../data/cells/quantity.ts";
import type { Meaning } from "./number-formats.ts";
import { RichText, unescapeText } from "./rich-text.ts";
import type { Attributes, XmlVisitor } from "./xml.ts";

/** What the cells of every sheet refer to. */
export interface CellTables {
  readonly strings: readonly string[];
  /** By style. */
  readonly meanings: readonly Meaning[];
  readonly countsFrom1904: boolean;
}

/** An empty row costs about as much memory as this many cells. */
const CELLS_PER_ROW = 8;

/** Collects the cells of a worksheet (ECMA-376 part 1, 18.3.1). */
export class SheetReader implements XmlVisitor {
  private readonly cells: unknown[][] = [];
  private readonly merged: string[] = [];
  private readonly inline = new RichText();
  /** A row or a cell without a reference follows the one before it. */
  private row = -1;
  private column = -1;
  private margin = Infinity;
  private width = CELLS_PER_ROW;
  private cell: Attributes = {};

  constructor(
    private readonly tables: CellTables,
    private readonly file: string,
  ) {}

  open(name: string, attributes: () => Attributes): void {
    if (name === "c") {
      this.cell = attributes();
      if (this.cell.r) [this.row, this.column] = positionOf(this.cell.r);
      else this.column++;
    } else if (name === "row") {
      const { r } = attributes();
      this.row = r ? Number(r) - 1 : this.row + 1;
      this.column = -1;
    } else if (name === "mergeCell") this.merged.push(attributes().ref ?? "");
  }

  close(name: string, text: string): void {
    if (name === "v") this.put(text === "" ? "" : this.cellFrom(text));
    else if (name === "is") this.put(this.inline.take());
    else this.inline.close(name, text);
  }

  /** By row from the first, then by column from the first in use. An empty cell is undefined. */
  finish(): unknown[][] {
    for (const range of this.merged) this.fillDown(range);
    return Array.from(this.cells, (row = []) => Array.from(row.slice(this.margin)));
  }

  private cellFrom(text: string): unknown {
    switch (this.cell.t) {
      case "s":
        return this.tables.strings[Number(text)] ?? fail("A cell refers to a string that is missing.");
      case "str":
      case "inlineStr":
        return unescapeText(text);
      case "b":
        return /1|true/i.test(text);
      case "e":
        return "";
      case "d":
        return this.fromIso(text.trim());
      default:
        // Text in a cell that claims a number is left for the column's reader to judge.
        return Number.isNaN(Number(text)) || text.trim() === "" ? text : this.fromNumber(Number(text));
    }
  }

  private get meaning(): Meaning {
    return this.tables.meanings[Number(this.cell.s ?? 0)] ?? "";
  }

  private fromNumber(value: number): number | Quantity | Date {
    const { meaning, tables } = this;
    if (meaning === "time") return seconds(value * 86_400);
    if (meaning !== "date") return meaning ? new Quantity(value, meaning) : value;
    if (tables.countsFrom1904) return dateAfter(Date.UTC(1904, 0, 1), value);
    // The calendar starts at day 1, and its day 60 is a 29 February 1900 that never was.
    if (value > 0 && value < 1) return seconds(value * 86_400);
    return dateAfter(Date.UTC(1899, 11, value > 0 && value < 60 ? 31 : 30), value);
  }

  /** A date, a time such as 09:30:00 or a duration such as PT9H30M. Anything else stays text. */
  private fromIso(text: string): unknown {
    const clock =
      /^T?(\d+):(\d\d)(?::([\d.]+))?Z?$/.exec(text) ?? /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
    if (clock) return seconds(clock.slice(1).reduce((sum, part = "0") => 60 * sum + Number(part), 0));
    const days = readDate(text)?.ymd ?? NaN;
    if (Number.isNaN(days)) return text;
    const date = dateAfter(0, days);
    return this.meaning === "time" ? seconds((+date - Math.floor(days) * DAY) / 1000) : date;
  }

  private put(value: unknown): void {
    if (value === "") return;
    const { cells, row, column } = this;
    if (!(row >= 0 && column >= 0)) fail("A cell has no place.");
    this.margin = Math.min(this.margin, column);
    this.width = Math.max(this.width, column + 1);
    if (Math.max(cells.length, row + 1) * this.width > LIMITS.workbookCells) {
      throw new LeastsqError("LIMIT", `The sheet spans over ${formatCount(LIMITS.workbookCells)} cells.`, {
        remedy: "Delete any stray cell far below or beside the table, or save the sheet as CSV.",
        place: { file: this.file },
      });
    }
    cells[row] ??= [];
    cells[row][column] = value;
  }

  /**
   * A cell merged down several rows belongs to each of them. A row with no cell of its own stays empty, or a record
   * whose every cell is two rows high would count twice.
   */
  private fillDown(range: string): void {
    const [first, last = first] = range.split(":");
    const [[top, column], [bottom]] = [positionOf(first), positionOf(last)];
    const value = this.cells[top]?.[column];
    if (value === undefined) return;
    for (let row = top + 1; row <= bottom && row < this.cells.length; row++) {
      if (this.cells[row]) this.cells[row][column] = value;
    }
  }
}

/** The row and the column, from 0, of a reference such as AB12. */
function positionOf(reference: string): [row: number, column: number] {
  let column = 0;
  let at = 0;
  for (; reference.charCodeAt(at) >= 65; at++) column = 26 * column + (reference.charCodeAt(at) & 31);
  return [Number(reference.slice(at)) - 1, column - 1];
}

/** Rounds to microseconds, since a fraction of a day seldom holds a time exactly. */
function seconds(value: number): Quantity {
  return new Quantity(Math.round(value * 1e6) / 1e6, "s");
}

function dateAfter(start: number, days: number): Date {
  return new Date(start + Math.round(days * DAY));
}

function fail(reason: string): never {
  throw new Error(reason);
}
