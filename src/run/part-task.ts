import type { Batch, Column, Task } from "../data/source.ts";

/** How the batches of one file stand among those of several. */
interface PartLayout {
  readonly file: number;
  readonly firstIndex: number;
  /** For each field of the whole, its index in this file or −1. Absent where its lines can be copied as they are. */
  readonly places?: readonly number[];
}

/** The value of a column on every row of a file. */
export type Constant = { readonly number: number } | { readonly label: string | undefined };

interface ConstantColumns {
  /** For each requested column, its value, or undefined if the file's batches have it. */
  readonly constants: readonly (Constant | undefined)[];
  /** As written. They begin each row of an echo. */
  readonly cells: readonly string[];
}

type Portable = NonNullable<Task<unknown>["portable"]>;

/** Shows `task` one file's batches as batches of the whole. */
export function partTask<Result>(task: Task<Result>, layout: PartLayout): Task<Result> {
  const { file, firstIndex, places } = layout;
  const reorder = ({ echo }: Batch): Batch["echo"] =>
    echo && places
      ? {
          cells(row) {
            const cells = echo.cells(row);
            return places.map((place) => cells[place] ?? "");
          },
        }
      : echo;
  return {
    run: (batch) => task.run(changed(batch, { file, index: firstIndex + batch.index, echo: reorder(batch) })),
    portable: task.portable && { name: "part", input: { layout, inner: task.portable } },
  };
}

/** Shows `task` a file's batches with constant columns among their own. */
export function constantsTask<Result>(task: Task<Result>, layout: ConstantColumns): Task<Result> {
  const { constants, cells } = layout;
  const storedAt = constants.flatMap((constant, at) => (constant ? [] : at));
  return {
    run(batch) {
      const { echo, length } = batch;
      let next = 0;
      return task.run(
        changed(batch, {
          columns: constants.map((constant) => (constant ? repeat(constant, length) : batch.columns[next++])),
          faults: batch.faults?.map((fault) => ({ ...fault, column: storedAt[fault.column] })),
          echo: echo && { cells: (row) => [...cells, ...echo.cells(row)] },
        }),
      );
    },
    portable: task.portable && { name: "constants", input: { layout, inner: task.portable } },
  };
}

function changed(batch: Batch, changes: Partial<Batch>): Batch {
  const { index, length, file, columns, faults, padding } = batch;
  return { index, length, file, columns, faults, padding, locate: (row) => batch.locate(row), ...changes };
}

function repeat(constant: Constant, length: number): Column {
  if ("number" in constant) return new Float64Array(length).fill(constant.number);
  const labels = constant.label === undefined ? [] : [constant.label];
  return { labels, codes: new Int32Array(length).fill(labels.length - 1) };
}

/** For workers: rebuilds a task that the functions above may have wrapped. */
export function rebuildPartTask(
  portable: Portable,
  rebuild: (inner: Portable) => Task<unknown>,
): Task<unknown> {
  if (portable.name !== "part" && portable.name !== "constants") return rebuild(portable);
  const { layout, inner } = portable.input as { layout: PartLayout & ConstantColumns; inner: Portable };
  return (portable.name === "part" ? partTask : constantsTask)(rebuildPartTask(inner, rebuild), layout);
}
