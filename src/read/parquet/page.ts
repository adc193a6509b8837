import { buf as crc32 } from "crc-32";
import { convert } from "hyparquet/src/convert.js";
import { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import type {
  ColumnDecoder,
  DataPageHeader,
  DataReader,
  DecodedArray,
  PageHeader,
} from "hyparquet/src/types.js";
import { readPicks } from "../../wasm/runs.ts";

/** Row i holds `values[picks[i]]`, or a null where its pick is −1. Without picks it holds `values[i]`. */
export interface Page<Values> {
  readonly rows: number;
  readonly values: Values;
  readonly picks?: Int32Array;
}

type PageFacts = Pick<DataPageHeader, "num_values" | "encoding">;

/** Bytes in a value of each type that hyparquet views in place, if it is aligned. */
const VIEWED_WIDTHS: Partial<Record<ColumnDecoder["type"], number>> = {
  DOUBLE: 8,
  INT64: 8,
  FLOAT: 4,
  INT32: 4,
};

/**
 * Decodes the pages of one column chunk. hyparquet reads the values; nulls and dictionary indices, on which it is
 * slow, go to the kernel. A page's picks are valid until the next page.
 */
export class PageDecoder<Values extends ArrayLike<unknown>> {
  private dictionary?: Values;
  private picks = new Int32Array();

  /** `prepare` puts a page's or a dictionary's values in the form that they are wanted in. */
  constructor(
    private readonly decoder: ColumnDecoder,
    private readonly prepare: (values: DecodedArray) => Values,
  ) {}

  setDictionary(header: PageHeader, stored: Uint8Array): void {
    const count = header.dictionary_page_header?.num_values ?? 0;
    this.dictionary = this.plainValues(this.unpack(header, stored).bytes, count, "PLAIN");
  }

  decode(header: PageHeader, stored: Uint8Array, { num_values: rows, encoding }: PageFacts): Page<Values> {
    const { levels, bytes } = this.unpack(header, stored);
    const nulls = levels && !isAllPresent(levels, rows) ? levels : undefined;
    const isIndexed = encoding === "RLE" || encoding.endsWith("_DICTIONARY");
    const checked = (present: number) => {
      const stated = header.data_page_header_v2?.num_nulls ?? rows - present;
      if (stated !== rows - present) throw new Error("A page has the wrong number of nulls.");
      return present;
    };
    if (!nulls && !isIndexed) return { rows, values: this.plainValues(bytes, checked(rows), encoding) };

    if (this.picks.length !== rows) this.picks = new Int32Array(rows);
    const { picks } = this;
    if (!isIndexed)
      return { rows, picks, values: this.plainValues(bytes, checked(readPicks(picks, nulls)), encoding) };
    // Booleans come as runs too, after their length.
    const isBoolean = this.decoder.type === "BOOLEAN";
    const values = isBoolean ? this.prepare([false, true]) : this.dictionary;
    if (!values) throw new Error("A page refers to a dictionary that is missing.");
    const [width, runs] = isBoolean ? [1, bytes.subarray(4)] : [bytes[0], bytes.subarray(1)];
    checked(readPicks(picks, nulls, { runs, width, limit: values.length }));
    return { rows, picks, values };
  }

  private plainValues(bytes: Uint8Array, count: number, encoding: PageFacts["encoding"]): Values {
    if (count === 0) return this.prepare([]);
    const width = encoding === "PLAIN" ? VIEWED_WIDTHS[this.decoder.type] : undefined;
    const facts = { num_values: count, encoding } as DataPageHeader;
    const { dataPage } = readDataPage(width ? aligned(bytes, count * width) : bytes, facts, this.decoder);
    if (dataPage.length !== count) throw new Error("A page has the wrong number of values.");
    return this.prepare(convert(dataPage, this.decoder));
  }

  /** A page's definition levels, and its values in a buffer of their own. */
  private unpack(header: PageHeader, stored: Uint8Array): { levels?: Uint8Array; bytes: Uint8Array } {
    if (header.crc !== undefined && header.crc !== crc32(stored))
      throw new Error("A page fails its checksum.");
    const { codec, compressors, element } = this.decoder;
    // A version 2 page begins with its levels, which are never compressed.
    const second = header.data_page_header_v2;
    const start = second ? second.repetition_levels_byte_length + second.definition_levels_byte_length : 0;
    const size = header.uncompressed_page_size - start;
    const isPacked = codec !== "UNCOMPRESSED" && second?.is_compressed !== false && size > 0;
    const bytes = isPacked
      ? decompressPage(stored.subarray(start), size, codec, compressors)
      : stored.slice(start);
    if (header.dictionary_page_header || element.repetition_type !== "OPTIONAL") return { bytes };
    if (second) return { levels: stored.subarray(second.repetition_levels_byte_length, start), bytes };
    const end = 4 + readerOf(bytes).view.getUint32(0, true);
    if (end > bytes.length) throw new Error("A page's levels are longer than it is.");
    return { levels: bytes.subarray(4, end), bytes: bytes.subarray(end) };
  }
}

/** The first `length` bytes, moved to the start of their buffer. hyparquet minds only the buffer's end, not a view's. */
function aligned(bytes: Uint8Array, length: number): Uint8Array {
  if (length > bytes.length) throw new Error("A page has too few values.");
  const whole = new Uint8Array(bytes.buffer);
  if (bytes.byteOffset > 0) whole.copyWithin(0, bytes.byteOffset);
  return whole.subarray(0, length);
}

export function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Whether the levels are one run of "present" over all `count` rows. Most writers mark every column as nullable. */
function isAllPresent(levels: Uint8Array, count: number): boolean {
  const reader = readerOf(levels);
  return readVarInt(reader) === 2 * count && levels[reader.offset] === 1;
}
