import type { Place } from "../../core/error.ts";
import type { ScannedColumn } from "../../wasm/scanner.ts";
import { notUtf8 } from "../encoding.ts";
import { notText } from "./faults.ts";

/** The delimiter that stands for runs of spaces and tabs. */
export const SPACES = " ";

const strict = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenient = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/** For looking at text and quoting it. What becomes data goes through `decodeExactly`. */
export function decodeLoosely(bytes: Uint8Array): string {
  return lenient.decode(bytes);
}

/** Refuses bad bytes: replacing them would make different levels equal. */
export function decodeExactly(bytes: Uint8Array, locate: () => Place): string {
  try {
    return strict.decode(bytes);
  } catch {
    throw notUtf8(locate());
  }
}

/** A cell without its quotes. Quotes that do not wrap the whole cell are part of its text. */
export function unquote(cell: string): string {
  if (!cell.includes('"')) return cell;
  const trimmed = cell.trim();
  if (trimmed.length < 2 || !trimmed.startsWith('"') || !trimmed.endsWith('"')) return cell;
  const inner = trimmed.slice(1, -1);
  if (!inner.includes('"')) return inner;
  const parts = inner.split('""');
  return parts.some((part) => part.includes('"')) ? cell : parts.join('"');
}

/** The cells of a record, given its edges. */
export function cellsOf(
  bytes: Uint8Array,
  edges: Uint32Array,
  delimiter: string,
  decode = decodeLoosely,
): string[] {
  const start = edges[0] + 1;
  const end = edges[edges.length - 1];
  const line = decode(bytes.subarray(start, end));
  const cells: string[] = [];
  for (let index = 1; index < edges.length; index++) {
    const from = edges[index - 1] + 1;
    const to = edges[index];
    const cell =
      line.length === end - start ? line.slice(from - start, to - start) : decode(bytes.subarray(from, to));
    cells.push(unquote(delimiter === SPACES ? cell.trim() : cell));
  }
  if (delimiter === SPACES && edges.length > 2 && !/\S/.test(line.at(-1) ?? "")) cells.pop();
  return cells;
}

/** The text of each of a column's codes. `locate` gives the place of a code's first cell. */
export function textsOf(bytes: Uint8Array, column: ScannedColumn, locate: (code: number) => Place): string[] {
  if (column.codeCount === 0) return [];
  const joined = decodeLoosely(column.texts.subarray(0, -1));
  const texts = joined.split("\0");
  if (texts.length > column.codeCount || joined.includes("\ufffd")) {
    for (let code = 0; code < column.codeCount; code++) {
      const cell = bytes.subarray(...column.cellOf(code));
      if (cell.includes(0)) throw notText(locate(code));
      decodeExactly(cell, () => locate(code));
    }
  }
  return joined.includes('"') ? texts.map(unquote) : texts;
}

/** The start of the rest of a line, for a message. */
export function excerpt(bytes: Uint8Array, from: number, end: number): string {
  return decodeLoosely(bytes.subarray(from, Math.min(from + 400, end))).split(/[\r\n]/, 1)[0];
}
