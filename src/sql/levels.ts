import type { Warning } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { sum } from "../core/numbers.ts";
import { quote } from "../core/text.ts";
import { type Notes, noteWarnings } from "../data/cells/notes.ts";
import { PLAIN_NUMBER } from "../data/cells/numbers.ts";
import type { Design } from "../design/design.ts";
import { checkWidth, compareStrata, indexStrata, type Strata } from "../design/features.ts";
import { checkCount } from "../design/strata.ts";
import { spellLevels } from "../formula/labels.ts";
import type { Dialect } from "./dialects.ts";
import { tableChanged } from "./fingerprint.ts";
import { levelOf } from "./inputs.ts";
import { groupBy } from "./relation.ts";
import type { Scan } from "./scan.ts";
import { type Sql, sql } from "./statement.ts";

/** Enough rows to show an identifier for what it is, without reading the table. */
const FIRST_ROWS = 20_000;
/** Several texts may be one level, as "a" and "a " are. */
const MOST_TEXTS = 4 * LIMITS.modelColumns;

/** A factor's level, from the database's text; undefined if it is missing. */
export function labelOf(design: Design, dialect: Dialect, factor: number, cell: unknown, notes?: Notes) {
  const { input, expression } = design.factors[factor];
  if (expression?.kind === "spell" && expression.type !== "boolean" && cell !== "") {
    return spellLevels(Float64Array.of(dialect.receive(cell)), expression.type).labels[0];
  }
  if (expression) return String(cell);
  return levelOf(design.inputs[input], cell, notes);
}

export function factorColumns(scan: Scan, factors: readonly number[]): Sql[] {
  return factors.map((factor) => scan.factors[factor]);
}

/** From the cells of some factors, finds the stratum in any set of them. The set −1 has the one stratum 0. */
export function stratumReader(
  design: Design,
  dialect: Dialect,
  strata: Strata,
  factors: readonly number[],
): (cells: readonly unknown[]) => (set: number) => number {
  const finders = strata.map(indexStrata);
  return (cells) => {
    const labels = factors.map((factor, index) => labelOf(design, dialect, factor, cells[index]) ?? "");
    const found: (number | undefined)[] = [];
    return (set) => {
      if (set < 0) return 0;
      found[set] ??= finders[set](
        design.features.sets[set].factors.map((factor) => labels[factors.indexOf(factor)]),
      );
      const stratum = found[set];
      if (stratum === undefined) throw tableChanged();
      return stratum;
    };
  };
}

/** For each set, the combinations of the database's texts that occur, and the levels that they spell. */
export type Spellings = readonly (readonly {
  readonly texts: readonly string[];
  readonly labels: readonly string[];
}[])[];

/** The strata that usable rows fall in. Texts that turn out to be missing values are added to the scan's. */
export async function queryStrata(
  scan: Scan,
): Promise<{ strata: Strata; spellings: Spellings; warnings: Warning[] }> {
  const { design } = scan;
  const { sets, families } = design.features;
  const notes: Notes = new Map();
  const strata: string[][][] = sets.map(() => []);
  const spellings: Spellings[number][] = sets.map(() => []);
  const order = [...sets.keys()]
    .filter((set) => sets[set].factors.every((factor) => scan.needs(design.factors[factor].inputs)))
    .sort((a, b) => sets[a].factors.length - sets[b].factors.length);
  for (const first of [FIRST_ROWS, undefined]) {
    let whole = true;
    for (const set of order) {
      const found = await querySet(scan, set, notes, first);
      // The rows with a new blank are left out now, and may have been the only ones in other strata.
      if (found.blank) return queryStrata(scan);
      [strata[set], spellings[set]] = [found.strata, found.spellings];
      whole &&= found.rows < FIRST_ROWS;
    }
    checkWidth(design.features.offsets(strata)[families.length]);
    if (whole) break;
  }
  return { strata, spellings, warnings: [...noteWarnings(notes), ...numbersAsLevels(design, strata)] };
}

async function querySet(scan: Scan, set: number, notes: Notes, first?: number) {
  const { design, dialect } = scan;
  const { factors } = design.features.sets[set];
  const rows = await scan
    .usableRows()
    .first(first)
    .select(
      [sql`count(*)`, ...factorColumns(scan, factors)],
      `${groupBy(1, factors.length)} LIMIT ${MOST_TEXTS}`,
    );
  const strata = new Map<string, string[]>();
  const before = countBlanks(scan);
  const spellings = rows.map(([, ...cells]) => {
    const labels = factors.map((factor, index) => {
      const label = labelOf(design, dialect, factor, cells[index], notes);
      if (label === undefined) scan.blanks[design.factors[factor].input].add(String(cells[index]));
      return label ?? "";
    });
    if (!labels.includes("")) strata.set(JSON.stringify(labels), labels);
    return { texts: cells.map(String), labels };
  });
  checkCount(design, set, rows.length < MOST_TEXTS ? strata.size : rows.length);
  return {
    strata: [...strata.values()].sort(compareStrata),
    spellings,
    rows: sum(rows.map(([count]) => Number(count))),
    blank: countBlanks(scan) > before,
  };
}

function countBlanks({ blanks }: Scan): number {
  return sum(blanks.map(({ size }) => size));
}

/** A file's column of numerals is numeric, but a table's is what it was declared to be. */
function numbersAsLevels(design: Design, strata: Strata): Warning[] {
  return design.factors.flatMap(({ label, input }, factor) => {
    const { name, type } = design.inputs[input];
    const levels = strata[design.features.set([factor])].flat();
    const numerals = levels.length > 0 && levels.every((level) => PLAIN_NUMBER.test(level));
    if (type !== "text" || label !== name || !numerals) return [];
    const message = `Column ${quote(name)} is declared as text, so its numbers are levels. For a slope, fit a view that casts it.`;
    return { code: "NUMBERS_AS_LEVELS", message };
  });
}
