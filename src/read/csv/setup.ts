import type { ColumnFormat } from "../../data/cells/column-format.ts";
import type { ReadRequest } from "../../data/source.ts";
import type { Wording } from "../layout/wording.ts";
import type { Cutting } from "./pieces.ts";

/** All that a thread must know to read a piece. Plain data. */
export interface ScanSetup {
  readonly name: string;
  /** Of a file. */
  readonly inputBytes: number;
  readonly cutting: Cutting;
  /** The top did not show the encoding, so a piece may yet prove not to be UTF-8. */
  readonly beginsAsAscii: boolean;
  readonly delimiter: string;
  readonly formats: readonly ColumnFormat[];
  readonly request: ReadRequest;
  readonly wording: Wording;
}
