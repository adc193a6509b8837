import type { Batch, Task } from "../data/source.ts";

/** How the batches of one file stand among those of several. */
interface PartLayout {
  readonly firstIndex: number;
  /** For each field of the whole, its index in this file or −1. Absent where its lines can be copied as they are. */
  readonly places?: readonly number[];
}

type Portable = NonNullable<Task<unknown>["portable"]>;

/** Shows `task` one file's batches as batches of the whole. */
export function partTask<Result>(task: Task<Result>, layout: PartLayout): Task<Result> {
  const { firstIndex, places } = layout;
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
    run: (batch) =>
      task.run({
        index: firstIndex + batch.index,
        length: batch.length,
        columns: batch.columns,
        locate: (row) => batch.locate(row),
        echo: reorder(batch),
      }),
    portable: task.portable && { name: "part", input: { layout, inner: task.portable } },
  };
}

/** For workers: rebuilds a task that `partTask` may have wrapped. */
export function rebuildPartTask(
  portable: Portable,
  rebuild: (inner: Portable) => Task<unknown>,
): Task<unknown> {
  if (portable.name !== "part") return rebuild(portable);
  const { layout, inner } = portable.input as { layout: PartLayout; inner: Portable };
  return partTask(rebuild(inner), layout);
}
