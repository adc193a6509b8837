// One wanted column of a batch.
import { readDates } from "./dates";
import { Dictionary } from "./dictionary";
import { LEFT, STRIP_ROWS } from "./digits";
import { isWrapped, readIntegerKeys } from "./keys";
import { readLongNumbers } from "./long-numbers";
import { Rows } from "./records";
import { readShortNumbers } from "./short-numbers";

/** In place of a decimal point, "d" asks for dates, "i" for whole numbers that are keys, and "k" for the codes of keys. */
const DATES: u32 = 100;
const INTEGER_KEYS: u32 = 105;
const TEXT_KEYS: u32 = 107;

/**
 * A column with a decimal `point` is read as numbers. Each cell that is no plain number is "odd": its row is
 * listed, and its value is its code in the dictionary until JavaScript says what the text means.
 * A column without a point has only codes.
 */
@unmanaged
export class Column {
  values: usize;
  /** The odd rows of a column of numbers, or else every row's code. */
  list: usize;
  oddCount: u32 = 0;
  dictionary: Dictionary = new Dictionary();
  /** How many of the quicker readers have left most of a strip, and are not tried again. */
  private passedOver: u32 = 0;
  private fieldOffset: usize;
  private point: u32;

  constructor(field: u32, point: u32, capacity: u32) {
    this.fieldOffset = field << 2;
    this.point = point;
    this.values = point && point !== TEXT_KEYS ? heap.alloc((capacity + 1) << 3) : 0;
    this.list = heap.alloc((capacity + 2) << 2);
  }

  /** Reads the `count` rows of the block, which follow `done` rows of the batch. */
  read(count: u32, done: u32): void {
    for (let from: u32 = 0; from < count; from += STRIP_ROWS) {
      const rows = Rows.firsts + (from << 2);
      if (this.values) this.readValues(rows, min(count - from, STRIP_ROWS), done + from);
      else this.readCodes(rows, min(count - from, STRIP_ROWS), done + from);
    }
  }

  private readCodes(rows: usize, count: u32, done: u32): void {
    const dictionary = this.dictionary;
    const unwraps = this.point === TEXT_KEYS;
    for (let row: u32 = 0; row < count; row++) {
      const cell = load<u32>(rows + (row << 2)) + this.fieldOffset;
      let start = load<u32>(cell) + 1;
      let length = load<u32>(cell, 4) - start;
      if (unwraps && inline.always(isWrapped(start, length))) {
        start++;
        length -= 2;
      }
      store<u32>(this.list + ((done + row) << 2), inline.always(dictionary.codeOf(start, length)));
    }
  }

  private readValues(rows: usize, count: u32, done: u32): void {
    const out = this.values + (done << 3);
    const left =
      this.point === DATES
        ? readDates(rows, count, this.fieldOffset, out)
        : this.point === INTEGER_KEYS
          ? readIntegerKeys(rows, count, this.fieldOffset, out)
          : this.readNumbers(rows, count, out);
    for (let index: u32 = 0; index < left; index++) {
      const row = <u32>load<u8>(index, LEFT);
      const cell = load<u32>(rows + (row << 2)) + this.fieldOffset;
      const start = load<u32>(cell) + 1;
      store<f64>(out + (row << 3), <f64>this.dictionary.codeOf(start, load<u32>(cell, 4) - start));
      store<u32>(this.list + (this.oddCount++ << 2), done + row);
    }
  }

  /** Tries short numbers, bare long ones, then the rest. Counts the rows that it left. */
  private readNumbers(rows: usize, count: u32, out: usize): u32 {
    let left = count;
    if (this.passedOver) for (let row: u32 = 0; row < count; row++) store<u8>(row, row, LEFT);
    for (let reader = this.passedOver; left && reader < 3; reader++) {
      left = reader
        ? readLongNumbers(rows, left, this.fieldOffset, this.point, out, reader === 1)
        : readShortNumbers(rows, count, this.fieldOffset, this.point, out);
      if (reader < 2 && count >= 16 && left * 2 > count) this.passedOver = reader + 1;
    }
    return left;
  }
}
