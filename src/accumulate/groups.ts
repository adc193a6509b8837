import { LeastsqError } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { countOf } from "../core/text.ts";
import { sortByCode } from "../data/keys/order.ts";
import { KeyIndex, PairIndex } from "../data/keys.ts";
import type { Design } from "../design/design.ts";
import type { AnySource, Plan } from "../run/pass.ts";
import { requestFor } from "./first-pass.ts";
import { DroppedCounts, groupInputs } from "./groups/dropped.ts";
import { type GroupStratum, groupMoments } from "./groups/group-moments.ts";
import { type GroupRows, groupRowsTask } from "./groups/group-rows.ts";
import { Records } from "./groups/records.ts";
import type { Moments } from "./moments.ts";

export type GroupLimits = Readonly<Record<"groups" | "groupCells", number>>;

/** The share of the limit on sums that may be spent before it is sure that the rest will fit. */
const SHARE_ON_TRUST = 1 / 8;

export function tooManyGroups(
  design: Design,
  problem: string,
  remedy = "Group by a coarser column, or fit a subset of the groups at a time.",
): LeastsqError {
  return new LeastsqError("LIMIT", problem, {
    place: { column: design.by.map(({ label }) => label).join(" + ") },
    remedy,
  });
}

/**
 * Adds up every group's products in one pass. If they grow large while the rows still to come could pass the limit, the
 * rest of that pass only counts the groups. A refusal then costs little memory, and a fit that is allowed reads again.
 */
export function* accumulateGroups(
  design: Design,
  source: AnySource,
  limits: GroupLimits = LIMITS,
): Plan<GroupTotals> {
  const request = requestFor(design, source.fields);
  const task = groupRowsTask(design.spec, design);
  // A stream is read only once, so it is trusted up to the limit.
  const rows = Number.isFinite(source.estimatedRows) ? source.estimatedRows : 0;
  for (let totals = new GroupTotals(design, rows, limits); ; totals = new GroupTotals(design, 0, limits)) {
    const again = totals.mayPassLimit;
    yield { source, request: { ...request, again }, task, take: (part: GroupRows) => totals.add(part) };
    if (totals.isComplete) return totals;
  }
}

/** All that a least-squares fit needs of each group's rows. Groups are numbered in order of first appearance. */
export class GroupTotals {
  readonly design: Design;
  readonly groups: KeyIndex;
  readonly records: Records;
  readonly dropped: DroppedCounts;
  /** False once rows have been counted without being added. */
  isComplete = true;
  readonly #limits: GroupLimits;
  /** With factors: the combinations of their levels, and the pairs of a group and a combination, which have triangles. */
  readonly #factors?: { readonly strata: KeyIndex; readonly pairs: PairIndex };
  #byGroup?: ReturnType<typeof sortByCode>;
  #rowsLeft: number;

  /** `rows` is roughly how many will come, or 0 to add them all on trust. */
  constructor(design: Design, rows: number, limits: GroupLimits) {
    this.design = design;
    this.#limits = limits;
    this.#rowsLeft = rows;
    const exceeded = () => tooManyGroups(design, `There are more than ${countOf(limits.groups, "group")}.`);
    this.groups = new KeyIndex(groupInputs(design).length, { most: limits.groups, exceeded });
    this.records = new Records(design);
    this.dropped = new DroppedCounts(design, this.groups, { most: 4 * limits.groups, exceeded });
    if (design.factors.length === 0) return;
    const limit = {
      most: limits.groupCells / this.records.doublesFor(0, 1),
      exceeded: () => this.#tooLarge(),
    };
    this.#factors = { strata: new KeyIndex(design.factors.length, limit), pairs: new PairIndex(limit) };
  }

  /** Whether the limit would be passed if each row to come began a group. */
  get mayPassLimit(): boolean {
    const left = Math.max(0, this.#rowsLeft);
    const [groups, triangles] = [this.groups.count + left, this.#triangleCount + left];
    return (
      groups > this.#limits.groups || this.records.doublesFor(groups, triangles) > this.#limits.groupCells
    );
  }

  add(part: GroupRows): void {
    const { groups, triangles } = this.place(part);
    if (this.isComplete) this.records.add(groups, triangles, part);
  }

  /** Each row's group and triangle, with room made for the new ones. */
  place(part: Omit<GroupRows, "columns">): { groups: Int32Array; triangles: Int32Array } {
    const groups = this.groups.add(part.groups);
    const triangles = this.#factors?.pairs.add(groups, this.#factors.strata.add(part.strata)) ?? groups;
    if (part.dropped) this.dropped.add(part.dropped);
    this.#rowsLeft -= groups.length;
    const needed = this.records.doublesFor(this.groups.count, this.#triangleCount);
    if (needed > this.#limits.groupCells) throw this.#tooLarge();
    if (needed > SHARE_ON_TRUST * this.#limits.groupCells && this.mayPassLimit) this.isComplete = false;
    if (this.isComplete) this.records.extend(this.groups.count, this.#triangleCount);
    return { groups, triangles };
  }

  /** A group's triangles in the order of their strata, and a text that is the same for groups with the same strata. */
  trianglesOf(group: number): { triangles: number[]; signature: string } {
    if (!this.#factors) return { triangles: [group], signature: "" };
    const { pairs } = this.#factors;
    if (!this.#byGroup) {
      const codes = new Int32Array(pairs.count).map((_, pair) => pairs.first(pair));
      const strata = codes.map((_, pair) => pairs.second(pair));
      this.#byGroup = sortByCode({ codes, count: this.groups.count }, strata);
    }
    const { rows, bounds, carried } = this.#byGroup;
    const places = [];
    for (let place = bounds[group]; place < bounds[group + 1]; place++) places.push(place);
    places.sort((a, b) => carried[a] - carried[b]);
    return {
      triangles: places.map((place) => rows[place]),
      signature: places.map((place) => carried[place]).join(),
    };
  }

  strataOf(group: number): GroupStratum[] {
    return this.trianglesOf(group).triangles.map((triangle) => ({
      triangle,
      labels: this.#factors?.strata.labels(this.#factors.pairs.second(triangle)) ?? [],
    }));
  }

  /** The group must have a row. */
  moments(group: number): Moments {
    return groupMoments(this.design, this.records, group, this.strataOf(group));
  }

  get #triangleCount(): number {
    return (this.#factors?.pairs ?? this.groups).count;
  }

  #tooLarge(): LeastsqError {
    const most = Math.floor(this.#limits.groupCells / this.records.doublesFor(1, 1));
    const problem = this.#factors
      ? "There are too many combinations of a group and the levels of the factors for a model of this size."
      : `There are more than ${countOf(most, "group")}, the most for a model of this size.`;
    return tooManyGroups(this.design, problem);
  }
}
