import { LeastsqError } from "../../core/error.ts";
import { LIMITS } from "../../core/limits.ts";
import { checkAborted } from "../../run/threads.ts";
import { readWhole } from "../held.ts";
import type { Input } from "../input.ts";
import type { Transform } from "../platform.ts";
import { unreadable } from "../signature.ts";
import { type Meaning, stylesVisitor } from "./number-formats.ts";
import { sharedStringsVisitor } from "./rich-text.ts";
import { type CellTables, SheetReader } from "./sheet.ts";
import { attribute, visitXml, type XmlVisitor } from "./xml.ts";
import { listEntries, unpackEntry } from "./zip.ts";

/** One of the tabs along the bottom of a workbook. */
export interface Tab {
  readonly name: string;
  readonly isVisible: boolean;
  /** False for a tab that holds only a chart, a dialog or macros. */
  readonly isWorksheet: boolean;
  read(): Promise<unknown[][]>;
}

/** Visits the XML file at a path in the archive. */
type Visit = (path: string, visitor: XmlVisitor) => Promise<void>;

/** A reference from one file of the archive to another. */
interface Relationship {
  readonly id: string;
  /** The last word of its type, such as "worksheet". */
  readonly type: string;
  readonly path: string;
}

/** The tabs of a workbook, in order. No file has a fixed place in the archive: relationships lead to each. */
export async function readTabs(input: Input, gunzip: Transform): Promise<Tab[]> {
  const { has, visit } = await openArchive(input, gunzip);
  const top = has("_rels/.rels") ? await relationshipsOf("", visit) : [];
  const path = top.find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  const notWorkbook = () =>
    unreadable(input.name, "a zip archive, but no xlsx workbook", "Unpack it, or save it as xlsx or CSV.");
  if (!has(path) || !/\.xml$/i.test(path)) throw notWorkbook();

  const listed: { name: string; id: string; state: string }[] = [];
  let countsFrom1904 = false;
  await visit(path, {
    open(element, attributes) {
      const get = (name: string) => attribute(attributes(), name);
      if (element === "sheet") listed.push({ name: get("name"), id: get("id"), state: get("state") });
      if (element === "workbookPr") countsFrom1904 ||= /^(1|true)$/.test(get("date1904"));
    },
  });
  if (listed.length === 0) throw notWorkbook();
  const related = await relationshipsOf(path, visit);

  async function readTables(): Promise<CellTables> {
    const strings: string[] = [];
    const meanings: Meaning[] = [];
    for (const { type, path } of related) {
      // Some programs refer to a table of strings that they had no need to write.
      if (type === "sharedStrings" && has(path)) await visit(path, sharedStringsVisitor(strings));
      if (type === "styles") await visit(path, stylesVisitor(meanings));
    }
    return { strings, meanings, countsFrom1904 };
  }

  return listed.map(({ name, id, state }) => {
    const part = related.find((relationship) => relationship.id === id);
    return {
      name,
      isVisible: !/hidden/i.test(state),
      // A tab that leads nowhere counts, so that reading it fails and no other is taken in its place.
      isWorksheet: part ? part.type === "worksheet" : id !== "",
      async read() {
        const reader = new SheetReader(await readTables(), input.name);
        await visit(part?.path ?? "", reader);
        return reader.finish();
      },
    };
  });
}

async function openArchive(input: Input, gunzip: Transform) {
  const tooLarge = () =>
    new LeastsqError("LIMIT", `The workbook unpacks to over ${LIMITS.workbookBytes / 2 ** 20} MB.`, {
      remedy: "Save the sheet as CSV, which may be of any size.",
      place: { file: input.name },
    });
  const keyOf = (path: string) => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();
  const archive = await readWhole(input, LIMITS.workbookBytes, tooLarge);
  const entries = new Map(listEntries(archive).map((entry) => [keyOf(entry.name), entry]));
  let unpacked = 0;

  async function* piecesAt(path: string): AsyncGenerator<Uint8Array> {
    const entry = entries.get(keyOf(path));
    if (!entry) throw new Error(`The archive lacks ${path}.`);
    unpacked += entry.size;
    if (unpacked > LIMITS.workbookBytes) throw tooLarge();
    for await (const piece of unpackEntry(entry, gunzip)) {
      checkAborted(input.signal);
      yield piece;
    }
  }
  const visit: Visit = (path, visitor) => visitXml(piecesAt(path), visitor);
  return { has: (path: string) => entries.has(keyOf(path)), visit };
}

/** Those of a/b.xml are in a/_rels/b.xml.rels, and those of the whole archive in _rels/.rels. */
async function relationshipsOf(path: string, visit: Visit): Promise<Relationship[]> {
  const relationships: Relationship[] = [];
  await visit(path.replace(/[^/]*$/, "_rels/$&.rels"), {
    open(element, attributes) {
      const get = (name: string) => attribute(attributes(), name);
      if (element !== "Relationship" || get("TargetMode") === "External") return;
      const target = decodeURI(new URL(get("Target"), `file:///${path}`).pathname).slice(1);
      relationships.push({ id: get("Id"), type: get("Type").replace(/.*\//, ""), path: target });
    },
  });
  return relationships;
}
