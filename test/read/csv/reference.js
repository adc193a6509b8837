import { parse } from "csv-parse/sync";

/** How to read a table from `randomTable`, and what csv-parse and Number() find in it. */
export function referenceReading({ text, delimiter, width }) {
  const options = { delimiter, record_delimiter: ["\r\n", "\n", "\r"], skip_empty_lines: true };
  const cells = parse(text, options).slice(1);
  const fields = Array.from({ length: width }, (_, field) => field);
  const columns = fields.map((field) =>
    field === 0 ? { field, type: "number", as: "number" } : { field, type: "text", as: "label" },
  );
  return {
    options: { delimiter, decimal: ".", header: true, columns, echo: true },
    expected: {
      cells,
      columns: fields.map((field) => cells.map((row) => (field === 0 ? Number(row[0]) : row[field] || null))),
    },
  };
}
