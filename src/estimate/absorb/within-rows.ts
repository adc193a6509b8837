import { featureCount } from "../../accumulate/levels/layout.ts";
import { absorbedKeys } from "../../accumulate/levels/level-sums.ts";
import { LeastsqError } from "../../core/error.ts";
import { range } from "../../core/numbers.ts";
import { KeyIndex } from "../../data/keys.ts";
import { type Block, describeColumns } from "../../design/block.ts";
import type { Design } from "../../design/design.ts";
import type { Strata } from "../../design/features.ts";
import type { Frame } from "../../design/frame.ts";
import { pickRows, type Rows, type UsableRows } from "../../design/load-batch.ts";
import { findStrata } from "../../design/strata.ts";
import { levelArena } from "../../wasm/absorb.ts";
import type { Arena } from "../../wasm/algebra.ts";
import type { SolvedEffect } from "./absorb.ts";

export interface WithinBatch {
  /** Without the singletons. `kept` gives their positions in the batch. */
  readonly rows: UsableRows;
  /** Sets the kernel to their features less their effects. Feature 0 is still the constant: give it no share. */
  block(): Block;
  /** For each effect, each row's level. */
  readonly codes: readonly Int32Array[];
  /** If the effects amount to one: 1 / the weight of each row's level. Times the row's weight, it is their leverage. */
  leverage(): Float64Array | undefined;
}

/** Takes the solved effects out of the rows of a later pass. Make it once for a task: it indexes the levels. A batch lasts until the next. */
export function withinRows(
  design: Design,
  solved: readonly SolvedEffect[],
  frame: Frame,
  strata: Strata,
): (arena: Arena, rows: UsableRows) => WithinBatch {
  let held: HeldEffects | undefined;
  const size = featureCount(design, { strata });

  const unspanned = range(solved.length).filter((effect) => solved[effect].values);
  return (arena, given) => {
    const keys = absorbedKeys(design, given);
    held ??= hold(solved);
    const { indices, own, addresses, top } = held;
    let codes = indices.map((index, effect) => index.find(keys[effect]));
    const picks = keptRows(design, solved, given, codes);
    let rows = given;
    if (picks) {
      codes = codes.map((levels) => picks.map((row) => levels[row]));
      const { kept } = given;
      rows = {
        ...given,
        ...pickRows(arena, given, picks, true),
        kept: kept ? picks.map((row) => kept[row]) : picks,
      };
    }
    const { count } = rows;
    own.top = top;
    // An odd number of lines keeps the columns out of one another's places in the cache.
    const stride = 8 * (Math.ceil(count / 8) | 1);
    const room = own.reserve(stride * (size + 1));
    const levels = unspanned.map((effect) => own.putIntegers(codes[effect]));
    const columns = range(size).map((feature) => own.view(room + 8 * stride * feature, count));
    fillFeatures(columns, arena, design, rows, frame, strata);
    unspanned.forEach((effect, at) => {
      own.kernel.subtractEffects(
        room + 8 * stride,
        8 * stride,
        size - 1,
        addresses[effect],
        levels[at],
        count,
      );
    });
    const [only] = unspanned;
    return {
      rows,
      block: () => describeColumns(arena, columns.slice(1)),
      codes,
      leverage: () =>
        unspanned.length === 1
          ? new Float64Array(codes[only]).map((level) => 1 / solved[only].weights[level])
          : undefined,
    };
  };
}

type HeldEffects = ReturnType<typeof hold>;

/** The effects are too many to copy for each batch, so they stay in a kernel of their own. */
function hold(solved: readonly SolvedEffect[]) {
  const own = levelArena();
  const addresses = solved.map(({ values }) => (values ? own.put(values) : 0));
  return { indices: solved.map(({ keys }) => KeyIndex.from(keys)), own, addresses, top: own.top };
}

/** The rows that are not singletons, unless that is all of them. A singleton is a row with a level that was dropped. */
function keptRows(
  design: Design,
  solved: readonly SolvedEffect[],
  rows: Rows,
  codes: readonly Int32Array[],
): Int32Array | undefined {
  let dropped: Uint8Array | undefined;
  codes.forEach((levels, effect) => {
    const unseen = levels.indexOf(-1);
    if (unseen >= 0) {
      throw new LeastsqError("SOURCE_CHANGED", "This level was not in the data when it was first read.", {
        place: { ...rows.locate(unseen), column: design.absorbed[effect].label },
        remedy: "Leave it unchanged until the fit has finished.",
      });
    }
    const { weights, lost } = solved[effect];
    if (lost === 0) return;
    dropped ??= new Uint8Array(levels.length);
    for (let row = 0; row < levels.length; row++) if (weights[levels[row]] === 0) dropped[row] = 1;
  });
  if (!dropped) return undefined;
  const picks = new Int32Array(rows.count);
  let count = 0;
  for (let row = 0; row < picks.length; row++) if (!dropped[row]) picks[count++] = row;
  return count < rows.count ? picks.subarray(0, count) : undefined;
}

/** Indicators become full columns, as their effects are not sparse. */
function fillFeatures(
  columns: readonly Float64Array[],
  arena: Arena,
  design: Design,
  rows: Rows,
  frame: Frame,
  strata: Strata,
): void {
  const { monomials, families } = design.features;
  const { count } = rows;
  const offsets = design.features.offsets(strata);
  if (families.length > 0) columns[0].fill(1);
  for (const column of columns.slice(monomials.length)) column.fill(0);
  for (let feature = 1; feature < monomials.length; feature++) {
    const { atoms, parent } = monomials[feature];
    const atom = atoms[atoms.length - 1];
    const source = arena.view(rows.atoms[atom], count);
    multiplyShifted(
      columns[feature],
      parent > 0 ? columns[parent] : undefined,
      source,
      frame.shift[atom],
      1 / frame.scale[atom],
    );
  }
  const { indices } = findStrata(design, rows, strata);
  families.forEach(({ set, monomial }, family) => {
    for (let row = 0; row < count; row++)
      columns[offsets[family] + indices[set][row]][row] = columns[monomial][row];
  });
}

function multiplyShifted(
  out: Float64Array,
  parent: Float64Array | undefined,
  values: Float64Array,
  shift: number,
  gain: number,
) {
  for (let row = 0; row < out.length; row++) out[row] = (values[row] - shift) * gain;
  if (parent) for (let row = 0; row < out.length; row++) out[row] *= parent[row];
}
