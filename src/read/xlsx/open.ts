import { zipSync } from "fflate";
import { readSheet, SheetNotFoundError } from "read-excel-file/universal";
import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatCount, quote, quoteList, suggest } from "../../core/text.ts";
import type { ReadOptions } from "../../data/read-options.ts";
import type { Source } from "../../data/source.ts";
import { checkAborted } from "../../run/threads.ts";
import { heldSource, readWhole } from "../held.ts";
import type { Input } from "../input.ts";
import { gridSource } from "../layout/grid.ts";
import type { Transform } from "../platform.ts";
import { damaged, unreadable } from "../signature.ts";
import { listEntries, unpackEntry } from "./zip.ts";

const WORKBOOK = "xl/workbook.xml";

/** Opens one sheet of an xlsx workbook: the first, unless `options.sheet` names another. */
export async function openWorkbook(input: Input, options: ReadOptions, gunzip: Transform): Promise<Source> {
  const file = input.name;
  let grid: unknown[][];
  try {
    grid = await readGrid(await unpackParts(input, gunzip), options.sheet, file);
  } catch (error) {
    throw damaged(error, "xlsx", file);
  }
  // The library rounds a time of day down, so that 13:00 can become 12:59:59.999.
  for (const row of grid) {
    for (const cell of row)
      if (cell instanceof Date && cell.getUTCMilliseconds() === 999) cell.setTime(+cell + 1);
  }
  const table = gridSource(grid, options, (row) => ({ file, row: row + 1 }));
  return heldSource(table, table.preview, input);
}

/** The XML files in the workbook, verified against their sizes and checksums. */
async function unpackParts(input: Input, gunzip: Transform): Promise<Map<string, Uint8Array>> {
  const tooLarge = () =>
    new LeastsqError("LIMIT", `The workbook unpacks to over ${LIMITS.workbookBytes / 2 ** 20} MB.`, {
      remedy: "Save the sheet as CSV, which may be of any size.",
      place: { file: input.name },
    });
  const archive = await readWhole(input, LIMITS.workbookBytes, tooLarge);
  const entries = listEntries(archive).filter(({ name }) => /\.xml(\.rels)?$/.test(name));
  if (!entries.some(({ name }) => name === WORKBOOK)) {
    throw unreadable(
      input.name,
      "a zip archive, but no xlsx workbook",
      "Unpack it, or save it as xlsx or CSV.",
    );
  }
  if (entries.reduce((sum, { size }) => sum + size, 0) > LIMITS.workbookBytes) throw tooLarge();
  const parts = new Map<string, Uint8Array>();
  for (const entry of entries) {
    checkAborted(input.signal);
    parts.set(entry.name, await unpackEntry(entry, gunzip));
  }
  return parts;
}

async function readGrid(
  parts: Map<string, Uint8Array>,
  sheet: string | number | undefined,
  file: string,
): Promise<unknown[][]> {
  const decoder = new TextDecoder();
  // LibreOffice writes "true" here, and the library knows only "1": every date would be four years early.
  const workbook = decoder.decode(parts.get(WORKBOOK)).replace('date1904="true"', 'date1904="1"');
  parts.set(WORKBOOK, new TextEncoder().encode(workbook));
  // Sheets that are too large are left out, so that they matter only if they are asked for.
  const tooLarge = [...parts]
    .filter(
      ([name, xml]) => name.includes("worksheets/") && countCells(decoder.decode(xml)) > LIMITS.workbookCells,
    )
    .map(([name]) => name);
  for (const name of tooLarge) parts.delete(name);
  const archive = zipSync(Object.fromEntries(parts), { level: 0 });
  parts.clear();

  const read = async (wanted: string | number): Promise<unknown[][]> => {
    try {
      return await readSheet(archive, wanted);
    } catch (error) {
      if (error instanceof SheetNotFoundError) {
        const sheets = sheetsIn(error);
        const position = findSheet(sheets, String(wanted));
        if (position > 0) return read(position);
        throw new LeastsqError("BAD_OPTION", `There is no sheet ${quote(wanted)}.`, {
          remedy: suggest(typeof wanted === "string" ? wanted : "", sheets),
          place: { file },
          value: wanted,
        });
      }
      if (!tooLarge.some((name) => String(error).includes(name))) throw error;
      throw new LeastsqError("LIMIT", `The sheet spans over ${formatCount(LIMITS.workbookCells)} cells.`, {
        remedy: "Delete any stray cell far below or beside the table, or save the sheet as CSV.",
        place: { file },
      });
    }
  };
  const grid = await read(sheet ?? 1);
  if (sheet !== undefined || !isNotes(grid)) return grid;
  // The library lists the sheets only when it fails to find one.
  const sheets = await readSheet(archive, Infinity).then(() => [], sheetsIn);
  if (sheets.length < 2) return grid;
  throw new LeastsqError("AMBIGUOUS", "The first sheet is empty, or holds only lines of text.", {
    remedy: `Pass --sheet (sheet in the library) with one of ${quoteList(sheets)}.`,
    place: { file },
  });
}

function isNotes(grid: readonly unknown[][]): boolean {
  return grid.every((row) => {
    const cells = row.filter((cell) => cell !== null);
    return cells.length < 2 && cells.every((cell) => typeof cell === "string");
  });
}

function sheetsIn(notFound: unknown): string[] {
  return (notFound as { sheets: string[] }).sheets;
}

/** The position of a sheet whose name differs in case, or that a command line gave as a number; else 0. */
function findSheet(names: readonly string[], wanted: string): number {
  const named = names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase()) + 1;
  return named || (/^\d+$/.test(wanted) && Number(wanted) <= names.length ? Number(wanted) : 0);
}

/** Rows times columns in use. The library fills that rectangle, however few cells the file holds. */
function countCells(xml: string): number {
  let rows = 0;
  let widest = "";
  for (const [tag, letters, digits] of xml.matchAll(
    /<(?:\w+:)?(?:c|row)\s(?:[^<>]*?\s)?r\s*=\s*["'](\D*)(\d+)[^<>]*>/g,
  )) {
    rows = Math.max(rows, Number(digits));
    const wider = letters.length > widest.length || (letters.length === widest.length && letters > widest);
    if (wider && !tag.endsWith("/>")) widest = letters;
  }
  // An empty row costs about as much as eight cells.
  return (
    rows *
    Math.max(
      8,
      [...widest].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0),
    )
  );
}
