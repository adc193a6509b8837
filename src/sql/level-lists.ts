// Numbers for each level of an effect go to the engine inside the query, as lists that are joined to the rows.
import { LeastsqError } from "../core/error.ts";
import { range, sum } from "../core/numbers.ts";
import { formatCount } from "../core/text.ts";
import { KeyIndex, type KeyPart } from "../data/keys.ts";
import { groupBy, type Relation } from "./relation.ts";
import type { Scan } from "./scan.ts";
import { allOf, named, type Sql, sql } from "./statement.ts";

/** About the characters of a double in a list, and of an identifier beside its letters. */
const [DOUBLE, IDENTIFIER] = [22, 12];

export interface LevelList {
  readonly effect: number;
  readonly keys: KeyPart;
  /** The levels to list. The values are NULL on the rows of any other. */
  readonly levels: readonly number[];
  readonly values: readonly ((level: number) => number)[];
}

export function fitInQuery({ dialect }: Scan, lists: readonly LevelList[]): boolean {
  const lengthOf = ({ keys, levels, values }: LevelList) =>
    levels.length * (IDENTIFIER * keys.length + DOUBLE * values.length) +
    sum(keys.map((column) => ("units" in column ? column.units.length : 0)));
  return sum(lists.map(lengthOf)) <= dialect.listed;
}

/** The rows with each list's values. */
export function joinLists(
  scan: Scan,
  given: Relation,
  lists: readonly LevelList[],
): { rows: Relation; values: Sql[][] } {
  const { design, dialect } = scan;
  if (!fitInQuery(scan, lists)) {
    const [most] = lists.toSorted((a, b) => b.levels.length - a.levels.length);
    const problem = `This needs the effects of ${formatCount(most.levels.length)} levels inside a query, which would be too long for ${dialect.name}.`;
    throw new LeastsqError("LIMIT", problem, {
      place: { column: design.absorbed[most.effect].label },
      remedy: "Absorb a coarser column, or export the rows and use the file.",
    });
  }
  let rows = given;
  const values = lists.map(({ effect, keys, levels, values: own }) => {
    const key = design.absorbed[effect];
    const readings = scan.keyReadings(key);
    const index = KeyIndex.from(keys);
    // A model that was fitted elsewhere may have a level that this column cannot hold.
    const listed = levels
      .map((level) => ({
        level,
        items: index.labels(level).map((label, column) => readings[column].item(label)),
      }))
      .filter(({ items }) => !items.includes(undefined));
    const arrays = [
      ...readings.map(({ form }, column) =>
        dialect.list(
          listed.map(({ items }) => items[column] as string),
          form,
        ),
      ),
      ...own.map((find) =>
        dialect.list(
          listed.map(({ level }) => String(find(level))),
          "double",
        ),
      ),
    ];
    const names = range(arrays.length).map((column) => `e${effect}_${column}`);
    const matches = scan.keyColumns(key).map((column, at) => sql`${column} = ${names[at]}`);
    // Grouping changes nothing, but shows the planner that the keys are distinct. It would else sort the table to join it.
    const selected = names.map((name, at) => (at < readings.length ? name : `min(${name}) AS ${name}`));
    const list = `unnest(${arrays.join(", ")}) u(${names.join(", ")})`;
    rows = rows.leftJoin(
      `SELECT ${selected.join(", ")} FROM ${list} ${groupBy(0, readings.length)}`,
      allOf(matches),
    );
    return names.slice(readings.length).map(named);
  });
  return { rows, values };
}
