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
    if (!nulls && !isIndexed) return { rows, values: this.plainValues(bytes, rows, encoding) };

    if (this.picks.length !== rows) this.picks = new Int32Array(rows);
    const { picks } = this;
    if (!isIndexed)
      return { rows, picks, values: this.plainValues(bytes, readPicks(picks, nulls), encoding) };
    // Booleans come as runs too, after their length.
    const isBoolean = this.decoder.type === "BOOLEAN";
    const values = isBoolean ? this.prepare([false, true]) : this.dictionary;
    if (!values) throw new Error("A page refers to a dictionary that is missing.");
    const [width, runs] = isBoolean ? [1, bytes.subarray(4)] : [bytes[0], bytes.subarray(1)];
    readPicks(picks, nulls, { runs, width, limit: values.length });
    return { rows, picks, values };
  }

  private plainValues(bytes: Uint8Array, count: number, encoding: PageFacts["encoding"]): Values {
    if (count === 0) return this.prepare([]);
    // Moved in place, since hyparquet would copy values that are not aligned.
    const aligned = new Uint8Array(bytes.buffer);
    if (bytes.byteOffset > 0) aligned.copyWithin(0, bytes.byteOffset);
    const facts = { num_values: count, encoding } as DataPageHeader;
    const { dataPage } = readDataPage(aligned.subarray(0, bytes.length), facts, this.decoder);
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
    return { levels: bytes.subarray(4, end), bytes: bytes.subarray(end) };
  }
}

export function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Whether the levels are one run of "present" over all `count` rows. Most writers mark every column as nullable. */
function isAllPresent(levels: Uint8Array, count: number): boolean {
  const reader = readerOf(levels);
  return readVarInt(reader) === 2 * count && levels[reader.offset] === 1;
}
