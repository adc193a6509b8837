// Least squares for one group after another, by extended Gaussian elimination on the normal equations.
//
// A column of the model, X, is a sum of pieces: ∏(shifted atom + shift), multiplied out, on the strata where its
// indicator is 1. Pieces that are earlier columns' are left out of the products, which leaves the better conditioned
// Z = X T⁻¹. Eliminating [ZᵀWZ | T⁻ᵀ] gives the squared lengths D of the orthogonal columns, and in row k of the right
// half, C, the k-th of them as a combination of X. The last is the residual, so βⱼ = −C[last][j], and the variance of βⱼ
// is σ² Σₖ C[k][j]² / Dₖ.
import { addMultiple, entry, gapOf } from "../algebra/matrix";
import { ATOM_BYTES, atomOf, GAIN, gainFor, LOW, monomialCount, parentOf, productAt } from "./layout";
import { fromDouble, highOf, loadNumber, lowOf, over, plus, storeNumber, times } from "./scalar";

/** What `solve` says of a group, unless it gives the first aliased column. */
const SOLVED = -1;
const DOUBTFUL = -2;

/** Orthogonal columns shorter than these shares of what went into them are left to the full solver. */
const TRUSTED_PREDICTOR = 1e-7;
const TRUSTED_RESIDUAL = 1e-8;
/** The same against the unshifted columns, where the rounding of the data may be all that is left. */
const TRUSTED_DATA = 1e-11;
/** Below this share, the full solver would call the column aliased too. */
const ALIASED = 1e-14;

/** Four integers for each piece: its column, the monomial of its shifts, a binomial coefficient, and a source. */
const PIECE_BYTES: usize = 16;

/** Columns, with the response last. */
let size = 0;
let hasIntercept = false;
/** With weights, a column can look aliased only because the first row, which gave the shift, is light and far out. */
let isWeighted = false;
/** Each column's monomial. */
let monomials: usize = 0;
/** A list of pieces for each stratum, whose source is a monomial; then one whose source is an earlier column. */
let pieces: usize = 0;
/** Where each list starts, and where the last one ends. */
let bounds: usize = 0;
let strataCount = 0;

let matrix: usize = 0;
let gap: usize = 0;
/** For each monomial, the extended product of its atoms' scaled shifts, and the product of their gains. */
let shifts: usize = 0;
let gains: usize = 0;
/** For each column, its length if nothing cancelled: at the start, as elimination goes on, and unshifted. */
let gross: usize = 0;
let grown: usize = 0;
let unshifted: usize = 0;

export function workBytes(columns: i32): usize {
  return usize(columns) * (2 * gapOf(2 * columns + 1) + 24) + usize(monomialCount) * 24;
}

export function describeModel(
  columns: i32,
  intercept: bool,
  weighted: bool,
  monomialList: usize,
  pieceList: usize,
  boundList: usize,
  strata: i32,
  work: usize,
): void {
  size = columns;
  hasIntercept = intercept;
  isWeighted = weighted;
  monomials = monomialList;
  pieces = pieceList;
  bounds = boundList;
  strataCount = strata;
  matrix = work;
  gap = gapOf(2 * size + 1);
  shifts = matrix + usize(size) * 2 * gap;
  gains = shifts + usize(monomialCount) * 16;
  gross = gains + usize(monomialCount) * 8;
  grown = gross + usize(size) * 8;
  unshifted = grown + usize(size) * 8;
}

/** `triangles` has an address for each stratum. `out` gets R², then each coefficient and its standard error. */
export function solve(header: usize, triangles: usize, dfResidual: f64, out: usize): i32 {
  memory.fill(matrix, 0, workBytes(size));
  multiplyShifts(header);
  for (let stratum = 0; stratum < strataCount; stratum++) {
    const triangle = load<usize>(triangles + (usize(stratum) << 2));
    if (!(load<f64>(triangle) > 1e-90 && load<f64>(triangle) < 1e90)) return DOUBTFUL;
    addStratum(triangle, listAt(stratum), listAt(stratum + 1));
  }
  startCombinations();
  const verdict = eliminate();
  return verdict === SOLVED ? report(dfResidual, out) : verdict;
}

function get(list: usize, index: i32): f64 {
  return load<f64>(list + (usize(index) << 3));
}

function set(list: usize, index: i32, value: f64): void {
  store<f64>(list + (usize(index) << 3), value);
}

function listAt(index: i32): usize {
  return pieces + load<usize>(bounds + (usize(index) << 2)) * PIECE_BYTES;
}

function valueAt(row: i32, column: i32): f64 {
  return load<f64>(entry(matrix, gap, row, column));
}

function multiplyShifts(header: usize): void {
  v128.store(shifts, fromDouble(1));
  set(gains, 0, 1);
  for (let monomial = 1; monomial < monomialCount; monomial++) {
    const own = header + usize(atomOf(monomial)) * ATOM_BYTES;
    const shift = load<f64>(own);
    const gain = load<f64>(own, GAIN) !== 0 ? load<f64>(own, GAIN) : shift === 0 ? 1.0 : gainFor(shift);
    const parent = parentOf(monomial);
    v128.store(
      shifts + (usize(monomial) << 4),
      times(v128.load(shifts + (usize(parent) << 4)), fromDouble(shift * gain)),
    );
    set(gains, monomial, get(gains, parent) * gain);
  }
}

function isWhole(piece: usize): bool {
  return load<i32>(piece, 4) === 0;
}

