// Slides a window of periods along rows of scores, and writes out the window's total wherever it changes.
// A row is a record: one unused double, its period, its dense scores, then an index and a value for each family.

/** The fewest subtractions between two fresh sums of the window. */
const REFRESH: usize = 256;

let recordBytes: usize = 0;
let denseBytes: usize = 0;
/** The window's total for each feature, and the bytes that they take. */
let moving: usize = 0;
let movingBytes: usize = 0;
/** Columns of `slabRows` doubles: a weight for each window, then its total for each feature. */
let slab: usize = 0;
let slabRows = 0;
/** The periods in a window. */
let span: f64 = 0;

let period: f64 = 0;
let subtractions = 0;
/** The window holds the records from `first` up to `next`. */
let first: usize = 0;
let next: usize = 0;
let filled = 0;

export function heapStart(): usize {
  return __heap_base;
}

/** `totals` is zeros, and the records will start at `records`. */
export function begin(
  totals: usize,
  size: i32,
  dense: i32,
  width: i32,
  periods: f64,
  slabAt: usize,
  rows: i32,
  records: usize,
): void {
  moving = totals;
  movingBytes = usize(size) << 3;
  denseBytes = usize(dense) << 3;
  recordBytes = usize(width) << 3;
  span = periods;
  slab = slabAt;
  slabRows = rows;
  first = records;
  next = records;
  period = 0;
  subtractions = 0;
  filled = 0;
}

/** Moves the window's records down to `records` if that frees as much as it copies. Returns where the next ones go. */
export function compact(records: usize): usize {
  const bytes = next - first;
  if (first - records < bytes) return next;
  memory.copy(records, first, bytes);
  first = records;
  next = records + bytes;
  return next;
}

/** Returns how many windows the slab holds, and empties it. */
export function takeSlab(): i32 {
  const rows = filled;
  filled = 0;
  return rows;
}

/**
 * Takes in the records up to `end`, whose periods rise. Windows that hold the same rows are written once, with their
 * number over the span as a weight. Returns false if the slab filled first; it goes on from there when called again.
 */
export function slide(end: usize): bool {
  for (; next < end; next += recordBytes) {
    const arrives = load<f64>(next, 8);
    while (first < next && period < arrives) {
      if (filled === slabRows) return false;
      const leaves = load<f64>(first, 8) + span;
      inline.always(write(min(arrives, leaves) - period));
      if (arrives < leaves) break;
      period = leaves;
      const gone = first;
      first += recordBytes;
      if (first === next || usize(++subtractions) * recordBytes > REFRESH * recordBytes + (next - first))
        refresh();
      else inline.always(move(gone, -1));
    }
    period = arrives;
    inline.always(move(next, 1));
  }
  return true;
}

function move(record: usize, sign: f64): void {
  const scores = record + 16;
  for (let at: usize = 0; at < denseBytes; at += 8)
    store<f64>(moving + at, load<f64>(moving + at) + sign * load<f64>(scores + at));
  for (let entry = scores + denseBytes; entry < record + recordBytes; entry += 16) {
    const at = moving + (usize(load<f64>(entry)) << 3);
    store<f64>(at, load<f64>(at) + sign * load<f64>(entry, 8));
  }
}

/** Sums the window afresh, so that the rounding of rows that have left does not build up. */
function refresh(): void {
  for (let at: usize = 0; at < movingBytes; at += 8) store<f64>(moving + at, 0);
  for (let record = first; record < next; record += recordBytes) move(record, 1);
  subtractions = 0;
}

function write(windows: f64): void {
  const columnBytes = usize(slabRows) << 3;
  let to = slab + (usize(filled++) << 3);
  store<f64>(to, windows / span);
  for (let at: usize = 0; at < movingBytes; at += 8) {
    to += columnBytes;
    store<f64>(to, load<f64>(moving + at));
  }
}
