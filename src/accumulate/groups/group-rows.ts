import { type KeyPart, keyPart } from "../../data/keys.ts";
import type { Batch, Column, Task } from "../../data/source.ts";
import { designFor } from "../../design/choose.ts";
import type { Design } from "../../design/design.ts";
import { loadRows, type UsableRows } from "../../design/load-batch.ts";
import type { DesignSpec } from "../../design/spec.ts";
import { type Arena, withKernel } from "../../wasm/algebra.ts";
import { type DroppedRows, droppedRows, groupInputs } from "./dropped.ts";

/** A batch's usable rows. Shuffled rows have about one row to a group, so there is nothing to add up yet. */
export interface GroupRows {
  readonly groups: KeyPart;
  /** The levels of the factors. */
  readonly strata: KeyPart;
  /** Each atom's values, then the values of each of `talliesOf`. */
  readonly columns: readonly Float64Array[];
  readonly weights?: Float64Array;
  readonly dropped?: DroppedRows;
}

/** What is summed for each group beside its products: Σ frequency, Σ log w, or Σ w·atom for an atom in no feature. */
export type Tally = "frequency" | "logWeights" | number;

export function talliesOf(design: Design): Tally[] {
  const inFeatures = new Set(design.features.monomials.flatMap(({ atoms }) => atoms));
  return [
    ...(design.spec.frequency === undefined ? [] : ["frequency" as const]),
    ...(design.spec.weights === undefined ? [] : ["logWeights" as const]),
    ...[...design.atoms.keys()].filter((atom) => !inFeatures.has(atom)),
  ];
}

export function groupRowsTask(spec: DesignSpec, design = designFor(spec)): Task<GroupRows> {
  return {
    portable: { name: "group-rows", input: spec },
    run: (batch) => withKernel((arena) => groupRows(arena, design, batch)),
  };
}

function groupRows(arena: Arena, design: Design, batch: Batch): GroupRows {
  const rows = loadRows(arena, design, batch);
  const atoms = rows.atoms.map((address) => arena.take(address, rows.count));
  const weights = rows.weights ? arena.take(rows.weights, rows.count) : undefined;
  return {
    groups: keyPart(groupInputs(design).map((input) => rows.keys[input] as Column)),
    strata: keyPart(rows.factors),
    columns: [...atoms, ...talliesOf(design).map((tally) => tallied(arena, rows, tally, atoms, weights))],
    weights,
    dropped: droppedRows(design, batch, rows),
  };
}

function tallied(
  arena: Arena,
  rows: UsableRows,
  tally: Tally,
  atoms: readonly Float64Array[],
  weights?: Float64Array,
): Float64Array {
  if (tally === "frequency") return arena.take(rows.frequency, rows.count);
  if (tally !== "logWeights")
    return weights?.map((weight, row) => weight * atoms[tally][row]) ?? atoms[tally];
  if (!rows.frequency) return (weights as Float64Array).map(Math.log);
  const counts = arena.view(rows.frequency, rows.count);
  return (weights as Float64Array).map((weight, row) => counts[row] * Math.log(weight / counts[row]));
}
