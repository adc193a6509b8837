import type { Source } from "../data/source.ts";
import { type ByteData, originOf } from "./origin.ts";
import { WEB_PLATFORM } from "./platform.ts";
import { openSeveral, type SourceOptions } from "./several.ts";

export type { ReadOptions } from "../data/read-options.ts";
export type { Progress } from "./several.ts";
export type { ByteData, Source, SourceOptions };

/**
 * Opens delimited text, JSON, JSON Lines, Parquet or an xlsx workbook, gzipped or not, as a source of rows.
 * The format is found from the content. Several files are matched by column name. It runs anywhere, on the
 * calling thread; in Node, `fitFile` from "leastsq/node" is faster. Close the source when you are done.
 *
 * @example
 * const source = await openSource(fileInput.files[0]);
 * const model = await fitSource(source, "price ~ area").finally(() => source.close());
 */
export async function openSource(
  data: ByteData | readonly ByteData[],
  options: SourceOptions = {},
): Promise<Source> {
  const list: readonly ByteData[] = Array.isArray(data) ? data : [data];
  const origins = list.map((item, index) => originOf(item, list.length > 1 ? `input ${index + 1}` : "input"));
  return openSeveral(origins, options, WEB_PLATFORM);
}
