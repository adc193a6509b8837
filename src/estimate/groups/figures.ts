import { withRoom } from "../../data/keys/arrays.ts";

/** What the table of a fit by group needs of one group. */
export interface GroupEstimates {
  readonly terms: readonly string[];
  /** Of the t tests. */
  readonly df: number;
  /** R², then each term's estimate and standard error. NaN is undefined. */
  readonly values: ArrayLike<number>;
}

/** The estimates of millions of groups, in a few arrays. A group has estimates or a problem. */
export class GroupFigures {
  /** The rows that each group uses; NaN where its fit failed before they were counted. */
  readonly n: Float64Array;
  readonly #df: Float64Array;
  readonly #starts: Uint32Array;
  /** Groups share their lists of terms, and most of their problems. */
  readonly #outcomes: (readonly string[] | string)[];
  #values: Float64Array = new Float64Array(0);
  #used = 0;
  /** The number of groups that have one. */
  problems = 0;

  constructor(readonly count: number) {
    this.n = new Float64Array(count).fill(Number.NaN);
    this.#df = new Float64Array(count);
    this.#starts = new Uint32Array(count);
    this.#outcomes = new Array(count).fill("");
  }

  set(group: number, { terms, df, values }: GroupEstimates): void {
    const start = this.#used;
    this.#used += values.length;
    this.#values = withRoom(this.#values, this.#used);
    for (let at = 0; at < values.length; at++) this.#values[start + at] = values[at];
    this.#starts[group] = start;
    this.#df[group] = df;
    this.#outcomes[group] = terms;
  }

  setProblem(group: number, problem: string): void {
    this.#outcomes[group] = problem;
    this.problems++;
  }

  /** A group's estimates, or its problem. */
  get(group: number): GroupEstimates | string {
    const terms = this.#outcomes[group];
    if (typeof terms === "string") return terms;
    const start = this.#starts[group];
    return { terms, df: this.#df[group], values: this.#values.subarray(start, start + 1 + 2 * terms.length) };
  }
}
