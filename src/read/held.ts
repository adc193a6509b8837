import { LeastsqError } from "../core/error.ts";
import type { Source, SyncSource } from "../data/source.ts";
import { checkAborted } from "../run/threads.ts";
import { joinBytes, piecesOf } from "./bytes.ts";
import type { Input } from "./input.ts";

/** All of an input, for formats that cannot be read in parts. Past `most` bytes, it throws `tooLarge()`. */
export async function readWhole(input: Input, most: number, tooLarge: () => Error): Promise<Uint8Array> {
  if (input.kind === "range" && input.size > most) throw tooLarge();
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of piecesOf(input)) {
    size += piece.length;
    if (size > most) throw tooLarge();
    pieces.push(new Uint8Array(piece));
  }
  return joinBytes(pieces);
}

/** The source of a file whose rows are all in memory. */
export function heldSource(table: SyncSource, preview: Source["preview"], input: Input): Source {
  return {
    fields: table.fields,
    estimatedRows: table.estimatedRows,
    preview,
    warnings: () => table.warnings(),
    close: () => input.close(),
    async *run(request, task) {
      try {
        for (const result of table.run(request, task)) {
          checkAborted(input.signal);
          yield result;
        }
      } catch (error) {
        throw inFile(error, input.name);
      }
    },
  };
}

/** Adds the file to the place of an error from code that knows only rows. */
export function inFile(error: unknown, file: string): unknown {
  if (!(error instanceof LeastsqError) || error.place.file !== undefined) return error;
  const { code, problem, options, place, value, cause } = error;
  const remedy = { text: error.remedy, options };
  return new LeastsqError(code, problem, { remedy, place: { file, ...place }, value, cause });
}
