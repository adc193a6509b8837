import { planRolling, type RollingOptions } from "../api/rolling.ts";
import type { Source } from "../data/source.ts";
import { carryOut } from "../run/pass.ts";
import { csvLine, csvNumber } from "./csv-line.ts";

/**
 * Writes a source's rolling fits as CSV while it is read: a header, then one line for each row, with the row's number,
 * each estimate, each standard error and the rows used. A promise that `write` returns is awaited.
 */
export async function writeRollingFits(
  source: Source,
  formula: string | undefined,
  options: RollingOptions,
  write: (text: string) => unknown,
): Promise<void> {
  let text = "";
  let written = 0;
  const flush = () => {
    const lines = text;
    text = "";
    return lines && write(lines);
  };
  await carryOut(
    planRolling(source, formula, options, {
      start(terms) {
        text = `${csvLine(["row", ...terms, ...terms.map((term) => `stdError(${term})`), "n"])}\n`;
      },
      add(columns, count) {
        for (let row = 0; row < count; row++) {
          let line = String(++written);
          for (const column of columns) line += `,${csvNumber(column[row])}`;
          text += `${line}\n`;
        }
      },
      flush,
    }),
  );
  await flush();
}
