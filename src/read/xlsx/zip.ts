import { joinBytes } from "../bytes.ts";
import type { Transform } from "../platform.ts";

export interface ZipEntry {
  readonly name: string;
  /** Unpacked, as the archive claims. */
  readonly size: number;
  readonly checksum: number;
  readonly deflated: boolean;
  readonly stored: Uint8Array;
}

const OVERFLOW = 0xffffffff;

/**
 * The entries in a zip archive's central directory (PKWARE APPNOTE 4.3.12 to 4.3.16). The zip libraries hide
 * each entry's checksum and verify neither it nor the size, so they would let damaged numbers through.
 */
export function listEntries(bytes: Uint8Array): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at: number) => view.getUint16(at, true);
  const word = (at: number) => view.getUint32(at, true);
  const long = (at: number) => Number(view.getBigUint64(at, true));

  // Any offset that leaves the archive throws, which also ends this search in a file without an end record.
  let end = bytes.length - 22;
  while (word(end) !== 0x06054b50) end--;
  const zip64 = end >= 20 && word(end - 20) === 0x07064b50;
  let at = zip64 ? long(long(end - 12) + 48) : word(end + 16);

  const entries: ZipEntry[] = [];
  const decoder = new TextDecoder();
  for (; word(at) === 0x02014b50; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
    const nameEnd = at + 46 + short(at + 28);
    let extra = nameEnd;
    const [size, storedSize, header] = [24, 20, 42].map((field, index, fields) => {
      if (word(at + field) !== OVERFLOW) return word(at + field);
      // The values that overflowed follow one another in the extra field whose tag is 1.
      while (short(extra) !== 1) extra += 4 + short(extra + 2);
      return long(
        extra + 4 + 8 * fields.slice(0, index).filter((other) => word(at + other) === OVERFLOW).length,
      );
    });
    const start = header + 30 + short(header + 26) + short(header + 28);
    entries.push({
      name: decoder.decode(bytes.subarray(at + 46, nameEnd)),
      size,
      checksum: word(at + 16),
      deflated: short(at + 10) !== 0,
      stored: bytes.subarray(start, start + storedSize),
    });
  }
  return entries;
}

/** Unpacks an entry, and fails as soon as it outgrows its claimed size. */
export async function* unpackEntry(entry: ZipEntry, gunzip: Transform): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const piece of gunzip(asGzip(entry))) {
    size += piece.length;
    if (size > entry.size) throw new Error("An entry is larger than the archive says.");
    yield piece;
  }
}

/** A zip entry and a gzip member hold the same stream and checksum (RFC 1952), which gunzip then verifies. */
async function* asGzip({ stored, deflated, checksum, size }: ZipEntry): AsyncGenerator<Uint8Array> {
  yield Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
  // Small pieces keep what one of them can unpack to small.
  for (let start = 0; start < stored.length; start += 0xffff) {
    const piece = stored.subarray(start, start + 0xffff);
    const { length } = piece;
    // Bytes that were never packed become "stored" blocks of the deflate format (RFC 1951, 3.2.4).
    yield deflated ? piece : joinBytes([Uint8Array.of(0, length, length >> 8, ~length, ~length >> 8), piece]);
  }
  if (!deflated) yield Uint8Array.of(1, 0, 0, 0xff, 0xff);
  yield new Uint8Array(Uint32Array.of(checksum, size).buffer);
}
