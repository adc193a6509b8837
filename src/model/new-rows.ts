import { LeastsqError } from "../core/error.ts";
import { isDate } from "../core/is-date.ts";
import { isList } from "../core/options.ts";
import { type Matrix, matrixSource, type TableData, tableSource } from "../data/memory.ts";
import type { CellOptions } from "../data/read-options.ts";
import type { SyncSource } from "../data/source.ts";
import type { Fitted } from "../inference/fitted.ts";

/** Rows to predict for, read as the fitted ones were. */
export function newRowSource(fitted: Fitted, data: TableData | Matrix, options: CellOptions): SyncSource {
  const cells = fitted.design.cellOptions(fitted.moments.strata, options);
  if (!isMatrix(data)) return tableSource(data, cells);
  const source = matrixSource(data, undefined, cells);
  checkMatrixWidth(fitted, source.fields.length);
  return source;
}

function isMatrix(data: TableData | Matrix): data is Matrix {
  return (
    isList(data) && (isList(data[0]) || typeof data[0] !== "object" || data[0] === null || isDate(data[0]))
  );
}

/** A matrix has no names to go by, so an extra column, such as one of ones, would shift the rest unnoticed. */
function checkMatrixWidth({ design }: Fitted, width: number): void {
  const numbers = design.spec.fields.map(({ name }) => Number(/^x(\d+)$/.exec(name)?.[1] ?? 0));
  const fitted = Math.max(...numbers);
  if (width === fitted) return;
  const found = fitted === 0 ? "was fitted on named columns" : `was fitted on ${fitted}`;
  throw new LeastsqError(
    "BAD_SHAPE",
    `X has ${width} ${width === 1 ? "column" : "columns"}, and the model ${found}.`,
    {
      remedy:
        fitted === 0
          ? "Pass rows as objects, such as [{ area: 1650 }]."
          : `Pass rows of ${fitted}, as in [[…], […]].`,
    },
  );
}
