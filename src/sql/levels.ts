import type { Warning } from "../core/error.ts";
import { LIMITS } from "../core/limits.ts";
import { range, sum } from "../core/numbers.ts";
import { quote } from "../core/text.ts";
import { CellReader } from "../data/cells/cell-reader.ts";
import { formatDate } from "../data/cells/dates.ts";
import { type Notes, noteWarnings } from "../data/cells/notes.ts";
import { PLAIN_NUMBER } from "../data/cells/numbers.ts";
import { cleanText } from "../data/fields.ts";
import type { Design } from "../design/design.ts";
import { checkWidth, compareStrata, type Strata } from "../design/features.ts";
import { checkCount } from "../design/strata.ts";
import type { Scan } from "./scan.ts";
import { type Sql, sql } from "./statement.ts";

/** Enough rows to show an identifier for what it is, without reading the table. */
const FIRST_ROWS = 20_000;
/** Several texts may be one level, as "a" and "a " are. */
const MOST_TEXTS = 4 * LIMITS.modelColumns;

/** A factor's level as the file readers spell it, from the database's text; undefined if it is missing. */
export function labelOf(design: Design, factor: number, cell: unknown, notes: Notes = new Map()) {
  const { name, type } = design.inputs[design.factors[factor].input];
  if (type === "date") return formatDate(Number(cell));
  // A database has NULL for what is missing, so the text "NA" is a level.
  const keep = type === "text" ? [cleanText(String(cell))] : undefined;
  return new CellReader({ name, type, keep }, { type, as: "label" }, notes, () => ({})).label(
    String(cell),
    0,
  );
}

export function factorColumns({ design, inputs }: Scan, factors: readonly number[]): Sql[] {
  return factors.map((factor) => inputs[design.factors[factor].input]);
}

/** Groups by `count` outputs, from the one at `first`, which counts from 0. */
export function groupBy(first: number, count: number): string {
  return count === 0 ? "" : `GROUP BY ${range(count).map((index) => first + index + 1)}`;
}

/** The strata that usable rows fall in. Texts that turn out to be missing values are added to the scan's. */
export async function queryStrata(scan: Scan): Promise<{ strata: Strata; warnings: Warning[] }> {
  const { design } = scan;
  const { sets, families } = design.features;
  const notes: Notes = new Map();
  const strata: string[][][] = [];
  const order = [...sets.keys()].sort((a, b) => sets[a].factors.length - sets[b].factors.length);
  for (const first of [FIRST_ROWS, undefined]) {
    let whole = true;
    for (const set of order) {
      const found = await querySet(scan, set, notes, first);
      // The rows with a new blank are left out now, and may have been the only ones in other strata.
      if (found.blank) return queryStrata(scan);
      strata[set] = found.strata;
      whole &&= found.rows < FIRST_ROWS;
    }
    checkWidth(design.features.offsets(strata)[families.length]);
    if (whole) break;
  }
  return { strata, warnings: [...noteWarnings(notes), ...numbersAsLevels(design, strata)] };
}

async function querySet(scan: Scan, set: number, notes: Notes, first?: number) {
  const { design } = scan;
  const { factors } = design.features.sets[set];
  const rows = await scan.select([sql`count(*)`, ...factorColumns(scan, factors)], {
    tail: sql`${groupBy(1, factors.length)} LIMIT ${String(MOST_TEXTS)}`,
    first,
  });
  const strata = new Map<string, string[]>();
  const before = countBlanks(scan);
  for (const [, ...texts] of rows) {
    const labels = factors.map((factor, index) => {
      const label = labelOf(design, factor, texts[index], notes);
      if (label === undefined) scan.blanks[design.factors[factor].input].add(String(texts[index]));
      return label ?? "";
    });
    if (!labels.includes("")) strata.set(JSON.stringify(labels), labels);
  }
  checkCount(design, set, rows.length < MOST_TEXTS ? strata.size : rows.length);
  return {
    strata: [...strata.values()].sort(compareStrata),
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