function coefficientOf(piece: usize): v128 {
  const product = v128.load(shifts + (load<usize>(piece, 4) << 4));
  return load<i32>(piece, 8) === 1 ? product : times(product, fromDouble(f64(load<i32>(piece, 8))));
}

/** Adds one stratum's share of the upper triangle of ZᵀWZ. */
function addStratum(triangle: usize, first: usize, end: usize): void {
  for (let a = first; a < end; a += PIECE_BYTES) {
    const row = load<i32>(a);
    const monomial = load<i32>(a, 12);
    const coefficient = coefficientOf(a);
    const length = Math.sqrt(load<f64>(triangle + productAt(monomial, monomial)));
    set(gross, row, get(gross, row) + Math.abs(highOf(coefficient)) * length);
    for (let b = first; b < end; b += PIECE_BYTES) {
      if (load<i32>(b) < row) continue;
      let product = loadNumber(triangle + productAt(monomial, load<i32>(b, 12)), LOW);
      if (!isWhole(a)) product = times(product, coefficient);
      if (!isWhole(b)) product = times(product, coefficientOf(b));
      const to = entry(matrix, gap, row, load<i32>(b));
      storeNumber(to, gap, plus(loadNumber(to, gap), product));
    }
  }
}

/** Row `target` −= multiplier × row `source`, over the columns from `first` to `last`, widened to whole pairs. */
function subtractRow(target: i32, source: i32, multiplier: v128, first: i32, last: i32): void {
  const from = first & ~1;
  const bytes = usize(last + 1 - from) << 3;
  addMultiple(
    entry(matrix, gap, target, from),
    entry(matrix, gap, source, from),
    gap,
    bytes,
    -highOf(multiplier),
    -lowOf(multiplier),
  );
}

/** The right half starts at an even column, so that it can be worked on alone. */
function rightHalf(): i32 {
  return (size + 1) & ~1;
}

/** Writes each Z as its X less the earlier columns that were left out of it. */
function startCombinations(): void {
  const right = rightHalf();
  for (let column = 0; column < size; column++) {
    store<f64>(entry(matrix, gap, column, right + column), 1);
    set(grown, column, get(gross, column));
    set(unshifted, column, get(gross, column));
  }
  for (let piece = listAt(strataCount), end = listAt(strataCount + 1); piece < end; piece += PIECE_BYTES) {
    const column = load<i32>(piece);
    const earlier = load<i32>(piece, 12);
    const coefficient = coefficientOf(piece);
    subtractRow(column, earlier, coefficient, right, right + earlier);
    set(unshifted, column, get(unshifted, column) + Math.abs(highOf(coefficient)) * get(gross, earlier));
  }
}

function eliminate(): i32 {
  for (let column = 0; column < size - 1; column++) {
    const pivot = loadNumber(entry(matrix, gap, column, column), gap);
    const length = Math.sqrt(Math.abs(highOf(pivot)));
    if (!(length < Infinity)) return DOUBTFUL;
    if (get(gross, column) === 0 || (!isWeighted && length <= ALIASED * get(gross, column))) return column;
    if (
      !(length > TRUSTED_PREDICTOR * get(grown, column) && length > TRUSTED_DATA * get(unshifted, column))
    ) {
      return DOUBTFUL;
    }
    const inverse = over(fromDouble(1), pivot);
    for (let row = column + 1; row < size; row++) {
      const multiplier = times(loadNumber(entry(matrix, gap, column, row), gap), inverse);
      subtractRow(row, column, multiplier, row, rightHalf() + column);
      set(grown, row, get(grown, row) + Math.abs(highOf(multiplier)) * get(grown, column));
      set(unshifted, row, get(unshifted, row) + Math.abs(highOf(multiplier)) * get(unshifted, column));
    }
  }
  return SOLVED;
}

function gainOfColumn(column: i32): f64 {
  return get(gains, load<i32>(monomials + (usize(column) << 2)));
}

function report(dfResidual: f64, out: usize): i32 {
  const last = size - 1;
  const right = rightHalf();
  const rss = dfResidual === 0 ? 0.0 : valueAt(last, last);
  if (!(Math.abs(valueAt(last, last)) < Infinity)) return DOUBTFUL;
  if (dfResidual > 0 && !(Math.sqrt(rss) >= TRUSTED_RESIDUAL * get(grown, last))) return DOUBTFUL;
  let explained = 0.0;
  for (let row = hasIntercept ? 1 : 0; row < last; row++) {
    explained += (valueAt(row, last) / valueAt(row, row)) * valueAt(row, last);
  }
  set(out, 0, explained / (explained + rss));
  const sigma = Math.sqrt(rss / dfResidual);
  for (let column = 0; column < last; column++) {
    let squares = 0.0;
    for (let row = column; row < last; row++) {
      squares += (valueAt(row, right + column) / valueAt(row, row)) * valueAt(row, right + column);
    }
    const reach = Math.sqrt(squares);
    const unit = gainOfColumn(column) / gainOfColumn(last);
    if (!(reach * unit < Infinity && reach * unit > 0)) return DOUBTFUL;
    // An exact zero comes out as the last bit of the extended arithmetic.
    const estimate = -valueAt(last, right + column);
    set(out, 1 + 2 * column, Math.abs(estimate) <= 1e-29 * reach * get(grown, last) ? 0 : estimate * unit);
    set(out, 2 + 2 * column, sigma * reach * unit);
  }
  return SOLVED;
}
