import { openDelimited } from "../../../src/read/csv/open.ts";
import { delimitedJob } from "../../../src/read/csv/piece-reader.ts";

const toBytes = (text) => (typeof text === "string" ? new TextEncoder().encode(text) : text);

const readerOf = (bytes) => (into, position) => {
  const part = bytes.subarray(position, position + into.length);
  into.set(part);
  return part.length;
};

export function rangeOf(text) {
  const bytes = toBytes(text);
  const input = { kind: "range", name: "t.csv", size: bytes.length, read: readerOf(bytes), handle: bytes };
  return { ...input, async close() {} };
}

export function streamOf(text, partBytes = 1 << 16) {
  const bytes = toBytes(text);
  return {
    kind: "stream",
    name: "t.csv",
    head: async (length) => bytes.subarray(0, length),
    async *pieces() {
      for (let at = 0; at < bytes.length; at += partBytes) yield bytes.subarray(at, at + partBytes);
    },
    async close() {},
  };
}

/** Copies a batch, as plain arrays. With `lines`, it also locates every row. */
function copyTask({ lines }) {
  const run = (batch) => {
    const rows = Array.from({ length: batch.length }, (_, row) => row);
    return {
      index: batch.index,
      columns: batch.columns.map((column) =>
        column.codes ? Array.from(column.codes, (code) => column.labels[code] ?? null) : Array.from(column),
      ),
      lines: lines ? rows.map((row) => batch.locate(row).line) : [],
      cells: batch.echo ? rows.map((row) => batch.echo.cells(row)) : [],
      copies: batch.echo?.lines ? rows.map((row) => copyOf(batch.echo.lines, row)) : [],
    };
  };
  return { run, portable: { name: "copy", input: { lines } } };
}

const copyOf = ({ bytes, starts, ends }, row) =>
  ends[row] < 0 ? null : new TextDecoder().decode(bytes.subarray(starts[row], ends[row]));

/** Does every item the way a worker would, in this thread: from a cloned setup, knowing nothing of the others. */
export const GUESSING = {
  count: 2,
  async *map(job, items) {
    const tools = { rebuildTask: ({ input }) => copyTask(input), rangeReader: readerOf, move() {} };
    const work = await delimitedJob(structuredClone(job.portable.setup), tools);
    for await (const item of items) {
      yield structuredClone(await work(structuredClone(item, { transfer: job.transfer(item) })));
    }
  },
};

/** Reads a whole input: text columns as labels and the others as numbers, unless `columns` says otherwise. */
export async function readAll(input, { columns, echo, everyRow, lines, ...options } = {}) {
  const source = await openDelimited(input.kind ? input : rangeOf(input), options);
  const requests =
    columns ??
    source.fields.map(({ type }, field) => ({
      field,
      type: type === "empty" ? "number" : type,
      as: type === "text" ? "label" : "number",
    }));
  const batches = [];
  for await (const batch of source.run(
    { columns: requests, batchRows: 1, echo, everyRow },
    copyTask({ lines }),
  )) {
    batches.push(batch);
  }
  const join = (pick) => batches.flatMap(pick);
  return {
    source,
    batches,
    names: source.fields.map(({ name }) => name),
    columns: requests.map((_, at) => join((batch) => batch.columns[at])),
    lines: join((batch) => batch.lines),
    cells: join((batch) => batch.cells),
    copies: join((batch) => batch.copies),
    warnings: source.warnings(),
  };
}
