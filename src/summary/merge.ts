import { add, ONE, type Sparse, type Wide } from "../core/wide.ts";
import { checkCount } from "../design/cells.ts";
import type { Design } from "../design/design.ts";
import { type Cells, checkWidth, compareCells, indexCells } from "../design/features.ts";
import { chooseFrame, type Frame, sameFrame } from "../design/frame.ts";
import { addMatrices, congruence, entry, type WideMatrix } from "../wasm/matrix.ts";
import type { Moments } from "./moments.ts";

/** The moments of two sets of rows together, whatever their offsets and levels. */
export function mergeMoments(design: Design, a: Moments, b: Moments): Moments {
  if (a.n === 0 || b.n === 0) return a.n === 0 ? b : a;
  const n = a.n + b.n;
  const [first, second] = [a, b].map(({ gram }) => entry(gram, 0, 0));
  const weight = first + second;
  const extents = {
    min: a.extents.min.map((least, atom) => Math.min(least, b.extents.min[atom])),
    max: a.extents.max.map((most, atom) => Math.max(most, b.extents.max[atom])),
    mean: a.extents.mean.map(
      (mean, atom) => mean * (first / weight) + b.extents.mean[atom] * (second / weight),
    ),
  };
  const frame = chooseFrame(extents, design.weights !== undefined);
  const cells = a.cells.map((own, set) => {
    const find = indexCells(own);
    const added = b.cells[set].filter((labels) => find(labels) === undefined);
    checkCount(design, set, own.length + added.length);
    return added.length === 0 ? own : [...own, ...added].sort(compareCells);
  });
  checkWidth(design.features.offsets(cells)[design.features.groups.length]);
  const gram = addMatrices(restate(design, a, frame, cells), restate(design, b, frame, cells));
  return { n, logWeights: a.logWeights + b.logWeights, extents, frame, cells, gram };
}

/** The same rows' inner products in another frame, over cells that include their own. */
export function restate(design: Design, moments: Moments, frame: Frame, cells: Cells): WideMatrix {
  const sameCells = cells.every((list, set) => list.length === moments.cells[set].length);
  if (sameCells && sameFrame(moments.frame, frame)) return moments.gram;
  const { features } = design;
  const { min, max } = moments.extents;
  const offsets = frame.shift.map((shift, atom): Wide => {
    const scale = frame.scale[atom];
    return add([moments.frame.shift[atom] / scale, 0], [-shift / scale, 0]);
  });
  // A constant atom's features are zeros and its scale is arbitrary, so the ratio of scales could overflow.
  const gains = frame.scale.map((scale, atom) =>
    max[atom] === min[atom] && min[atom] === moments.frame.shift[atom]
      ? 0
      : moments.frame.scale[atom] / scale,
  );
  const hasMoved = (atom: number) => offsets[atom][0] !== 0 || gains[atom] !== 1;
  const combinations = features.monomials.map(
    ({ atoms }, monomial): Sparse =>
      atoms.some(hasMoved) ? features.expand(monomial, offsets, gains) : new Map().set(monomial, ONE),
  );
  const starts = features.offsets(moments.cells);
  const finders = moments.cells.map(indexCells);
  for (const { set, monomial } of features.groups) {
    const expansion = [...combinations[monomial]].map(
      ([divisor, value]) => [starts[features.group(set, divisor)], value] as const,
    );
    for (const labels of cells[set]) {
      // A cell that these rows lack has an indicator of zeros.
      const cell = finders[set](labels);
      const combination: Sparse = new Map();
      if (cell !== undefined) for (const [start, value] of expansion) combination.set(start + cell, value);
      combinations.push(combination);
    }
  }
  return congruence(moments.gram, combinations);
}
