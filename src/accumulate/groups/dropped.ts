import { withRoom } from "../../data/keys/arrays.ts";
import { KeyIndex, type KeyLimit, type KeyPart, keyPart } from "../../data/keys.ts";
import type { Batch, Column } from "../../data/source.ts";
import type { Design } from "../../design/design.ts";
import type { UsableRows } from "../../design/load-batch.ts";
import { EXCLUDED, INCOMPLETE, WEIGHTLESS } from "../../design/marks.ts";
import { pickColumn } from "../../design/pick.ts";
import type { Omitted } from "../omitted.ts";

/** The inputs whose values together name a group. */
export function groupInputs(design: Design): number[] {
  return [...new Set(design.by.flatMap(({ inputs }) => inputs))];
}

function isMissing(column: Column, row: number): boolean {
  return "codes" in column ? column.codes[row] < 0 : Number.isNaN(column[row]);
}

export function rowsWhere(length: number, isWanted: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (isWanted(row)) rows[count++] = row;
  return rows.slice(0, count);
}

/** The groups of the wanted rows that have one, and the number of those that lack a value to be grouped by. */
export function groupsOfRows(keys: readonly Column[], wanted: Int32Array) {
  const rows = wanted.filter((row) => !keys.some((column) => isMissing(column, row)));
  return {
    rows,
    groups: keyPart(keys.map((column) => pickColumn(column, rows))),
    ungrouped: wanted.length - rows.length,
  };
}

/** The groups of a batch's rows that are not used, a list for each reason. */
export interface DroppedRows {
  readonly incomplete: KeyPart;
  readonly zeroWeight: KeyPart;
  readonly excluded: KeyPart;
  /** For each input, the places among the incomplete rows of those that lack it. */
  readonly missing: readonly Int32Array[];
  readonly ungrouped: number;
}

export function droppedRows(
  design: Design,
  batch: Batch,
  { reasons, missing }: UsableRows,
): DroppedRows | undefined {
  if (!reasons) return undefined;
  const keys = groupInputs(design).map((input) => batch.columns[input]);
  const [incomplete, zeroWeight, excluded] = [INCOMPLETE, WEIGHTLESS, EXCLUDED].map((reason) =>
    groupsOfRows(
      keys,
      rowsWhere(reasons.length, (row) => reasons[row] === reason),
    ),
  );
  const { rows } = incomplete;
  return {
    incomplete: incomplete.groups,
    zeroWeight: zeroWeight.groups,
    excluded: excluded.groups,
    missing: missing.map((count, input) =>
      rowsWhere(count > 0 ? rows.length : 0, (place) => isMissing(batch.columns[input], rows[place])),
    ),
    ungrouped: incomplete.ungrouped,
  };
}

/** How often each code has been added. */
export class Counts {
  #counts: Float64Array = new Float64Array(0);

  add(codes: Int32Array): void {
    for (const code of codes) {
      if (code >= this.#counts.length) this.#counts = withRoom(this.#counts, code + 1);
      this.#counts[code]++;
    }
  }

  of(code: number): number {
    return this.#counts[code] ?? 0;
  }
}

/** Each group's unused rows. A group whose rows are all incomplete is still a group; one outside the subset is not. */
export class DroppedCounts {
  ungrouped = 0;
  /** Over all groups. */
  incomplete = 0;
  readonly #groups: KeyIndex;
  readonly #excludedGroups: KeyIndex;
  readonly #incomplete = new Counts();
  readonly #zeroWeight = new Counts();
  readonly #excluded = new Counts();
  readonly #missing: Counts[];

  /** `limit` is for the groups that have rows outside the subset. */
  constructor(design: Design, groups: KeyIndex, limit: KeyLimit) {
    this.#groups = groups;
    this.#excludedGroups = new KeyIndex(groupInputs(design).length, limit);
    this.#missing = design.inputs.map(() => new Counts());
  }

  add(part: DroppedRows): void {
    const incomplete = this.#groups.add(part.incomplete);
    this.#incomplete.add(incomplete);
    for (const [input, places] of part.missing.entries())
      this.#missing[input].add(places.map((place) => incomplete[place]));
    this.#zeroWeight.add(this.#groups.add(part.zeroWeight));
    this.#excluded.add(this.#excludedGroups.add(part.excluded));
    this.incomplete += incomplete.length;
    this.ungrouped += part.ungrouped;
  }

  of(group: number): Omitted {
    const others = this.#excludedGroups;
    return {
      incomplete: this.#incomplete.of(group),
      zeroWeight: this.#zeroWeight.of(group),
      excluded: others.count > 0 ? this.#excluded.of(others.codeOf(this.#groups.labels(group))) : 0,
      missing: this.#missing.map((counts) => counts.of(group)),
    };
  }
}
