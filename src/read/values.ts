import { textOfCell } from "./layout/cell-grid.ts";

/** A value of a JSON or Parquet file as text, for a preview or an echo. */
export function cellText(value: unknown): string {
  const nested = typeof value === "object" && value !== null && !(value instanceof Date);
  return nested ? JSON.stringify(value) : textOfCell(value);
}

/** A row that lacks "constructor" must not answer with Object's. */
export function ownValue(row: object, key: string): unknown {
  return Object.hasOwn(row, key) ? (row as Record<string, unknown>)[key] : undefined;
}
