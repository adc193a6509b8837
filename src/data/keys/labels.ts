import type { LabelColumn } from "../source.ts";
import { withRoom } from "./arrays.ts";

/** Texts laid end to end: text i is `units[bounds[i] … bounds[i + 1])`, in UTF-16. */
export interface Texts {
  readonly units: Uint16Array;
  readonly bounds: Uint32Array;
}

/** A column of labels in typed arrays, which pass between threads far faster than strings do. */
export interface PackedLabels extends Texts {
  /** Each row's label, or −1. Labels are in order of first appearance, and every one is used. */
  readonly codes: Int32Array;
  /** For a label that is `String(number)`, the number, and its text is empty. For any other, NaN. */
  readonly numbers: Float64Array;
}

export function packLabels(column: LabelColumn): PackedLabels {
  const all = (column.utf8 && asciiTexts(column.utf8)) ?? textsOf(column.labels);
  const renumbered = new Int32Array(all.bounds.length - 1);
  const codes = new Int32Array(column.codes.length);
  const numbers = new Float64Array(renumbered.length);
  const units = new Uint16Array(all.units.length);
  const bounds = new Uint32Array(renumbered.length + 1);
  let count = 0;
  let end = 0;
  for (let row = 0; row < codes.length; row++) {
    const code = column.codes[row];
    if (code >= 0 && renumbered[code] === 0) {
      numbers[count] = numberOf(all, code);
      if (Number.isNaN(numbers[count])) {
        for (let at = all.bounds[code], last = all.bounds[code + 1]; at < last; at++)
          units[end++] = all.units[at];
      }
      bounds[++count] = end;
      renumbered[code] = count;
    }
    codes[row] = code < 0 ? -1 : renumbered[code] - 1;
  }
  return {
    codes,
    numbers: numbers.subarray(0, count),
    units: units.subarray(0, end),
    bounds: bounds.subarray(0, count + 1),
  };
}

function textsOf(labels: readonly string[]): Texts {
  const bounds = new Uint32Array(labels.length + 1);
  for (let index = 0; index < labels.length; index++)
    bounds[index + 1] = bounds[index] + labels[index].length;
  const units = new Uint16Array(bounds[labels.length]);
  for (let index = 0, end = 0; index < labels.length; index++) {
    const label = labels[index];
    for (let at = 0; at < label.length; at++) units[end++] = label.charCodeAt(at);
  }
  return { units, bounds };
}

/** Labels that each end in a zero byte, without making strings of them. Nothing unless they are all ASCII. */
function asciiTexts(utf8: Uint8Array): Texts | undefined {
  const units = new Uint16Array(utf8.length);
  const bounds = new Uint32Array(utf8.length + 1);
  let count = 0;
  for (let at = 0; at < utf8.length; at++) {
    const byte = utf8[at];
    if (byte > 127) return undefined;
    if (byte !== 0) units[at - count] = byte;
    else {
      count++;
      bounds[count] = at + 1 - count;
    }
  }
  return { units, bounds: bounds.subarray(0, count + 1) };
}

/** For each ASCII character, 1 if `String(number)` may have it. */
const IN_NUMBERS = /* @__PURE__ */ new Uint8Array(128).map((_, unit) =>
  Number("0123456789.e+-Infinity".includes(String.fromCharCode(unit))),
);

/** The number whose label this is, or NaN. So "01", "3.10" and "9007199254740993" stay text. */
function numberOf(texts: Texts, index: number): number {
  const { units, bounds } = texts;
  // Of the letters, only the I of Infinity starts a number.
  const first = units[bounds[index]];
  if (first > 57 && first !== 73) return Number.NaN;
  for (let at = bounds[index]; at < bounds[index + 1]; at++)
    if (units[at] > 127 || !IN_NUMBERS[units[at]]) return Number.NaN;
  const label = textAt(texts, index);
  const value = Number(label);
  return String(value) === label ? value : Number.NaN;
}

export function textAt({ units, bounds }: Texts, index: number): string {
  let text = "";
  for (let at = bounds[index]; at < bounds[index + 1]; at++) text += String.fromCharCode(units[at]);
  return text;
}

/** FNV-1a, with the high bits mixed into the low ones that choose a slot. */
function hashOf({ units, bounds }: Texts, index: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = bounds[index], end = bounds[index + 1]; at < end; at++)
    hash = Math.imul(hash ^ units[at], 0x01000193);
  return hash ^ (hash >>> 15);
}

/** A list of texts, some of them empty places, with a hash table that finds a text's position. */
export class TextIndex implements Texts {
  units: Uint16Array = new Uint16Array(0);
  bounds: Uint32Array = new Uint32Array(1);
  #length = 0;
  #held = 0;
  /** Pairs of a text's position plus one, and its hash. */
  #slots = new Int32Array(16);

  /** The position of `texts[index]`, or −1. */
  find(texts: Texts, index: number): number {
    const hash = hashOf(texts, index);
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = (hash << 1) & mask; slots[slot] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot + 1] === hash && this.#matches(slots[slot] - 1, texts, index)) return slots[slot] - 1;
    }
    return -1;
  }

  /** Puts `texts[index]` at `position`, which lies past every text so far. */
  put(position: number, texts: Texts, index: number): void {
    this.padTo(position + 1);
    let end = this.bounds[position];
    const [from, to] = [texts.bounds[index], texts.bounds[index + 1]];
    this.units = withRoom(this.units, end + to - from);
    for (let at = from; at < to; at++) this.units[end++] = texts.units[at];
    this.bounds[position + 1] = end;
    if (3 * ++this.#held > this.#slots.length) this.#grow();
    this.#enter(position + 1, hashOf(texts, index));
  }

  /** Lengthens the list with empty places. */
  padTo(length: number): void {
    this.bounds = withRoom(this.bounds, length + 1);
    for (; this.#length < length; this.#length++) this.bounds[this.#length + 1] = this.bounds[this.#length];
  }

  get isEmpty(): boolean {
    return this.#held === 0;
  }

  #matches(position: number, { units, bounds }: Texts, index: number): boolean {
    const start = this.bounds[position];
    const from = bounds[index];
    const length = bounds[index + 1] - from;
    if (this.bounds[position + 1] - start !== length) return false;
    for (let at = 0; at < length; at++) if (this.units[start + at] !== units[from + at]) return false;
    return true;
  }

  #enter(entry: number, hash: number): void {
    const slots = this.#slots;
    let slot = (hash << 1) & (slots.length - 1);
    while (slots[slot] !== 0) slot = (slot + 2) & (slots.length - 1);
    slots[slot] = entry;
    slots[slot + 1] = hash;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += 2)
      if (old[slot] !== 0) this.#enter(old[slot], old[slot + 1]);
  }
}
