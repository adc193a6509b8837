import type { Scanner } from "../../wasm/scanner.ts";
import { usedWidth } from "../layout/cell-grid.ts";
import { isFooterRow, MOST_FOOTER_ROWS, type Wording } from "../layout/wording.ts";
import { cellsOf } from "./cells.ts";
import { CR, LF } from "./pieces.ts";

export interface FooterLine {
  readonly start: number;
  readonly cells: readonly string[];
}

/** The totals and notes with which the selected text ends, in order. They are a footer if no row follows them. */
export function footerOf(
  scanner: Scanner,
  [start, end]: readonly [number, number],
  delimiter: string,
  wording: Wording,
): FooterLine[] {
  const { bytes } = scanner;
  const footer: FooterLine[] = [];
  for (let to = end; to > start && footer.length < MOST_FOOTER_ROWS; ) {
    let from = to - 1;
    while (from > start && bytes[from - 1] !== LF && bytes[from - 1] !== CR) from--;
    if (to - from > 1) {
      const [edges] = scanner.records(from, to, 1);
      // The last line of a quoted cell may seem to open one.
      if (edges?.at(-1) !== to - 1) break;
      const cells = cellsOf(bytes, edges, delimiter);
      if (usedWidth(cells) > 0 && !/^\s*#(?:[\s#]|$)/.test(cells[0])) {
        if (!isFooterRow(cells, wording)) break;
        footer.unshift({ start: from, cells });
      }
    }
    to = from;
  }
  return footer;
}
