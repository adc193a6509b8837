// Which of the lines above the data holds the names, and what the lines around it add to them.
import { isUnit } from "../../data/cells/numbers.ts";
import { usedWidth } from "./cell-grid.ts";
import { hasValue, type Line, type Shape } from "./shape.ts";

/** The line of names among those above the data: the fullest, and of those the first that is no title or group row. */
export function chooseHeading(top: readonly Line[], shape: Shape, delimiter?: string): Line | undefined {
  const cover = (line: Line) => shape.coverAsNames(line);
  const wide = top.filter((line) => cover(line) >= Math.min(2, shape.filled.length));
  if (shape.valued.length === 0) return wide[0] ?? top[0];
  const candidates = wide.filter((line) => shape.hasNames(line) && shape.where(line, "value").length === 0);
  let best: Line | undefined;
  for (const line of candidates) {
    if (!best) {
      best = line;
      continue;
    }
    const heading = best;
    // Headings follow one another, with no empty or narrower line between them.
    const isJoined =
      candidates.filter(({ index }) => index > heading.index && index <= line.index).length ===
      line.index - heading.index;
    const isNoHeader = isGroupRow(heading) || isTitle(heading, line, shape);
    if (isJoined && !isNoHeader && cover(heading) >= shape.filled.length && isUnitsRow(line, shape)) break;
    // Spaces cut a title into as many cells as it has words.
    const givesWay = !isJoined || isNoHeader || delimiter === " " || shape.filled.length === 1;
    if (cover(line) > cover(heading) || (cover(line) === cover(heading) && givesWay)) best = line;
  }
  return best;
}

/** Commas in a title have spaces after them, and need not be as many as the columns. */
function isTitle(line: Line, below: Line, shape: Shape): boolean {
  return (
    (line.isSpaced && !below.isSpaced) ||
    (usedWidth(line.cells) > shape.length && usedWidth(below.cells) <= shape.length)
  );
}

/** Names of groups repeat, or span blank cells. */
function isGroupRow({ cells }: Line): boolean {
  const names = cells.slice(0, usedWidth(cells));
  return (
    new Set(names).size < names.length || names.includes("", 1) || (names.length === 2 && names[0] === "")
  );
}

function isUnitsRow(line: Line, shape: Shape): boolean {
  if (hasValue(line)) return false;
  const cells = line.cells.filter(Boolean);
  const units = cells.filter((text) => isUnit(text) || /^(?:-+|\(.*\)|\[.*\])$/.test(text));
  // "Alice, -" is data with a gap.
  const fits =
    shape.hasNames(line) || (units.length === cells.length && units.every((text) => text[0] === "-"));
  return fits && units.length * 2 >= cells.length;
}

/** Whether a line below the names holds units or more headings. A word in each of several columns of values is no data. */
export function isMoreHeadings(line: Line, heading: Line, shape: Shape): boolean {
  const isWord = (column: number) => line.kinds[column] === "word" && !/^-?\d/.test(line.cells[column]);
  const named = shape.valued.filter((column) => heading.cells[column] || line.cells[column]);
  return isUnitsRow(line, shape) || (named.length > 1 && named.every(isWord));
}

/** Below two or more rows of headings, pandas gives the names of the index a line of their own. */
export function namesIndex(line: Line, heading: Line, shape: Shape): boolean {
  const named = line.kinds.slice(0, usedWidth(line.cells));
  const isFree = (column: number) => !heading.cells[column] || shape.valued.includes(column);
  return (
    named.length < shape.filled.length && named.every((kind, column) => kind === "word" && isFree(column))
  );
}

/**
 * The names that several rows of headings give. Where the chosen row repeats a name, the others tell the columns
 * apart, as in Close_ACME. A blank heading above the chosen row continues the group to its left.
 */
export function joinHeadings(rows: readonly Line[], heading: Line): string[] {
  const partAt = ({ cells, index }: Line, column: number) =>
    index < heading.index ? cells.slice(0, column + 1).findLast(Boolean) : cells[column];
  const repeats = new Map<string, number>();
  for (const name of heading.cells) repeats.set(name, (repeats.get(name) ?? 0) + 1);
  return heading.cells.map((name, column) => {
    if (name === "" || repeats.get(name) === 1) return name;
    return rows.flatMap((row) => partAt(row, column) || []).join("_");
  });
}

/** Names on a comment line, as numpy's savetxt writes them, or a header whose first name is "#". */
export function commentedNames(
  line: Line | undefined,
  shape: Shape,
  delimiter?: string,
): string[] | undefined {
  if (!line?.isMarked || hasValue(line) || line.cells.some((text) => text.includes(":"))) return undefined;
  const [first, ...rest] = line.cells;
  const bare = first.replace(/^(?:[#%]+|\/\/)\s*(?!\s|of\b)/, "");
  const names = bare === "" && delimiter === " " ? rest : [bare || first, ...rest];
  const isFull = usedWidth(names) > (shape.filled.at(-1) ?? 0) && names.length <= shape.length;
  return isFull && names.length > 1 ? names : undefined;
}
