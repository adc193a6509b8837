import { LeastsqError, type Place } from "../../core/error.ts";
import { printable, quote } from "../../core/text.ts";
import type { Row } from "../../data/object-rows.ts";
import type { LineForm } from "../../wasm/line-form.ts";
import type { Scanner } from "../../wasm/scanner.ts";
import { asUtf8, notUtf8 } from "../encoding.ts";

/** A string (even unclosed, so that it is scanned once), which is kept, or a bare token that must become one. */
const STRING_OR_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\w.+-])(-?(?:NaN|Infinity|\d{16,}))(?![\w.])/g;

const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,}\]]/;

function quoteTokens(text: string): string {
  return text.replace(STRING_OR_TOKEN, (whole, token) => (token ? `"${token}"` : whole));
}

/** Long identifiers would round to the same double, and so to the same level. As text they stay apart. */
export function keepLongIntegers(text: string): string {
  return LONG_INTEGER.test(text) ? quoteTokens(text) : text;
}

/** `line` is the line of the file on which `text` starts. */
export function parseJson(text: string, file: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Python writes NaN and Infinity, which JSON lacks.
    const quoted = quoteTokens(text);
    try {
      return JSON.parse(quoted);
    } catch (error) {
      throw syntaxError(error, quoted, { file, line });
    }
  }
}

function syntaxError(error: unknown, text: string, { file, line = 1 }: Place): LeastsqError {
  const [, reason, position] =
    /^(.*?)(?: in JSON)?(?: at position (\d+).*)?$/s.exec((error as Error).message) ?? [];
  const known = position !== undefined || !text.includes("\n");
  const linesBefore = text.slice(0, Number(position ?? 0)).split("\n").length - 1;
  return new LeastsqError("BAD_FILE", `The JSON is cut short or malformed (${printable(reason)}).`, {
    remedy: "Correct it, or export it again.",
    place: { file, line: known ? line + linesBefore : undefined },
  });
}

/** `line` is the line of the file on which `bytes` start. */
export function decodeText(bytes: Uint8Array, file: string, line: number): string {
  const text = asUtf8(bytes);
  if (text !== undefined) return text;
  const lines = new TextDecoder().decode(bytes).split("\n");
  throw notUtf8({ file, line: line + lines.findIndex((loose) => loose.includes("\ufffd")) });
}

/** The objects in a block, and the line of each. Blank lines are skipped. */
export function parseLines(
  block: string,
  file: string,
  firstLine: number,
  keepsDigits: boolean,
): { rows: Row[]; lines: number[] } {
  const rows: Row[] = [];
  const lines: number[] = [];
  let line = firstLine - 1;
  for (const text of block.split("\n")) {
    line++;
    if (text.charCodeAt(0) !== 123 && text.trim() === "") continue;
    const row = parseJson(keepsDigits ? keepLongIntegers(text) : text, file, line);
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      throw new LeastsqError("BAD_SHAPE", `The line holds ${quote(row)}, not an object.`, {
        remedy: "Write one object on each line.",
        place: { file, line },
      });
    }
    rows.push(row as Row);
    lines.push(line);
  }
  return { rows, lines };
}

/** Whether every line has the form, and is UTF-8. If so, the scanner is set to read the wanted values. */
export function fitsForm(scanner: Scanner, bytes: Uint8Array, form: LineForm): boolean {
  const found = scanner.selectJsonValues(bytes, form);
  return found !== undefined && (found.isAscii || asUtf8(bytes) !== undefined);
}
