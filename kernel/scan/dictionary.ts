// The distinct cells of one column in one batch, so that JavaScript sees each text once.

/** An entry holds where the text first appears, its length, its hash and its code. */
export const ENTRY_BYTES: usize = 16;
/** 16 bytes of ones, then 16 of zeros: the 16 bytes at offset 16 − n keep the first n. */
const FIRST_BYTES = memory.data<i64>([-1, -1, 0, 0], 16);

/** 2^64 over the golden ratio: multiplying by it stirs every bit into the top ones. */
const GOLDEN: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;

function mix(hash: u64, bytes: v128): u64 {
  hash = (hash ^ <u64>i64x2.extract_lane(bytes, 0)) * GOLDEN;
  return (rotl(hash, 32) ^ <u64>i64x2.extract_lane(bytes, 1)) * GOLDEN;
}

function firstBytes(bytes: v128, count: u32): v128 {
  return v128.and(bytes, v128.load(FIRST_BYTES + 16 - count));
}

function hashOf(start: usize, length: u32): u32 {
  let hash = <u64>length;
  for (; length > 16; length -= 16, start += 16) hash = inline.always(mix(hash, v128.load(start)));
  return <u32>(inline.always(mix(hash, firstBytes(v128.load(start), length))) >> 32);
}

function isSame(one: usize, other: usize, length: u32): bool {
  for (; length > 16; length -= 16, one += 16, other += 16) {
    if (v128.any_true(v128.xor(v128.load(one), v128.load(other)))) return false;
  }
  return !v128.any_true(firstBytes(v128.xor(v128.load(one), v128.load(other)), length));
}

@unmanaged
export class Dictionary {
  size: u32 = 0;
  /** The length of all the texts, with one byte after each. */
  textBytes: u32 = 0;
  entries: usize = 0;
  /** Open addressing, at most a quarter full, indexed by the top bits of the hash. A slot holds an entry's address. */
  private slots: usize = 0;
  private slotBits: u32 = 6;

  constructor() {
    this.grow();
  }

  /** The cell's number among the distinct cells, in order of appearance. */
  codeOf(start: usize, length: u32): u32 {
    const hash = inline.always(hashOf(start, length));
    for (let slot = hash >> (32 - this.slotBits); ; slot = (slot + 1) & ((1 << this.slotBits) - 1)) {
      const entry = load<u32>(this.slots + (slot << 2));
      if (!entry) break;
      if (load<u32>(entry, 4) === length && inline.always(isSame(load<u32>(entry), start, length))) {
        return load<u32>(entry, 12);
      }
    }
    return this.add(start, length, hash);
  }

  /** Copies the texts side by side, each followed by a zero byte. */
  joinTexts(): usize {
    const joined = heap.alloc(this.textBytes + 16);
    let out = joined;
    for (let code: u32 = 0; code < this.size; code++) {
      const entry = this.entries + code * ENTRY_BYTES;
      const length = load<u32>(entry, 4);
      const start = load<u32>(entry);
      // Most texts are short, and one vector costs far less than a call to copy.
      for (let at: u32 = 0; at < length; at += 16) v128.store(out + at, v128.load(start + at));
      store<u8>(out + length, 0);
      out += length + 1;
    }
    return joined;
  }

  private add(start: usize, length: u32, hash: u32): u32 {
    // Each collision is a mispredicted branch, so a small table is kept emptier still.
    if (this.size >= 1 << (this.slotBits - (this.slotBits < 14 ? 5 : 2))) this.grow();
    const entry = this.entries + this.size * ENTRY_BYTES;
    v128.store(entry, i32x4(<i32>start, length, hash, this.size));
    this.place(entry);
    this.textBytes += length + 1;
    return this.size++;
  }

  private place(entry: usize): void {
    let slot = load<u32>(entry, 8) >> (32 - this.slotBits);
    while (load<u32>(this.slots + (slot << 2))) slot = (slot + 1) & ((1 << this.slotBits) - 1);
    store<u32>(this.slots + (slot << 2), entry);
  }

  private grow(): void {
    this.slotBits += 2;
    const bytes = (<usize>4) << this.slotBits;
    const entries = heap.alloc(bytes);
    memory.copy(entries, this.entries, this.size * ENTRY_BYTES);
    this.entries = entries;
    this.slots = heap.alloc(bytes);
    memory.fill(this.slots, 0, bytes);
    for (let code: u32 = 0; code < this.size; code++) this.place(entries + code * ENTRY_BYTES);
  }
}
