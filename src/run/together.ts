// Several plans side by side: the passes that they ask for at the same step become one reading of the source.
import { LeastsqError } from "../core/error.ts";
import type { Batch, ColumnRequest, ReadRequest, SyncSource, Task } from "../data/source.ts";
import type { AnySource, Pass, Plan } from "./pass.ts";

type Portable = NonNullable<Task<unknown>["portable"]>;

/** One of several tasks that work on the same batches. */
export interface Member<Work = Task<unknown>> {
  readonly task: Work;
  /** What its errors call it. */
  readonly title: string;
  /** Where its columns are among the batch's. */
  readonly places: readonly number[];
  readonly tolerant?: boolean;
}

const BELONGS = " This concerns ";

/** The same error, saying whose it is, unless it already does. */
export function blame(error: unknown, title: string): unknown {
  if (!(error instanceof LeastsqError) || error.remedy.includes(BELONGS)) return error;
  const { code, problem, remedy, options, place, value, cause } = error;
  const text = `${remedy}${BELONGS}${title}.`;
  return new LeastsqError(code, problem, { remedy: { text, options }, place, value, cause });
}

export function onBehalfOf<Result>(title: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw blame(error, title);
  }
}

/** Gives each member's result for a batch. */
export function togetherTask(members: readonly Member[]): Task<unknown[]> {
  const input = members.map((member) => ({ ...member, task: member.task.portable }));
  return {
    run: (batch) =>
      members.map((member) => onBehalfOf(member.title, () => member.task.run(ownColumns(batch, member)))),
    portable: input.every(({ task }) => task) ? { name: "together", input } : undefined,
  };
}

export function rebuildTogether(
  members: readonly Member<Portable>[],
  rebuild: (portable: Portable) => Task<unknown>,
): Task<unknown[]> {
  return togetherTask(members.map((member) => ({ ...member, task: rebuild(member.task) })));
}

function ownColumns(batch: Batch, { places, tolerant }: Member): Batch {
  const { index, length, file } = batch;
  const faults = places.flatMap(
    (place, column) =>
      batch.faults?.filter((fault) => fault.column === place).map((fault) => ({ ...fault, column })) ?? [],
  );
  if (faults.length > 0 && !tolerant) throw faults[0].error();
  const columns = places.map((place) => batch.columns[place]);
  const locate = (row: number) => batch.locate(row);
  return { index, length, file, columns, locate, faults: faults.length > 0 ? faults : undefined };
}

/** What a pass asks of the source itself, once any source in between, such as one with lags, has had its say. */
type Order = Pick<Pass<unknown>, "request" | "task">;

/** Shares the readings of a source among plans. */
export class SharedReading {
  /** The source that the plans must be made on. Asked to run, it reads nothing and gives back the order. */
  readonly standIn: SyncSource;
  readonly #source: AnySource;
  /** The first plan that asked for each column in the latest reading. */
  readonly #askers = new Map<string | undefined, string>();

  constructor(source: AnySource) {
    this.#source = source;
    this.standIn = {
      fields: source.fields,
      estimatedRows: source.estimatedRows,
      createStore: source.createStore,
      warnings: () => source.warnings(),
      run: (request, task) => ({ request, task }) satisfies Order as never,
    };
  }

  /** The result of each plan. None may ask for `echo` or `everyRow`, which would change the others' batches. */
  *together<Result>(plans: readonly { title: string; plan: Plan<Result> }[]): Plan<Result[]> {
    const results: Result[] = [];
    for (let active = [...plans.keys()]; ; ) {
      const waiting = active.flatMap((index) => {
        const { title, plan } = plans[index];
        const step = onBehalfOf(title, () => plan.next());
        if (!step.done) return { index, title, pass: step.value };
        results[index] = step.value;
        return [];
      });
      if (waiting.length === 0) return results;
      yield this.#combine(waiting);
      active = waiting.map(({ index }) => index);
    }
  }

  /** An error of the reader's own belongs to the plan that asked for the column which it names. */
  explain(error: unknown): unknown {
    const title = error instanceof LeastsqError && this.#askers.get(error.place.column);
    return title ? blame(error, title) : error;
  }

  #combine(waiting: readonly { title: string; pass: Pass<unknown> }[]): Pass<unknown[]> {
    const orders = waiting.map(({ pass }) => pass.source.run(pass.request, pass.task) as unknown as Order);
    const columns: ColumnRequest[] = [];
    this.#askers.clear();
    const members = orders.map(({ request, task }, at): Member => {
      const { title } = waiting[at];
      for (const { field } of request.columns) {
        const { name } = this.#source.fields[field];
        if (!this.#askers.has(name)) this.#askers.set(name, title);
      }
      const places = request.columns.map((column) => include(columns, column));
      return { task, title, places, tolerant: request.tolerant };
    });
    const requests = orders.map(({ request }) => request);
    const request: ReadRequest = {
      columns,
      batchRows: Math.min(...requests.map(({ batchRows }) => batchRows)),
      // The work of a task grows with the square of its features.
      features: Math.hypot(...requests.map(({ features, columns }) => features ?? columns.length)),
      again: requests.some(({ again }) => again),
      tolerant: requests.some(({ tolerant }) => tolerant),
    };
    return {
      source: this.#source,
      request,
      task: togetherTask(members),
      take: (results) =>
        Promise.all(waiting.map(({ title, pass }, at) => onBehalfOf(title, () => pass.take(results[at])))),
    };
  }
}

/** The place of a column among those to be read. It is added if it is new. */
function include(columns: ColumnRequest[], wanted: ColumnRequest): number {
  const place = columns.findIndex(
    ({ field, type, as }) => field === wanted.field && type === wanted.type && as === wanted.as,
  );
  if (place < 0) return columns.push(wanted) - 1;
  if (wanted.guessed) columns[place] = wanted;
  return place;
}
