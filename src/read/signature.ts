import { LeastsqError } from "../core/error.ts";

type Container = "gzip" | "parquet" | "xlsx";

const CONTAINERS: readonly (readonly [start: string, container: Container])[] = [
  ["\x1f\x8b", "gzip"],
  // The byte after the magic opens a Thrift structure. Without it, a column named PAR1 would match.
  ["PAR1\x15", "parquet"],
  ["PK\x03\x04", "xlsx"],
];

const UNPACK = "Unpack it first, or pipe it to standard input.";
const CONVERT = "Save it as CSV, xlsx, Parquet or JSON.";

const REFUSED: readonly (readonly [start: string, what: string, remedy: string])[] = [
  [
    "\xd0\xcf\x11\xe0",
    "an old .xls workbook, or a workbook with a password",
    "Save it as .xlsx without a password, or as CSV.",
  ],
  ["\x28\xb5\x2f\xfd", "compressed with zstd", UNPACK],
  ["\xfd7zXZ", "compressed with xz", UNPACK],
  ["BZh91AY&SY", "compressed with bzip2", UNPACK],
  ["ARROW1\0", "an Arrow or Feather file", CONVERT],
  ["%PDF-", "a PDF document", CONVERT],
];

/** What the first bytes say that a file is, whatever its name. Nothing means that it may be text. */
export function findContainer(head: Uint8Array, file: string): Container | undefined {
  const start = String.fromCharCode(...head.subarray(0, 16));
  const refused = REFUSED.find(([magic]) => start.startsWith(magic));
  if (refused) throw unreadable(file, refused[1], refused[2]);
  if (start.startsWith("PAR1") && /\.parquet$/i.test(file)) return "parquet";
  return CONTAINERS.find(([magic]) => start.startsWith(magic))?.[1];
}

/** What kind of text begins with these UTF-8 bytes. */
export function findTextFormat(head: Uint8Array, file: string): "json" | "delimited" {
  if (head.includes(0)) throw unreadable(file, "binary", CONVERT);
  const start = new TextDecoder().decode(head.subarray(0, 4096)).trimStart();
  if (/^<(\?xml|!doctype|html|table)\b/i.test(start)) throw unreadable(file, "a web page or XML", CONVERT);
  if (/^(?:(?:\/\/|#|```).*\n)+(?:\[\s*)?\{\s*"/.test(start.replaceAll("\r", ""))) {
    throw unreadable(file, "JSON below a comment or a code fence", "Remove what is not JSON.");
  }
  // A header such as "[m],[s]" also opens with a bracket, so the content must say more than the name has to.
  const opening = /\.(json|jsonl|ndjson)(\.gz)?$/i.test(file) ? /^[[{]/ : /^(\[\s*)?\{\s*"|^\[\s*\[\s*["\d-]/;
  return opening.test(start) ? "json" : "delimited";
}

export function unreadable(file: string, what: string, remedy: string): LeastsqError {
  return new LeastsqError("BAD_FILE", `The file is ${what}.`, { remedy, place: { file } });
}

/** A library's complaint about a file's bytes. Our own errors pass through. */
export function damaged(error: unknown, format: string, file: string): LeastsqError {
  if (error instanceof LeastsqError) return error;
  return new LeastsqError("BAD_FILE", `The ${format} file is cut short or damaged.`, {
    remedy: "Copy, download or save it again.",
    place: { file },
    cause: error,
  });
}
