// The first pass of a model and of others that are nested in it. The products of the rows that the largest can use are
// taken once, and each smaller model's are cut from them. Only the remaining rows are added model by model.
import type { Batch, Task } from "../data/source.ts";
import { designFor } from "../design/choose.ts";
import type { Design } from "../design/design.ts";
import { loadRows } from "../design/load-batch.ts";
import { pickColumn } from "../design/pick.ts";
import type { AnySource, Pass, Plan } from "../run/pass.ts";
import { type Member, onBehalfOf, togetherTask } from "../run/together.ts";
import { withKernel } from "../wasm/algebra.ts";
import { type Accumulated, firstPass, type MomentsInput, momentsTask } from "./first-pass.ts";
import { mergeMoments } from "./merge.ts";
import { type Moments, packedMomentsOf, unpackMoments } from "./moments.ts";
import { type Omitted, omittedFrom } from "./omitted.ts";
import { cutMoments, type Nesting } from "./shared-features.ts";

/** A model that is nested in the largest. */
export interface Nested {
  readonly design: Design;
  readonly title: string;
  readonly nesting: Nesting;
}

interface SharedInput extends MomentsInput {
  readonly nested: readonly Member<MomentsInput>[];
}

type BatchMoments = ReturnType<ReturnType<typeof momentsTask>["run"]>;

interface SharedBatch {
  readonly file?: number;
  /** Of the rows that the largest model uses. */
  readonly moments: Moments;
  readonly omitted: Omitted;
  /** Each nested model's account of the other rows. Absent if there are none but those outside the subset. */
  readonly rests?: readonly BatchMoments[];
}

export function sharedTask(input: SharedInput, design = designFor(input.spec)): Task<SharedBatch> {
  const rests = togetherTask(input.nested.map((member) => ({ ...member, task: momentsTask(member.task) })));
  return {
    portable: { name: "shared-moments", input },
    run: (batch) =>
      withKernel((arena) => {
        const rows = loadRows(arena, design, batch);
        const omitted = omittedFrom(rows, batch.length);
        const rest = rows.kept && omitted.incomplete + omitted.zeroWeight > 0 && without(batch, rows.kept);
        return {
          file: batch.file,
          moments: packedMomentsOf(arena, design, rows, input.precise),
          omitted,
          rests: rest ? (rests.run(rest) as BatchMoments[]) : undefined,
        };
      }),
  };
}

/** The other rows of a batch. Its faults are not passed on: loading it has refused those that matter. */
function without(batch: Batch, kept: Int32Array): Batch {
  const picks = otherRows(kept, batch.length);
  return {
    index: batch.index,
    file: batch.file,
    length: picks.length,
    columns: batch.columns.map((column) => pickColumn(column, picks)),
    locate: (row) => batch.locate(picks[row]),
  };
}

function otherRows(kept: Int32Array, length: number): Int32Array {
  const others = new Int32Array(length - kept.length);
  let row = 0;
  for (let next = 0, count = 0; count < others.length; next++, row++) {
    const end = next < kept.length ? kept[next] : length;
    while (row < end) others[count++] = row++;
  }
  return others;
}

/** What `firstPass` gives for `largest` and then for each nested model. None may absorb effects. */
export function* sharedFirstPass(
  largest: Design,
  nested: readonly Nested[],
  source: AnySource,
  again: boolean,
): Plan<Accumulated[]> {
  // Each model's own pass keeps its totals, but is handed its moments from here instead of being run.
  const plans = [{ design: largest }, ...nested].map(({ design }) => firstPass(design, source, { again }));
  const [main, ...passes] = plans.map((plan) => plan.next().value as Pass<BatchMoments>);
  const inputOf = ({ task }: Pass<BatchMoments>) => task.portable?.input as MomentsInput;
  const members = nested.map(({ title, nesting }, at) => ({
    title,
    task: inputOf(passes[at]),
    places: nesting.inputs,
  }));

  // The shared rows are cut once for each file, which is as often as the files' fingerprints need.
  let held: { file?: number; moments: Moments; excluded: number } | undefined;
  const handOut = () => {
    if (!held) return;
    const { file, excluded } = held;
    const moments = unpackMoments(largest, held.moments);
    nested.forEach(({ design, title, nesting }, at) => {
      const omitted = { incomplete: 0, zeroWeight: 0, excluded, missing: design.inputs.map(() => 0) };
      const shares = [cutMoments(design, largest, nesting, moments)];
      onBehalfOf(title, () => passes[at].take({ file, shares, omitted }));
    });
    held = undefined;
  };
  yield {
    source,
    request: main.request,
    task: sharedTask({ ...inputOf(main), nested: members }, largest),
    take({ file, moments, omitted, rests }: SharedBatch) {
      if (file !== held?.file) handOut();
      main.take({ file, shares: [moments], omitted });
      held = {
        file,
        moments: held ? mergeMoments(largest, held.moments, moments) : moments,
        excluded: (held?.excluded ?? 0) + (rests ? 0 : omitted.excluded),
      };
      for (const [at, rest] of rests?.entries() ?? [])
        onBehalfOf(nested[at].title, () => passes[at].take(rest));
    },
  };
  handOut();
  return plans.map((plan) => plan.next().value as Accumulated);
}
