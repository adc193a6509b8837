import { advice, option } from "../core/advice.ts";
import { LeastsqError } from "../core/error.ts";
import type { ReadOptions } from "../data/read-options.ts";
import type { Source } from "../data/source.ts";
import { headOf, piecesOf } from "./bytes.ts";
import { chooseEncoding, HEAD_BYTES, toUtf8 } from "./encoding.ts";
import type { Input } from "./input.ts";
import type { Platform, Transform } from "./platform.ts";
import { damaged, findContainer, findTextFormat } from "./signature.ts";
import { streamInput, toRangeInput } from "./stream-input.ts";

/** Unpacks and decodes one input, and hands it to the reader of its format, which alone is loaded. */
export async function openInput(given: Input, options: ReadOptions, platform: Platform): Promise<Source> {
  const { name } = given;
  const { threads, createSpool } = platform;
  let input = given;
  const pipeThrough = (transform: Transform) => {
    const base = input;
    input = streamInput(
      base,
      () => transform(piecesOf(base)),
      given.kind === "stream" ? createSpool : undefined,
    );
    return headOf(input, HEAD_BYTES);
  };

  try {
    let head = await headOf(input, HEAD_BYTES);
    if (findContainer(head, name) === "gzip") {
      head = await pipeThrough(async function* (pieces) {
        try {
          yield* platform.gunzip(pieces);
        } catch (error) {
          throw damaged(error, "gzip", name);
        }
      });
    }

    const container = findContainer(head, name);
    if (container === "xlsx") {
      const { openWorkbook } = await import("./xlsx/open.ts");
      return await openWorkbook(input, options, platform.gunzip);
    }
    if (options.sheet !== undefined) {
      throw new LeastsqError("BAD_OPTION", "Only a workbook has sheets.", {
        remedy: advice`Leave out ${option("sheet")}.`,
        place: { file: name },
      });
    }
    if (container === "parquet") {
      const { openParquet } = await import("./parquet/open.ts");
      input = await toRangeInput(input, createSpool);
      return await openParquet(input, options, threads);
    }

    const encoding = await chooseEncoding(head, options.encoding);
    if (encoding && encoding !== "utf-8") {
      // Only in UTF-16 does text hold zeros; a binary file should not be blamed on its encoding.
      if (!encoding.startsWith("utf-16")) findTextFormat(head, name);
      head = await pipeThrough((pieces) => toUtf8(pieces, encoding, name));
    }
    if (findTextFormat(head, name) === "json") {
      const { openJson } = await import("./json/open.ts");
      return await openJson(input, options, threads);
    }
    const { openDelimited } = await import("./csv/open.ts");
    return await openDelimited(input, { ...options, threads, beginsAsAscii: !encoding });
  } catch (error) {
    await input.close();
    throw error;
  }
}
