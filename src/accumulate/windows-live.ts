// What a fit remembers of rows that keep coming: all of them, the last N, or all with fading weights. Rows arrive in
// blocks, and blocks are only ever merged: nothing is subtracted, so a row that has left leaves no rounding behind.

import type { Sparse } from "../core/extended.ts";
import { range } from "../core/numbers.ts";
import type { Batch, Column } from "../data/source.ts";
import type { Design } from "../design/design.ts";
import { loadRows } from "../design/load-batch.ts";
import { withKernel } from "../wasm/algebra.ts";
import { congruence, entry } from "../wasm/matrix.ts";
import { isSmall, momentsTask } from "./first-pass.ts";
import { mergeMoments } from "./merge.ts";
import { type Moments, unpackMoments } from "./moments.ts";
import { addOmitted, type Omitted } from "./omitted.ts";

export interface Totals {
  readonly moments: Moments;
  readonly omitted: Omitted;
}

/** A method that throws, as for a value that a transform cannot take, has changed nothing. */
export interface Memory {
  /** Takes a full block, and may keep its arrays. */
  add(block: Batch): void;
  /** The totals with the rows of a block that is still filling. */
  total(latest: Batch): Totals;
}

/** A full block judges its own conditioning. The rows at the two ends may be too few for that. */
function totalsOf(design: Design, batch: Batch, isEnd: boolean): Totals {
  const precise = isEnd && isSmall(design, batch.length);
  const { shares, omitted } = momentsTask({ spec: design.spec, precise }, design).run(batch);
  return { moments: unpackMoments(design, shares[0]), omitted };
}

function join(design: Design, ...parts: (Totals | undefined)[]): Totals {
  return parts
    .filter((part) => part !== undefined)
    .reduce((a, b) => ({
      moments: mergeMoments(design, a.moments, b.moments),
      omitted: addOmitted(a.omitted, b.omitted),
    }));
}

export function allRows(design: Design): Memory {
  let sum: Totals | undefined;
  return {
    add(block) {
      sum = join(design, sum, totalsOf(design, block, false));
    },
    total: (latest) => join(design, sum, totalsOf(design, latest, true)),
  };
}

/** A queue made of two stacks, so that each block is merged a fixed number of times however long the window is. */
export function lastRows(design: Design, window: number): Memory {
  /** The oldest is on top. Each holds the totals of itself and all below it. */
  const older: { block: Batch; totals: Totals }[] = [];
  let newer: typeof older = [];
  let newerSum: Totals | undefined;
  /** Rows of the blocks in the two stacks. */
  let held = 0;
  /** The block before them, whose last rows may still be in the window. */
  let leaving: Batch | undefined;

  const keep = (rows: number) => {
    while (held > Math.max(0, rows)) {
      if (older.length === 0) {
        for (const { block, totals } of newer.reverse()) {
          older.push({ block, totals: join(design, totals, older.at(-1)?.totals) });
        }
        [newer, newerSum] = [[], undefined];
      }
      leaving = older.pop()?.block as Batch;
      held -= leaving.length;
    }
  };
  return {
    add(block) {
      const totals = totalsOf(design, block, false);
      keep(window - block.length);
      if (block.length > window) {
        leaving = block;
        return;
      }
      newerSum = join(design, newerSum, totals);
      newer.push({ block, totals });
      held += block.length;
    },
    total(latest) {
      const last = totalsOf(design, tail(latest, window), true);
      keep(window - latest.length);
      const room = window - latest.length - held;
      const first = leaving && room > 0 ? totalsOf(design, tail(leaving, room), true) : undefined;
      return join(design, first, older.at(-1)?.totals, newerSum, last);
    },
  };
}

function tail(batch: Batch, rows: number): Batch {
  const from = Math.max(0, batch.length - rows);
  const cut = (column: Column) =>
    "codes" in column ? { ...column, codes: column.codes.subarray(from) } : column.subarray(from);
  const locate = (row: number) => batch.locate(from + row);
  return { ...batch, length: batch.length - from, columns: batch.columns.map(cut), locate };
}

/** Rows with less than this weight are forgotten, well before their products would underflow. */
const FORGOTTEN = 1e-90;

/**
 * Gives the row that came k rows ago the weight λᵏ, in the design's column of weights. The rows then count as
 * (Σw)² / Σw² equal ones, which is Kish's effective size. With their full number, the errors would shrink without end.
 */
export function fadingRows(design: Design, forget: number): Memory {
  const input = design.atoms[design.weights as number].input as number;
  let sum: Totals | undefined;
  let sumOfSquares = 0;

  const extend = (batch: Batch, isEnd: boolean): [Totals, number] => {
    const weights = new Float64Array(batch.length);
    let fade = 1;
    for (let row = batch.length - 1; row >= 0 && fade > 0; row--) {
      weights[row] = fade;
      fade = fade * forget < FORGOTTEN ? 0 : fade * forget;
    }
    const weighted = { ...batch, columns: batch.columns.with(input, weights) };
    const squares = withKernel((arena) => {
      const rows = loadRows(arena, design, weighted);
      return arena.kernel.innerProduct(rows.weights, rows.weights, rows.count, 1);
    });
    const faded = sumOfSquares * fade * fade;
    const earlier =
      sum && faded > FORGOTTEN ** 2 ? { ...sum, moments: reweigh(sum.moments, fade) } : undefined;
    return [join(design, earlier, totalsOf(design, weighted, isEnd)), (earlier ? faded : 0) + squares];
  };
  return {
    add(block) {
      [sum, sumOfSquares] = extend(block, false);
    },
    total(latest) {
      const [{ moments, omitted }, squares] = extend(latest, true);
      if (moments.n === 0) return { moments, omitted };
      const weight = entry(moments.gram, 0, 0);
      const n = Math.round(weight ** 2 / squares);
      return {
        moments: { ...reweigh(moments, n / weight), n, logWeights: 0 },
        omitted: { ...omitted, zeroWeight: 0 },
      };
    },
  };
}

function reweigh(moments: Moments, multiplier: number): Moments {
  const root = Math.sqrt(multiplier);
  const scaled = range(moments.gram.width).map((feature): Sparse => new Map([[feature, [root, 0]]]));
  return { ...moments, gram: congruence(moments.gram, scaled) };
}
