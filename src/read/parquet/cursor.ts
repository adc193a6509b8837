import { parquetHeader } from "hyparquet/src/column.js";
import type { CompressionCodec, PageHeader } from "hyparquet/src/types.js";
import type { BorrowRange } from "../bytes.ts";
import { type Page, type PageDecoder, readerOf } from "./page.ts";

/** Where one column of one row group is. */
export interface Chunk {
  readonly start: number;
  readonly end: number;
  readonly rows: number;
  readonly unpackedBytes: number;
  readonly codec: CompressionCodec;
}

interface StoredPage {
  readonly header: PageHeader;
  /** Of the bytes after the header. */
  readonly position: number;
}

/** Gets rows `from` to `to` of a page, which belong at `offset` among the rows asked for. */
export type Take<Values> = (page: Page<Values>, from: number, to: number, offset: number) => void;

/** Enough for nearly every page header. Statistics of long texts can make one longer. */
const HEADER_BYTES = 512;

/** Walks forward through a chunk, holding one page at a time, so memory does not grow with the row group. */
export class PageCursor<Values extends ArrayLike<unknown>> {
  private position: number;
  /** Until a page needs it. */
  private dictionary?: StoredPage;
  private page?: Page<Values>;
  /** The row after the last page passed. */
  private nextRow = 0;

  constructor(
    private readonly read: BorrowRange,
    private readonly chunk: Chunk,
    private readonly decoder: PageDecoder<Values>,
  ) {
    this.position = chunk.start;
  }

  /** Gives `take` the rows from `start` to `end`, a page's share at a time. Calls must not go back. */
  async visit(start: number, end: number, take: Take<Values>): Promise<void> {
    for (let row = start; row < end; ) {
      while (!this.page || row >= this.nextRow) await this.advance(row);
      const first = this.nextRow - this.page.rows;
      const stop = Math.min(end, this.nextRow);
      take(this.page, row - first, stop - first, row - start);
      row = stop;
    }
  }

  /** Moves past one page, and decodes it only if it holds `row`. */
  private async advance(row: number): Promise<void> {
    const page = await this.nextPage();
    const facts = page.header.data_page_header ?? page.header.data_page_header_v2;
    if (page.header.type === "DICTIONARY_PAGE") this.dictionary = page;
    if (!facts) return;
    this.nextRow += facts.num_values;
    if (row >= this.nextRow) return;
    if (this.dictionary && facts.encoding.endsWith("_DICTIONARY")) {
      this.decoder.setDictionary(this.dictionary.header, await this.bytesOf(this.dictionary));
      this.dictionary = undefined;
    }
    this.page = this.decoder.decode(page.header, await this.bytesOf(page), facts);
  }

  private bytesOf({ header, position }: StoredPage): Promise<Uint8Array> {
    return this.read(position, header.compressed_page_size);
  }

  private async nextPage(): Promise<StoredPage> {
    const room = this.chunk.end - this.position;
    for (let length = HEADER_BYTES; ; length *= 16) {
      const bytes = await this.read(this.position, Math.min(length, room));
      const reader = readerOf(bytes);
      let header: PageHeader | undefined;
      try {
        header = parquetHeader(reader);
      } catch (error) {
        if (length >= room) throw error;
      }
      // A header that reaches the end of what was read may have been cut short.
      if (length < room && (!header || reader.offset >= length)) continue;
      if (!header || !isSound(header, room - reader.offset, this.chunk))
        throw new Error("A page header is damaged.");
      const position = this.position + reader.offset;
      this.position = position + header.compressed_page_size;
      return { header, position };
    }
  }
}

/** hyparquet trusts these figures, and would loop for ever or fill memory on wrong ones. */
function isSound(header: PageHeader, room: number, { rows, unpackedBytes }: Chunk): boolean {
  const within = (count: number, most: number) => Number.isInteger(count) && count >= 0 && count <= most;
  const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: dictionary } = header;
  const size = header.uncompressed_page_size;
  return (
    within(header.compressed_page_size, room) &&
    // Writers disagree on what the chunk's total counts, so it is only a loose bound.
    within(size, Math.max(2 * unpackedBytes, 2 ** 26)) &&
    (!dictionary || within(dictionary.num_values, 8 * size)) &&
    (!first || within(first.num_values, rows)) &&
    (!second ||
      (within(second.num_values, rows) &&
        within(second.num_nulls, second.num_values) &&
        within(second.repetition_levels_byte_length, size) &&
        within(second.definition_levels_byte_length, size)))
  );
}
