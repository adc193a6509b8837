// An external merge sort. A record is `width` doubles, and records are ordered by the first, then by the second.

import type { Store } from "../data/source.ts";
import { sortRecords } from "./spool-sort.ts";

/** Doubles that are held before they are sorted and set aside: 16 MB. */
const HELD = 2 ** 21;
/** Doubles in a block that is read back or merged. */
const BLOCK = 2 ** 15;

/** Records in order: blocks in memory, or a range of the store's bytes. */
interface Run {
  readonly blocks: Float64Array[];
  readonly start: number;
  end: number;
}

/** Takes records in any order and gives them back sorted. Ties keep the order in which they came. */
export class SortedSpool {
  readonly width: number;
  readonly #createStore?: () => Store;
  readonly #mostHeld: number;
  readonly #runs: Run[] = [];
  #store?: Store;
  #storedBytes = 0;
  #held: Float64Array[] = [];
  #heldLength = 0;
  #heldInOrder = true;
  /** The keys of the last record that is held or, if none is, of the last one in the last run. */
  #last = [-Infinity, -Infinity];

  /** Without `createStore`, every record stays in memory. */
  constructor(width: number, createStore?: () => Store, mostHeld = HELD) {
    this.width = width;
    this.#createStore = createStore;
    this.#mostHeld = mostHeld;
  }

  /** The spool keeps the array, so the caller must not reuse it. */
  add(records: Float64Array): void {
    if (records.length === 0) return;
    if (this.#heldLength >= this.#mostHeld) this.#setAside(this.#createStore);
    this.#heldInOrder &&= follow(records, this.width, this.#last[0], this.#last[1]);
    this.#noteLast(records);
    this.#held.push(records);
    this.#heldLength += records.length;
  }

  /** All the records, in blocks that are valid until the next is drawn. It may be called again. */
  blocks(): Iterable<Float64Array> {
    if (this.#heldLength > 0) this.#setAside(undefined);
    const runs = this.#runs.map((run) => this.#read(run));
    return runs.length === 1 ? runs[0] : merge(runs, this.width);
  }

  close(): void {
    this.#store?.close();
    this.#runs.length = 0;
  }

  #noteLast(records: Float64Array): void {
    const at = records.length - this.width;
    this.#last = [records[at], records[at + 1]];
  }

  /** Records that came in order extend the last run, so input that is sorted already is never moved or merged. */
  #setAside(createStore: (() => Store) | undefined): void {
    const blocks = this.#heldInOrder ? this.#held : [sortRecords(this.#held, this.width)];
    if (!this.#heldInOrder || this.#runs.length === 0) {
      this.#runs.push({ blocks: [], start: this.#storedBytes, end: this.#storedBytes });
    }
    const run = this.#runs[this.#runs.length - 1];
    for (const block of blocks) {
      if (createStore) {
        this.#store ??= createStore();
        this.#store.append(bytesOf(block));
        this.#storedBytes += block.byteLength;
        run.end = this.#storedBytes;
      } else run.blocks.push(block);
    }
    this.#noteLast(blocks[blocks.length - 1]);
    this.#held = [];
    this.#heldLength = 0;
    this.#heldInOrder = true;
  }

  *#read({ blocks, start, end }: Run): Generator<Float64Array> {
    // The runs share one budget, so that merging many of them takes no more memory.
    const share = Math.min(BLOCK, this.#mostHeld / this.#runs.length, (end - start) / 8);
    const buffer = new Float64Array(Math.ceil(share / this.width) * this.width);
    for (let position = start; position < end; position += buffer.byteLength) {
      const block = buffer.subarray(0, (end - position) / 8);
      this.#store?.read(bytesOf(block), position);
      yield block;
    }
    yield* blocks;
  }
}

function bytesOf(values: Float64Array): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/** Whether the records are in order, and none comes before the given keys. */
function follow(records: Float64Array, width: number, major: number, minor: number): boolean {
  for (let at = 0; at < records.length; at += width) {
    if (records[at] < major || (records[at] === major && records[at + 1] < minor)) return false;
    major = records[at];
    minor = records[at + 1];
  }
  return true;
}

interface Cursor {
  readonly run: Iterator<Float64Array>;
  readonly index: number;
  block: Float64Array;
  at: number;
  major: number;
  minor: number;
}

function precedes(a: Cursor, b: Cursor): boolean {
  if (a.major !== b.major) return a.major < b.major;
  return a.minor === b.minor ? a.index < b.index : a.minor < b.minor;
}

/** Moves to the record at `at`, or to the next block's first. A run that has ended sorts last. */
function moveTo(cursor: Cursor, at: number): Cursor {
  cursor.at = at;
  if (at === cursor.block.length) {
    cursor.block = cursor.run.next().value ?? Float64Array.of(Infinity, Infinity);
    cursor.at = 0;
  }
  cursor.major = cursor.block[cursor.at];
  cursor.minor = cursor.block[cursor.at + 1];
  return cursor;
}

function* merge(runs: readonly Iterator<Float64Array>[], width: number): Generator<Float64Array> {
  // A sorted list is a heap, with the least record at its root.
  const heap = runs
    .map((run, index) => moveTo({ run, index, block: new Float64Array(), at: 0, major: 0, minor: 0 }, 0))
    .sort((a, b) => (precedes(a, b) ? -1 : 1));
  const out = new Float64Array(Math.ceil(BLOCK / width) * width);
  while (heap.length > 0 && heap[0].major < Infinity) yield out.subarray(0, fill(out, heap, width));
}

/** Takes the least records from the heap, and returns how many doubles they are. */
function fill(out: Float64Array, heap: Cursor[], width: number): number {
  let length = 0;
  while (length < out.length && heap[0].major < Infinity) {
    const least = heap[0];
    const { block, at } = least;
    for (let part = 0; part < width; part++) out[length++] = block[at + part];
    moveTo(least, at + width);
    let place = 0;
    for (let child = 1; child < heap.length; child = 2 * place + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], least)) break;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = least;
  }
  return length;
}
