import type { ColumnFormat } from "./cells/column-format.ts";
import { isPandasIndex } from "./fields.ts";

/** What pandas notes of a data frame beside its columns, in Arrow and in Parquet. */
export interface PandasNotes {
  /** Marks the format of the column that is stored as `name`, if that is the index or a categorical. */
  amend(format: ColumnFormat, name: string): ColumnFormat;
}

interface Metadata {
  /** A plain count of rows is not stored, and appears here as an object. */
  readonly index_columns?: readonly unknown[];
  readonly columns?: readonly { name?: unknown; field_name?: unknown; pandas_type?: unknown }[];
}

/** `json` is the metadata under the key "pandas", if there is any. */
export function readPandasNotes(json = "{}"): PandasNotes {
  const { index_columns: index = [], columns = [] }: Metadata = JSON.parse(json);
  const categoricals = new Set(
    columns
      .filter((column) => column.pandas_type === "categorical")
      .map((column) => column.field_name ?? column.name),
  );
  return {
    amend: (format, name) => ({
      ...(categoricals.has(name) ? asCategorical(format) : format),
      ...((index.includes(name) || isPandasIndex(name)) && { incidental: true }),
    }),
  };
}

/** A column that is declared categorical holds levels, even where they are digits. */
export function asCategorical(format: ColumnFormat): ColumnFormat {
  return { ...format, type: "text", categorical: true };
}
