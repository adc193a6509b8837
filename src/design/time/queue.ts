/** A first-in, first-out queue of records of `width` doubles. Records are numbered from 0 as they enter. */
export class RecordQueue {
  /** It is replaced when the queue grows, so read it after `push`. */
  values: Float64Array;
  /** The number of the oldest record. Adding 1 removes that record. */
  first = 0;
  /** The number that the next record will have. */
  end = 0;
  readonly #width: number;
  #mask = 15;

  constructor(width: number) {
    this.#width = width;
    this.values = new Float64Array((this.#mask + 1) * width);
  }

  /** Where a record starts in `values`. */
  at(record: number): number {
    return (record & this.#mask) * this.#width;
  }

  /** Makes room for one more record, and returns where it starts. */
  push(): number {
    if (this.end - this.first > this.#mask) {
      // With one more bit in the mask a record stays put or moves by the old length, so two copies cover both.
      const { values } = this;
      this.values = new Float64Array(2 * values.length);
      this.values.set(values);
      this.values.set(values, values.length);
      this.#mask = 2 * this.#mask + 1;
    }
    return this.at(this.end++);
  }
}
