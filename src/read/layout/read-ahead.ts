// A thread that reads ahead cannot tell totals, since it lacks the sums of the rows above. So it reads on the guess
// that there are none, and where its outline leaves a doubt, the item is read again in its turn.
import type { ReadRequest } from "../../data/source.ts";
import type { Job, Threads } from "../../run/threads.ts";
import { type Outline, outlineOf } from "./outline.ts";
import type { Sieve, StoredTotals } from "./stored-totals.ts";
import { summedColumns } from "./totals.ts";

/** Some consecutive batches. */
interface Part {
  readonly isLast: boolean;
}

export type SievedWork<Item, Done> = (item: Item, sieve: Sieve) => Promise<Done>;

/** The item comes back with its outcome, in case it must be read again. */
export interface Attempt<Item, Done> {
  readonly item: Item;
  /** Absent if the guess failed. */
  readonly done?: Done;
  /** Absent if the item was read in its turn. */
  readonly outline?: Outline;
}

export async function readAhead<Item, Done>(
  item: Item,
  work: SievedWork<Item, Done>,
  request: ReadRequest,
): Promise<Attempt<Item, Done>> {
  const outlines: Outline[] = [];
  const sieve: Sieve = {
    clears: (batch) => outlines.push(outlineOf(summedColumns(batch, request))) > 0,
    sift: (batch) => batch,
  };
  // The error may be a total's. If not, it comes again in the item's turn.
  const done = await work(item, sieve).catch(() => undefined);
  return { item, done, outline: outlines.flat() };
}

/** What `work` makes of each item, in order and without totals. The job's workers must call `readAhead`. */
export async function* mapWithoutTotals<Item extends Part, Done>(
  threads: Threads,
  job: Omit<Job<Item, Done>, "work"> & { readonly work: SievedWork<Item, Done> },
  items: Iterable<Item> | AsyncIterable<Item>,
  request: ReadRequest,
  totals: StoredTotals,
): AsyncIterable<Done> {
  /** Items that were drawn, and whose outcomes have not been given yet. */
  let pending = 0;
  async function* counted() {
    for await (const item of items) {
      pending++;
      yield item;
    }
  }
  const work = async (item: Item): Promise<Attempt<Item, Done>> =>
    pending === 1 ? { item, done: await job.work(item, totals) } : readAhead(item, job.work, request);
  for await (const { item, done, outline } of threads.map({ ...job, work }, counted())) {
    const holds = done !== undefined && (!outline || totals.clearsOutline(outline, item.isLast));
    yield holds ? done : await job.work(item, totals);
    pending--;
  }
}
